"""A set of items for each name, held as a sparse matrix so that many pairs are compared at once."""

from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import chain, repeat

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

Indices = NDArray[np.intp]
Values = NDArray[np.float64]


def incidence(rows: Sequence[Collection[str]], items: Sequence[str]) -> csr_array:
    """A 1 where a row holds an item. Anything that is not among `items` is left out."""
    column_of = {item: column for column, item in enumerate(items)}
    sizes = np.fromiter(map(len, rows), dtype=np.intp, count=len(rows))
    columns = np.fromiter(map(column_of.get, chain.from_iterable(rows), repeat(-1)), dtype=np.int32)
    held = np.repeat(np.arange(len(rows), dtype=np.int32), sizes)[columns >= 0], columns[columns >= 0]
    matrix = csr_array((np.ones(len(held[0]), dtype=np.float32), held), shape=(len(rows), max(len(items), 1)))
    matrix.data[:] = 1
    return matrix


class Bag:
    def __init__(self, rows: Sequence[Collection[str]], items: Iterable[str] | None = None) -> None:
        # Sorted columns keep every sum the same whatever the order of the names.
        self.items = sorted(set(chain.from_iterable(rows) if items is None else items)) or [""]
        self.matrix = incidence(rows, self.items)
        self.sizes = np.diff(self.matrix.indptr)
        self.frequencies = np.bincount(self.matrix.indices, minlength=len(self.items))

    def per_item(self, value: Callable[[str], float]) -> Values:
        return np.fromiter(map(value, self.items), dtype=float)

    def shared(self, left: Indices, right: Indices) -> csr_array:
        return self.matrix[left].multiply(self.matrix[right])

    def count_shared(self, left: Indices, right: Indices) -> Indices:
        return np.diff(self.shared(left, right).indptr)

    def jaccard(self, left: Indices, right: Indices) -> Values:
        shared = self.count_shared(left, right)
        return shared / np.maximum(self.sizes[left] + self.sizes[right] - shared, 1)


def row_max(matrix: csr_array, values: Values) -> Values:
    """For each row, the greatest value among its items, or 0 if it has none."""
    result = np.zeros((matrix.shape[0], *values.shape[1:]), dtype=values.dtype)
    filled = np.diff(matrix.indptr) > 0
    result[filled] = np.maximum.reduceat(values[matrix.indices], matrix.indptr[:-1][filled])
    return result
