"""Distinct counts over columns of ids."""

import numpy as np
from numpy.typing import NDArray

from linking.arrays import distinct as distinct

Ids = NDArray[np.int64]


def distinct_pairs(groups: Ids, values: Ids) -> tuple[Ids, Ids]:
    """Each pair once, sorted. Values must not be negative."""
    span = int(values.max(initial=0)) + 1
    return np.divmod(distinct(groups * span + values), span)


def distinct_counts(groups: Ids, values: Ids) -> dict[int, int]:
    """How many different values each group has."""
    found, counts = np.unique(distinct_pairs(groups, values)[0], return_counts=True)
    return dict(zip(found.tolist(), counts.tolist(), strict=True))


def leading(counts: dict[int, int], most: int) -> list[int]:
    """The keys with the highest counts. The lower key wins a draw."""
    return sorted(sorted(counts), key=counts.__getitem__, reverse=True)[:most]
