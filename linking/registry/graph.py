"""Choose for all names of a document at once (Kensho), so that the paths between the chosen entities are short."""

import math
from collections.abc import Sequence
from itertools import combinations

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack
from scipy.sparse.csgraph import dijkstra

from linking.registry.knowledge import KnowledgeBase

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

# Longer paths all count as this long. No path of three edges is shorter, so only shared neighbours need searching.
LONGEST_PATH = 2.0
_ONE_WAY, _BOTH_WAYS = 1.0, 0.7
# An edge is longer for the number of edges at its ends: that two bodies both know the United States says little.
_HUB_TOLL = 0.04
MOST_COMBINATIONS = 20_000
_SOURCES_PER_SEARCH = 500
_SOFT_ROUNDS = 10


class Graph:
    def __init__(self, knowledge: KnowledgeBase) -> None:
        position, size = knowledge.position, len(knowledge.entities)
        pairs = [
            (source, position[target])
            for source, entity in enumerate(knowledge.entities)
            for target in {edge.target for edge in entity.edges}
            if target in position and target != entity.id
        ]
        ends = np.array(pairs, dtype=np.int32).reshape(-1, 2).T
        listed = csr_array((np.ones(len(pairs)), (ends[0], ends[1])), shape=(size, size))
        self.lengths = csr_array(listed + listed.T)
        self.lengths.sort_indices()
        self.degrees = np.diff(self.lengths.indptr)
        toll = _HUB_TOLL * np.log1p(self.degrees)
        base = np.where(self.lengths.data > 1, _BOTH_WAYS, _ONE_WAY)
        self.lengths.data = base + np.repeat(toll, self.degrees) + toll[self.lengths.indices]

    def neighbours(self, position: int) -> list[int]:
        return self.lengths.indices[self.lengths.indptr[position] : self.lengths.indptr[position + 1]].tolist()

    def closeness(self, positions: Indices) -> csr_array:
        """For each pair, by how much its shortest path is shorter than `LONGEST_PATH`."""
        ends, back = np.unique(positions, return_inverse=True)
        reached, times = np.unique(self.lengths[ends].indices, return_counts=True)
        nodes = np.r_[ends, np.setdiff1d(reached[times > 1], ends)]
        part = self.lengths[nodes][:, nodes]
        blocks = []
        for start in range(0, len(ends), _SOURCES_PER_SEARCH):
            sources = np.arange(start, min(start + _SOURCES_PER_SEARCH, len(ends)))
            paths = dijkstra(part, indices=sources, limit=LONGEST_PATH)[:, : len(ends)]
            blocks.append(csr_array(np.maximum(LONGEST_PATH - paths, 0)))
        return vstack(blocks, format="csr")[back][:, back]


def choose_jointly(merits: Sequence[Floats], bonus: csr_array) -> list[Floats]:
    """What each option gains from the options chosen for the other names. Merit plus gain is best for those chosen.

    `merits` has an array of options for each name, and `bonus` a row and a column for each option, in the same order.
    The choice maximises the merits plus the bonus of every pair: exactly if combinations are few, else until no
    single change improves it.
    """
    sizes = [len(each) for each in merits]
    starts, owner = np.cumsum([0, *sizes]), np.repeat(np.arange(len(sizes)), sizes)
    pairs = bonus.tocoo()
    across = owner[pairs.row] != owner[pairs.col]
    bonus = csr_array((pairs.data[across], (pairs.row[across], pairs.col[across])), shape=bonus.shape)
    merit = np.concatenate(merits)
    if math.prod(sizes) <= MOST_COMBINATIONS:
        chosen = _try_all(merit, bonus, starts)
    else:
        chosen = _improve(merit, bonus, starts, owner)
    return np.split(bonus @ chosen, starts[1:-1])


def _try_all(merit: Floats, bonus: csr_array, starts: Indices) -> Floats:
    sizes = np.diff(starts)
    chosen = np.repeat(sizes == 1, sizes).astype(float)
    merit = merit + bonus @ chosen
    options = [np.arange(starts[name], starts[name + 1]) for name in np.flatnonzero(sizes > 1)]
    if options:
        axes = np.ix_(*options)
        total = sum(merit[axis] for axis in axes)
        for (a, first), (b, second) in combinations(zip(options, axes, strict=True), 2):
            total = total + bonus[a[0] : a[-1] + 1, b[0] : b[-1] + 1].toarray()[first - a[0], second - b[0]]
        best = np.unravel_index(np.argmax(total), np.shape(total))
        chosen[[each[index] for each, index in zip(options, best, strict=True)]] = 1
    return chosen


def _improve(merit: Floats, bonus: csr_array, starts: Indices, owner: Indices) -> Floats:
    """Let all names lean towards each other first: starting from firm choices would lock in the popular ones."""

    def shares(scores: Floats) -> Floats:
        odds = np.exp(scores - np.maximum.reduceat(scores, starts[:-1])[owner])
        return odds / np.add.reduceat(odds, starts[:-1])[owner]

    leaning = shares(merit)
    for _ in range(_SOFT_ROUNDS):
        leaning = (leaning + shares(merit + bonus @ leaning)) / 2
    picks = np.lexsort((-leaning, owner))[starts[:-1]]
    chosen = np.zeros(len(merit))
    chosen[picks] = 1
    scores, changed = merit + bonus @ chosen, True
    while changed:
        changed = False
        for name, old in enumerate(picks.tolist()):
            new = starts[name] + int(scores[starts[name] : starts[name + 1]].argmax())
            if scores[new] > scores[old] + 1e-9:
                picks[name], chosen[old], chosen[new], changed = new, 0, 1, True
                for option, sign in ((old, -1), (new, 1)):
                    row = slice(bonus.indptr[option], bonus.indptr[option + 1])
                    scores[bonus.indices[row]] += sign * bonus.data[row]
    return chosen
