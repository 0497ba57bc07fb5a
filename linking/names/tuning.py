"""Cut a run's tree at other thresholds, and recommend the one that suits the gold (thesis, 5.2.3)."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from linking.names.bags import Values
from linking.names.evaluation import Labels, Match, figures, from_sums, tally

THRESHOLDS = tuple(step / 20 for step in range(2, 20))
# Gold clusters of several names. A lone name says nothing about merging too little.
ENOUGH_GOLD = 5
# This share, rounded, turns the thesis's Table 5-1 into its Table 5-2.
JACCARD_SHARE = 2 / 3


class Tree(NamedTuple):
    """For each name, the name that it was joined to (itself for a root, -1 if absent), and at which similarity."""

    joined_to: Labels
    level: Values

    def cut(self, threshold: float) -> Labels:
        own = np.arange(len(self.level))
        towards = np.where((self.level >= threshold) & (self.joined_to >= 0), self.joined_to, own)
        while not np.array_equal(further := towards[towards], towards):
            towards = further
        return np.where(self.joined_to >= 0, towards, -1)

    def cut_by_type(self, thresholds: Mapping[str, float], types: Mapping[int, str]) -> Labels:
        """A join needs the threshold of the type that its cluster would have, or that of "" where there is none."""
        parent: dict[int, int] = {}
        kept, type_of = np.zeros(len(self.level)), defaultdict(str, types)

        def root(name: int) -> int:
            while name in parent:
                name = parent[name]
            return name

        joins = np.flatnonzero((self.level > 0) & (self.joined_to >= 0))
        for name in joins[np.argsort(-self.level[joins], kind="stable")].tolist():
            survivor = root(int(self.joined_to[name]))
            joint_type = type_of[survivor] or type_of[name]
            if self.level[name] >= thresholds.get(joint_type, thresholds[""]):
                parent[name], type_of[survivor], kept[name] = survivor, joint_type, 1
        return Tree(self.joined_to, kept).cut(1)


def balance(by_jaccard: float, by_silhouette: float) -> float:
    """The thesis's choice between its two best thresholds."""
    return JACCARD_SHARE * by_jaccard + (1 - JACCARD_SHARE) * by_silhouette


class Advice(NamedTuple):
    by_jaccard: float
    by_silhouette: float
    # None where there is too little gold.
    threshold: float | None
    # The figures when each gold cluster is scored at the threshold that the others recommend.
    held_out: dict[str, float | None] | None


def recommend(sweep: Sequence[Sequence[Match]], present: float) -> Advice:
    """`sweep` has the same gold's matches at each of `THRESHOLDS`. Of equal peaks, the nearest to `present` wins."""
    tallies = np.array([tally(matches) for matches in sweep])
    grid = np.array(THRESHOLDS)
    preferred = np.lexsort((-grid, np.abs(grid - present).round(9)))

    def choose(sums: Values) -> tuple[float, float, int]:
        curves = from_sums(sums)
        by_jaccard, by_silhouette = (
            THRESHOLDS[preferred[np.nan_to_num(curves[key][preferred], nan=-1).round(9).argmax()]]
            for key in ("weighted_jaccard", "silhouette")
        )
        return by_jaccard, by_silhouette, int(np.abs(grid - balance(by_jaccard, by_silhouette)).argmin())

    sums = tallies.sum(axis=1)
    by_jaccard, by_silhouette, chosen = choose(sums)
    if sum(len(match.members) > 1 for match in sweep[0]) < ENOUGH_GOLD:
        return Advice(by_jaccard, by_silhouette, None, None)
    held_out = [sweep[choose(sums - tallies[:, each])[2]][each] for each in range(tallies.shape[1])]
    return Advice(by_jaccard, by_silhouette, THRESHOLDS[chosen], figures(held_out))
