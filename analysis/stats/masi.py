"""Passonneau's MASI distance between sets: one minus their Jaccard index, weighted by how they overlap."""

from collections.abc import Hashable, Mapping, Set

import numpy as np
from scipy import sparse

SUBSET, CROSSING = 2 / 3, 1 / 3
_SETS_AT_ONCE = 500


def distance(a: Set[Hashable], b: Set[Hashable]) -> float:
    if a == b:
        return 0.0
    shared = len(a & b)
    return 1 - shared / (len(a) + len(b) - shared) * (SUBSET if shared == min(len(a), len(b)) else CROSSING)


def expected_distance(counts: Mapping[frozenset, int]) -> float:
    """The mean distance between two of these values, drawn without replacement."""
    if len(counts) < 2:
        return 0.0
    items: dict[Hashable, int] = {}
    indices = [items.setdefault(item, len(items)) for value in counts for item in value]
    sizes, weights = np.array([len(value) for value in counts]), np.array(list(counts.values()), dtype=float)
    members = sparse.csr_array((np.ones(len(indices), np.int32), indices, np.cumsum([0, *sizes])))
    # Equal sets are at distance 0 and disjoint ones at 1, so only the pairs that overlap need a look.
    likeness = (weights**2).sum()
    for start in range(0, len(sizes), _SETS_AT_ONCE):
        overlaps = (members[start:] @ members[start : start + _SETS_AT_ONCE].T).tocoo()
        once = overlaps.row > overlaps.col
        a, b, shared = overlaps.row[once] + start, overlaps.col[once] + start, overlaps.data[once]
        nested = shared == np.minimum(sizes[a], sizes[b])
        jaccard = shared / (sizes[a] + sizes[b] - shared)
        likeness += 2 * (weights[a] * weights[b] * jaccard * np.where(nested, SUBSET, CROSSING)).sum()
    n = weights.sum()
    return float((n * n - likeness) / (n * (n - 1)))
