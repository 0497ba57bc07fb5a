"""Influence efficiency (the thesis's equation 6.1) for one year, tested against graphs from a null model."""

import math
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import stats

Integers = NDArray[np.int64]
Floats = NDArray[np.float64]

EPSILON = 1e-6
# A thread takes about this many at a time. Small graphs then stay on one, where several would only wait for each other.
SWAPS_AT_ONCE = 2_000_000


class Graph:
    """Who engaged whom. Every engaged author needs an h-index, and `h_indices` is the whole pool.

    Authors and organisations are put in an order of their own, so the order in which they came changes nothing.
    """

    def __init__(self, h_indices: Mapping[str, int], engaged: Sequence[Collection[str]]) -> None:
        numbers = {author: number for number, author in enumerate(sorted(h_indices))}
        lists = [sorted({numbers[author] for author in authors}) for authors in engaged]
        if not lists or not all(lists):
            raise ValueError("A graph needs organisations, each with at least one author.")
        # For each organisation here, its index in `engaged`.
        self.order = sorted(range(len(lists)), key=lists.__getitem__)
        self.h = np.array([h_indices[author] for author in numbers], np.int64)
        self.degrees = np.array([len(lists[index]) for index in self.order], np.int64)
        self.authors = np.array([author for index in self.order for author in lists[index]], np.int64)
        self._starts = np.cumsum(self.degrees) - self.degrees

    @property
    def swaps(self) -> int:
        """The thesis's equation 6.2."""
        return math.ceil(len(self.authors) * math.log(1 / EPSILON))

    def totals(self, authors: NDArray[np.integer]) -> Integers:
        """Each organisation's sum of h-indices, if its edges led to these authors."""
        return np.add.reduceat(self.h.take(authors), self._starts)


