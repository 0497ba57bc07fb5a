"""Score judgements of pairs on organisations that the judge has not learned from."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from linking.names import training
from linking.names.bags import Indices, Values
from linking.names.linker import Linker
from linking.names.pool import Pool

FOLDS = 5
THRESHOLD = 0.5
UNKNOWN = -1

Mask = NDArray[np.bool_]
Scores = dict[str, float | None]
# Gives the linker that was trained without these organisations.
Trainer = Callable[[Collection[int]], Linker]


@dataclass(frozen=True)
class Labelled:
    """Pairs of a pool's names. `organisations` has an entry for every name of the pool, which may be `UNKNOWN`."""

    left: Indices
    right: Indices
    same: Mask
    organisations: Indices

    @classmethod
    def of(cls, rows: Collection[tuple[int, int, bool]], organisations: Indices) -> "Labelled":
        table = np.array(sorted((min(a, b), max(a, b), same) for a, b, same in rows), dtype=np.intp).reshape(-1, 3)
        return cls(table[:, 0], table[:, 1], table[:, 2].astype(bool), organisations)

    def __len__(self) -> int:
        return len(self.same)

    def rows(self) -> list[tuple[int, int, bool]]:
        return list(zip(self.left.tolist(), self.right.tolist(), self.same.tolist(), strict=True))

    def only(self, rows: Mask | Indices) -> "Labelled":
        return Labelled(self.left[rows], self.right[rows], self.same[rows], self.organisations)

    def sample(self, most: int, rng: np.random.Generator) -> "Labelled":
        return self.only(np.sort(rng.permutation(len(self))[:most]))

    def clear_of(self, organisations: Collection[int]) -> Mask:
        """The pairs in which neither name belongs to one of these organisations."""
        hidden = np.isin(self.organisations, list(organisations))
        return ~(hidden[self.left] | hidden[self.right])

    def owners(self) -> Indices:
        """The organisation with which each pair is held out: of two, the one in more pairs, which would leak more."""
        sides = np.sort(np.column_stack([self.organisations[self.left], self.organisations[self.right]]))
        _, inverse, counts = np.unique(sides.ravel(), return_inverse=True, return_counts=True)
        weight = np.where(sides == UNKNOWN, 0, counts[inverse].reshape(-1, 2))
        return np.where(weight[:, 0] >= weight[:, 1], sides[:, 0], sides[:, 1])


@dataclass(frozen=True)
class Fold:
    test: Mask
    held_out: frozenset[int]


def split(pairs: Labelled) -> list[Fold]:
    """Each pair is tested once, and the folds have as like a mix of same and different as whole organisations allow."""
    # Imported here, since it would add a second to every command.
    from sklearn.model_selection import StratifiedGroupKFold

    owners = pairs.owners()
    parts = StratifiedGroupKFold(FOLDS).split(owners, pairs.same, owners)
    return [Fold(np.isin(np.arange(len(pairs)), test), frozenset(owners[test].tolist())) for _, test in parts]


def shortfall(pairs: Labelled, least: int) -> list[str]:
    """What is lacking for `least` pairs of each kind, spread widely enough to reach every fold."""
    owners, lacking = pairs.owners(), []
    for rows, kind in [(pairs.same, "same"), (~pairs.same, "different")]:
        organisations = FOLDS - len(set(owners[rows].tolist()))
        if (count := max(least - int(rows.sum()), organisations)) > 0:
            spread = f", from at least {organisations} more organisation{'s' * (organisations > 1)}"
            lacking.append(f"{count} more “{kind}” pair{'s' * (count > 1)}{spread * (organisations > 0)}")
    return lacking


def learning_from(pool: Pool, pairs: Labelled) -> Trainer:
    def train(held_out: Collection[int]) -> Linker:
        kept = pairs.only(pairs.clear_of(held_out))
        return training.retrain(pool, kept.left, kept.right, kept.same)

    return train


def out_of_fold(pool: Pool, pairs: Labelled, folds: list[Fold], train: Trainer, tick: Callable[[], None]) -> Values:
    """Each pair's probability, from the linker that was trained without its fold."""
    probabilities = np.zeros(len(pairs))
    for fold in folds:
        tested = pairs.only(fold.test)
        probabilities[fold.test] = train(fold.held_out).probabilities(pool, tested.left, tested.right)
        tick()
    return probabilities


def scores(same: Mask, predicted: Mask) -> Scores:
    """A figure with nothing to divide by is None."""
    hits, claimed, true = int((same & predicted).sum()), int(predicted.sum()), int(same.sum())
    ratios = {
        "accuracy": (int((same == predicted).sum()), len(same)),
        "precision": (hits, claimed),
        "recall": (hits, true),
        "f1": (2 * hits, claimed + true),
    }
    return {name: part / whole if whole else None for name, (part, whole) in ratios.items()}


def linker_scores(same: Mask, probabilities: Values) -> Scores:
    given_to_truth = np.where(same, probabilities, 1 - probabilities)
    log_loss = -np.log(np.maximum(given_to_truth, 1e-6)).mean()
    return scores(same, probabilities >= THRESHOLD) | {"log_loss": round(float(log_loss), 6)}


def is_worse(new: Scores, old: Scores) -> bool:
    """By F1. Few pairs often leave that equal, and then by log loss."""
    first, second = ((each["f1"] or 0, -(each["log_loss"] or 0)) for each in (new, old))
    return first < second
