"""Counts kept by article, and their totals under a bootstrap over articles."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

SEED = 0
RESAMPLES = 1_000
_RESAMPLES_AT_ONCE = 100

# Counts by table and cell.
Tally = Mapping[tuple[Hashable, Hashable], float]
# The observed total, and then its value in each resample.
Totals = NDArray[np.float64]
Table = dict[Any, Totals]


def resampled_tables(tallies: Sequence[Tally], seed: int = SEED) -> dict[Hashable, Table]:
    """Every cell of every table, summed over the same resamples of the articles."""
    columns: dict[tuple[Hashable, Hashable], int] = {}
    indices = [columns.setdefault(key, len(columns)) for tally in tallies for key in tally]
    tables: dict[Hashable, Table] = defaultdict(dict)
    if not columns:
        return tables
    values = np.array([count for tally in tallies for count in tally.values()], dtype=float)
    starts = np.cumsum([0, *map(len, tallies)])
    n = len(tallies)
    counts = sparse.csr_array((values, indices, starts), shape=(n, len(columns))).T
    random = np.random.default_rng(seed)
    blocks = [counts @ np.ones((n, 1))]
    for _ in range(RESAMPLES // _RESAMPLES_AT_ONCE):
        # How often each article is drawn, for many resamples in one call.
        drawn = random.integers(n, size=(n, _RESAMPLES_AT_ONCE)) * _RESAMPLES_AT_ONCE + np.arange(_RESAMPLES_AT_ONCE)
        blocks.append(counts @ np.bincount(drawn.ravel(), minlength=drawn.size).reshape(drawn.shape))
    for (table, cell), totals in zip(columns, np.hstack(blocks), strict=True):
        tables[table][cell] = totals
    return tables
