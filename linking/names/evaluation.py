"""Score a clustering against gold clusters, and tune its threshold (thesis, 2.6, 4.2 and 5.2.3).

Names are whole numbers. A clustering is an array with a label for each name, and -1 for a name that is not there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Labels = NDArray[np.intp]
Values = NDArray[np.float64]

RESAMPLES = 1000
SEED = 0
THRESHOLDS = tuple(step / 20 for step in range(2, 20))
# Gold clusters of several names. A lone name says nothing about merging too little.
ENOUGH_GOLD = 5
# This share, rounded, turns the thesis's Table 5-1 into its Table 5-2.
JACCARD_SHARE = 2 / 3


@dataclass(frozen=True)
class Gold:
    """Every other name is a non-member, except the `unsure`, and the `unseen` that nobody has `rejected`."""

    members: Set[int]
    unsure: Container[int] = frozenset()
    unseen: Container[int] = frozenset()
    rejected: Container[int] = frozenset()

    def judges(self, name: int) -> bool:
        if name in self.members or name in self.rejected:
            return True
        return name not in self.unsure and name not in self.unseen


class Match(NamedTuple):
    """A gold cluster and the predicted cluster that overlaps it best."""

    members: Set[int]
    predicted: Set[int]
    # Names of the predicted cluster that count neither way.
    ignored: Set[int]
    # Each is summed over the members. The silhouette is NaN where it is not known.
    precision: float
    recall: float
    silhouette: float

    @property
    def jaccard(self) -> float:
        return len(self.members & self.predicted) / len(self.members | self.predicted)

    @property
    def included(self) -> int:
        return len(self.predicted - self.members)

    @property
    def excluded(self) -> int:
        return len(self.members - self.predicted)


class Scores(NamedTuple):
    """How alike `name` is to `other`, once for each direction that is needed. A pair that is not listed scores 0."""

    name: Labels
    other: Labels
    similarity: Values


class Estimate(NamedTuple):
    """None stands for undefined. The interval covers 95%."""

    value: float | None
    low: float | None = None
    high: float | None = None


def silhouettes(labels: Labels, scores: Scores) -> Values:
    """Each name's silhouette at the distance 1 - similarity. A name alone in its cluster has 0."""
    sizes = np.bincount(labels[labels >= 0], minlength=1)
    if np.count_nonzero(sizes) < 2:
        return np.full(len(labels), np.nan)
    present = (labels[scores.name] >= 0) & (labels[scores.other] >= 0)
    name, other, similarity = scores.name[present], scores.other[present], scores.similarity[present]
    totals = csr_array((similarity, (name, labels[other])), shape=(len(labels), len(sizes))).tocoo()
    own = totals.col == labels[totals.row]
    inside, outside = np.zeros(len(labels)), np.zeros(len(labels))
    inside[totals.row[own]] = totals.data[own] / np.maximum(sizes[totals.col[own]] - 1, 1)
    np.maximum.at(outside, totals.row[~own], totals.data[~own] / sizes[totals.col[~own]])
    larger = 1 - np.minimum(inside, outside)
    return np.divide(inside - outside, larger, out=np.zeros(len(labels)), where=(larger > 0) & (sizes[labels] > 1))


def align(
    gold: Sequence[Gold], labels: Labels, scores: Scores | None = None, precedence: Callable[[int], Any] = str
) -> list[Match]:
    """Of predicted clusters that overlap a gold one equally well, the first by `precedence` of its label is taken."""
    label_of = labels.tolist()
    widths = np.full(len(labels), np.nan) if scores is None else silhouettes(labels, scores)
    clusters = defaultdict(list)
    for name in np.flatnonzero(np.isin(labels, [label_of[name] for each in gold for name in each.members])).tolist():
        clusters[label_of[name]].append(name)
    matches = []
    for each in gold:
        size, shared = len(each.members), Counter(label_of[name] for name in each.members)
        judged = {label: set(filter(each.judges, clusters[label])) for label in sorted(shared, key=precedence)}
        overlap = {label: shared[label] / (size + len(names) - shared[label]) for label, names in judged.items()}
        best = max(overlap, key=overlap.__getitem__)
        precision = sum(shared[label] ** 2 / len(names) for label, names in judged.items())
        recall = sum(count**2 for count in shared.values()) / size
        ignored, width = set(clusters[best]) - judged[best], float(widths[list(each.members)].sum())
        matches.append(Match(each.members, judged[best], ignored, precision, recall, width))
    return matches


def _tallies(matches: Sequence[Match]) -> Values:
    """A row for each gold cluster. Every figure follows from the sums of these columns."""
    rows = []
    for match in matches:
        size, jaccard = len(match.members), match.jaccard
        counts = (size, size * jaccard, size > 1, (size > 1) * jaccard, match.included, match.excluded)
        rows.append((*counts, match.precision, match.recall, match.silhouette))
    return np.array(rows, dtype=float).reshape(-1, 9)


def _figures(sums: Values) -> dict[str, Values]:
    names, weighted, several, jaccard, included, excluded, precision, recall, width = np.moveaxis(sums, -1, 0)
    with np.errstate(invalid="ignore"):
        return {
            "weighted_jaccard": weighted / names,
            "mean_jaccard": jaccard / several,
            "purity": (names - excluded) / (names - excluded + included),
            "inclusion_errors": included,
            "exclusion_errors": excluded,
            "bcubed_precision": precision / names,
            "bcubed_recall": recall / names,
            "bcubed_f1": 2 * precision * recall / (precision + recall) / names,
            "silhouette": width / names,
        }


def _defined(value: Any) -> float | None:
    return None if np.isnan(value) else float(value)


def figures(matches: Sequence[Match]) -> dict[str, float | None]:
    return {key: _defined(value) for key, value in _figures(_tallies(matches).sum(axis=0)).items()}


def estimates(matches: Sequence[Match], less: Sequence[Match] | None = None) -> dict[str, Estimate]:
    """The figures, with percentile bootstrap intervals over gold clusters.

    With `less`, another clustering's matches for the same gold, they are differences, resampled in pairs.
    """
    sides = [_tallies(each) for each in (matches, less) if each is not None]
    count = len(matches)
    # Sorted, so that the order of the gold changes no interval. The first row of weights is the gold as it is.
    order = np.lexsort(np.hstack(sides).round(9).T)
    weights = np.ones((1, count))
    if count > 1:
        draws = np.random.default_rng(SEED).integers(count, size=(RESAMPLES, count))
        weights = np.vstack([weights, *(np.bincount(draw, minlength=count) for draw in draws)])
    first, *second = (_figures(weights @ side[order]) for side in sides)
    found = {}
    for key, values in first.items():
        values = values - second[0][key] if second else values
        resampled = values[1:][~np.isnan(values[1:])]
        clusters = sides[0][:, 2].sum() if key == "mean_jaccard" else count
        interval = np.percentile(resampled, [2.5, 97.5]).tolist() if clusters > 1 and len(resampled) else []
        found[key] = Estimate(_defined(values[0]), *interval)
    return found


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
    tallies = np.array([_tallies(matches) for matches in sweep])
    grid = np.array(THRESHOLDS)
    preferred = np.lexsort((-grid, np.abs(grid - present).round(9)))

    def choose(sums: Values) -> tuple[float, float, int]:
        curves = _figures(sums)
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
