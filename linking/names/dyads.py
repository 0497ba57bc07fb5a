"""Match the names that two coders spelt differently for one article, subject and relationship type (thesis, 3.2)."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product

from linking.names.linker import Linker
from linking.names.pool import Pool

CONFIDENT = 0.8
WORTH_ASKING = 0.15

Pair = tuple[int, int]


@dataclass(frozen=True)
class Slot:
    """The names that only the first coder gave, and those that only the second gave."""

    article: int
    left: tuple[int, ...]
    right: tuple[int, ...]


@dataclass(frozen=True)
class Proposal:
    """Two names of one article, with a < b. `uses` counts the slots in which they were matched."""

    article: int
    a: int
    b: int
    probability: float
    confident: bool
    uses: int
    reasons: list[str]


def _pair(a: int, b: int) -> Pair:
    return (a, b) if a < b else (b, a)


def _match(pool: Pool, slot: Slot, likely: dict[Pair, float]) -> list[Pair]:
    """Best pair first: the greatest total would give up a sure match for two doubtful ones."""
    options = [(a, b) for a, b in product(slot.left, slot.right) if _pair(a, b) in likely]
    options.sort(key=lambda option: (-likely[_pair(*option)], sorted(pool.names[name] for name in option)))
    matched, taken = [], set[int]()
    for option in options:
        if taken.isdisjoint(option):
            taken.update(option)
            matched.append(_pair(*option))
    return matched


def propose_dyads(pool: Pool, linker: Linker, slots: Iterable[Slot]) -> list[Proposal]:
    """One proposal for each article and pair that is matched, one to one, in any of the article's slots."""
    repeats = Counter(slots)
    pairs = sorted({_pair(a, b) for slot in repeats for a, b in product(slot.left, slot.right) if a != b})
    scores = linker.probabilities(pool, [a for a, _ in pairs], [b for _, b in pairs], in_slot=True)
    likely = {pair: score for pair, score in zip(pairs, scores.tolist(), strict=True) if score >= WORTH_ASKING}
    reasons = dict(zip(likely, linker.reasons(pool, [a for a, _ in likely], [b for _, b in likely]), strict=True))

    uses = Counter[tuple[int, Pair]]()
    for slot, times in repeats.items():
        for pair in _match(pool, slot, likely):
            uses[slot.article, pair] += times
    return [
        Proposal(article, *pair, likely[pair], likely[pair] >= CONFIDENT, count, list(reasons[pair]))
        for (article, pair), count in sorted(uses.items())
    ]
