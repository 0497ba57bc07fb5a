"""Class association rules (Liu, Hsu and Ma, 1998): Apriori finds them, and M1 picks those that make a classifier.

Cases come as distinct patterns: `holds[pattern, condition]`, and `weights[pattern, class]` for how much of each class
has that pattern. Weights are whole numbers, so that no tie depends on the order of a sum.
"""

from collections.abc import Iterable, Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Mined(NamedTuple):
    conditions: tuple[int, ...]
    verdict: int
    # The weight of the cases that meet the conditions: those of the rule's class, and all.
    right: int
    covered: int


def apriori(
    holds: NDArray[np.bool_], weights: NDArray[np.int64], least_right: float, least_confidence: float, longest: int
) -> Iterator[Mined]:
    """Every rule with enough support and confidence, shorter ones first."""
    # Sums of whole numbers are exact in doubles, and matrix products of doubles are fast.
    cells, amounts = holds.astype(float), weights.astype(float)
    frequent: list[tuple[int, ...]] = [()]
    for length in range(1, longest + 1):
        known, longer = set(frequent), []
        for stem in frequent:
            first = stem[-1] + 1 if stem else 0
            rows = np.flatnonzero(holds[:, stem].all(axis=1))
            counts = (cells[rows, first:].T @ amounts[rows]).astype(np.int64).tolist()
            for last, by_class in enumerate(counts, first):
                conditions, covered = (*stem, last), sum(by_class)
                if max(by_class) < least_right or not known.issuperset(combinations(conditions, length - 1)):
                    continue
                longer.append(conditions)
                for verdict, right in enumerate(by_class):
                    if right >= least_right and right > 0 and right / covered >= least_confidence:
                        yield Mined(conditions, verdict, right, covered)
        frequent = longer


def precedence(rule: Mined) -> tuple[float, int, int, tuple[int, ...], int]:
    return -rule.right / rule.covered, -rule.right, len(rule.conditions), rule.conditions, rule.verdict


def _bits(flags: NDArray[np.bool_]) -> int:
    return int.from_bytes(np.packbits(flags, bitorder="little").tobytes(), "little")


def covering(
    rules: Iterable[Mined], holds: NDArray[np.bool_], weights: NDArray[np.int64], least_new: float = 1
) -> Iterator[tuple[Mined, NDArray[np.int64]]]:
    """By precedence, each rule that is right about `least_new` of what is left, and what it takes of each class."""
    meets, has_class = [_bits(column) for column in holds.T], [_bits(column > 0) for column in weights.T]
    left = np.ones(len(holds), bool)
    left_bits, heaviest = _bits(left), weights.max(initial=0)
    for rule in sorted(rules, key=precedence):
        covered = left_bits
        for condition in rule.conditions:
            covered &= meets[condition]
        if (covered & has_class[rule.verdict]).bit_count() * heaviest >= least_new:
            rows = left & holds[:, rule.conditions].all(axis=1)
            taken = weights[rows].sum(axis=0)
            if taken[rule.verdict] >= least_new:
                left, left_bits = left & ~rows, left_bits & ~covered
                yield rule, taken


def m1(
    rules: Iterable[Mined], holds: NDArray[np.bool_], weights: NDArray[np.int64], least_new: float = 1
) -> tuple[list[Mined], int]:
    """The rules to try in order, cut where mistakes are fewest, and the class of whatever they leave."""
    left, chosen, mistakes = weights.sum(axis=0), [], 0
    cuts = [(int(left.sum() - left.max()), 0, int(left.argmax()))]
    for rule, taken in covering(rules, holds, weights, least_new):
        chosen.append(rule)
        left, mistakes = left - taken, mistakes + int(taken.sum() - taken[rule.verdict])
        cuts.append((mistakes + int(left.sum() - left.max()), len(chosen), int(left.argmax())))
    _, count, default = min(cuts)
    return chosen[:count], default
