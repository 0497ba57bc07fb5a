"""Score a clustering against gold clusters (thesis, 2.6 and 4.2).

Names are whole numbers. A clustering is an array with a label for each name, and -1 for a name that is not there.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Container, Sequence, Set
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linking.names.bags import Values

Labels = NDArray[np.intp]

RESAMPLES = 1000
SEED = 0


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


def tally(matches: Sequence[Match]) -> Values:
    """A row for each gold cluster. Every figure follows from the sums of these columns."""
    rows = []
    for match in matches:
        size, jaccard = len(match.members), match.jaccard
        counts = (size, size * jaccard, size > 1, (size > 1) * jaccard, match.included, match.excluded)
        rows.append((*counts, match.precision, match.recall, match.silhouette))
    return np.array(rows, dtype=float).reshape(-1, 9)


def from_sums(sums: Values) -> dict[str, Values]:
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
    return {key: _defined(value) for key, value in from_sums(tally(matches).sum(axis=0)).items()}


def estimates(matches: Sequence[Match], less: Sequence[Match] | None = None) -> dict[str, Estimate]:
    """The figures, with percentile bootstrap intervals over gold clusters.

    With `less`, another clustering's matches for the same gold, they are differences, resampled in pairs.
    """
    sides = [tally(each) for each in (matches, less) if each is not None]
    count = len(matches)
    # Sorted, so that the order of the gold changes no interval. The first row of weights is the gold as it is.
    order = np.lexsort(np.hstack(sides).round(9).T)
    weights = np.ones((1, count))
    if count > 1:
        draws = np.random.default_rng(SEED).integers(count, size=(RESAMPLES, count))
        weights = np.vstack([weights, *(np.bincount(draw, minlength=count) for draw in draws)])
    first, *second = (from_sums(weights @ side[order]) for side in sides)
    found = {}
    for key, values in first.items():
        values = values - second[0][key] if second else values
        resampled = values[1:][~np.isnan(values[1:])]
        clusters = sides[0][:, 2].sum() if key == "mean_jaccard" else count
        interval = np.percentile(resampled, [2.5, 97.5]).tolist() if clusters > 1 and len(resampled) else []
        found[key] = Estimate(_defined(values[0]), *interval)
    return found