def _degree_preserving(graph: Graph, seeds: list[int]) -> Iterator[Integers]:
    from analysis.stats.shuffle import Shuffler, thread_count

    # Besag and Clifford's way: walk from the observed graph to a hub, then from the hub to each random graph. The
    # observed graph is then one among equals, so the p-value is valid even where the walk has not mixed.
    hub = Shuffler(graph.degrees, Shuffler(graph.degrees, graph.authors).shuffled(graph.swaps, seeds[0]))
    size = max(1, SWAPS_AT_ONCE // graph.swaps)

    def batch(start: int) -> list[Integers]:
        return [graph.totals(hub.shuffled(graph.swaps, seed)) for seed in seeds[start : start + size]]

    threads, starts = thread_count(), range(1, len(seeds), size)
    with ThreadPoolExecutor(threads) as pool:
        # A few rounds at a time, so that a cancelled job leaves little work queued.
        for first in range(0, len(starts), 8 * threads):
            yield from chain.from_iterable(pool.map(batch, starts[first : first + 8 * threads]))


def _semi_preserving(graph: Graph, seeds: list[int]) -> Iterator[Integers]:
    # One permutation of the pool gives each organisation a uniform sample of its own size. Separate samples would too,
    # but would lose the authors that organisations share, and so make a type's p-value too small.
    for seed in seeds[1:]:
        yield graph.totals(np.random.default_rng(seed).permutation(len(graph.h)).take(graph.authors))


def _peers_exchanged(graph: Graph, seed: int, graphs: int) -> Iterator[Integers]:
    """Graphs in which authors with equally many ties trade all of them. Degrees stay, and so do shared authors."""
    random = np.random.default_rng(seed)
    authors, of_edge, degrees = np.unique(graph.authors, return_inverse=True, return_counts=True)
    # NumPy sorts small types by radix, several times as fast.
    degrees = degrees.astype(np.min_scalar_type(degrees.max()))
    place = np.argsort(np.argsort(degrees, kind="stable"))[of_edge]
    for _ in range(graphs):
        order = random.permutation(len(authors))
        yield graph.totals(authors[order[np.argsort(degrees[order], kind="stable")]].take(place))


NULL_MODELS = {"degree": _degree_preserving, "semi": _semi_preserving}


class Score(NamedTuple):
    engagements: int
    # Sums of h-indices: the organisation's own, and the greatest possible with as many engagements.
    total: int
    optimal: int
    # The mean and standard deviation of the sum over the random graphs.
    null_mean: float
    null_deviation: float
    p_value: float
    # Benjamini-Hochberg, among the organisations with enough engagements. None for the others.
    adjusted_p_value: float | None


class Combined(NamedTuple):
    organisations: int
    statistic: float
    p_value: float
    chi_square_p_value: float


@dataclass
class Comparison:
    # In the order in which the organisations were given.
    scores: list[Score]
    # The column of each organisation with enough engagements.
    _columns: dict[int, int]
    # For each family of random graphs, p-values: a row for the observed graph, and then one for each random graph.
    _p_values: list[Floats]

    def combine(self, organisations: Collection[int]) -> Combined:
        """Fisher's method, with the statistic ranked among its own values in the random graphs."""
        columns = sorted(self._columns[index] for index in organisations)
        families = [-2 * np.log(p_values[:, columns]).sum(axis=1) for p_values in self._p_values]
        statistic = abs(float(families[0][0]))
        # Rounding must not part two sums that are equal.
        p_value = max(float(np.mean(statistics >= statistic * (1 - 1e-12))) for statistics in families)
        return Combined(len(columns), statistic, p_value, float(stats.chi2.sf(statistic, 2 * len(columns))))


def compare(
    graph: Graph,
    null_model: str,
    *,
    graphs: int,
    minimum: int,
    seed: Sequence[int],
    progress: Callable[[float], object] = lambda fraction: None,
) -> Comparison:
    """Each random graph has a seed of its own and sums are whole numbers, so threads cannot change a figure."""
    seeds = np.random.SeedSequence(list(seed)).generate_state(graphs + 1, np.uint64).tolist()
    observed = graph.totals(graph.authors)
    tested = np.flatnonzero(graph.degrees >= minimum)
    kept = np.empty((graphs + 1, len(tested)), np.int64)
    kept[0] = observed[tested]
    as_high, sums, squares = np.zeros((3, len(observed)), np.int64)
    for number, totals in enumerate(NULL_MODELS[null_model](graph, seeds), 1):
        kept[number] = totals[tested]
        excess = totals - observed
        as_high += excess >= 0
        sums += excess
        squares += excess * excess
        progress(number / graphs)

    p_values = (as_high + 1) / (graphs + 1)
    adjusted = dict(zip(tested.tolist(), stats.false_discovery_control(p_values[tested]).tolist(), strict=True))
    optimal = np.cumsum(np.sort(graph.h)[::-1])[graph.degrees - 1]
    deviations = np.sqrt(np.maximum(squares / graphs - (sums / graphs) ** 2, 0))
    columns = (graph.degrees, observed, optimal, observed + sums / graphs, deviations, p_values)
    rows = zip(*(column.tolist() for column in columns), map(adjusted.get, range(len(observed))), strict=True)
    scores = [Score(*row) for _, row in sorted(zip(graph.order, rows, strict=True))]
    families = [stats.rankdata(-kept, method="max", axis=0) / (graphs + 1)]
    if null_model == "degree" and len(tested):
        # Swaps scatter the authors that real organisations share, which makes Fisher's statistic vary too little and
        # a type's p-value too small. So it is also ranked among graphs that keep them, and the larger p-value counts.
        peers = kept.copy()
        for number, totals in enumerate(_peers_exchanged(graph, seeds[0], graphs), 1):
            peers[number] = totals[tested]
            progress(1)
        lower = [np.searchsorted(np.sort(null), each) for null, each in zip(kept[1:].T, peers.T, strict=True)]
        families.append((graphs + 1 - np.transpose(lower)) / (graphs + 1))
    return Comparison(scores, {graph.order[index]: column for column, index in enumerate(tested)}, families)
