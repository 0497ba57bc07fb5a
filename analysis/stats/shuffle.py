"""The degree-preserving shuffle of a graph of organisations and authors. Importing this loads numba.

Edges lie in runs, one for each organisation, and a swap exchanges the authors of two edges. Nearly all the work is
asking whether an organisation already has an author. For that, each organisation has a small table that counts its
authors by the last bits of their numbers. A zero means no, and only otherwise is its run searched. Memory thus grows
with the edges, where a matrix would grow with organisations times authors and soon miss the processor's cache.
"""

from collections.abc import Callable
from typing import Any

import numba
import numpy as np
from numpy.typing import NDArray

# A table has at least this many cells for each edge of its organisation.
CELLS_PER_EDGE = 32
# A cell is one byte, so at most 255 authors may share it.
AUTHORS_PER_CELL = 255


def thread_count() -> int:
    """The cores that this process may use, or NUMBA_NUM_THREADS."""
    return int(numba.config.NUMBA_NUM_THREADS)  # type: ignore[attr-defined]


class Shuffler:
    """`authors` lists each organisation's distinct authors in turn, and `degrees` says how many each has."""

    def __init__(self, degrees: NDArray[np.int64], authors: NDArray[np.integer]) -> None:
        _, first, numbers = np.unique(authors, return_index=True, return_inverse=True)
        self._authors = authors[first]
        wanted = np.clip(degrees * CELLS_PER_EDGE, len(first) // AUTHORS_PER_CELL * (degrees > 255) + 1, len(first))
        sizes = 2 ** np.ceil(np.log2(wanted)).astype(np.int64)
        ends = np.cumsum(degrees)
        # A table with a cell for every author is never wrong, which an empty run to search stands for.
        runs = np.column_stack([np.where(sizes >= len(first), ends, ends - degrees), ends])
        tables = np.column_stack([np.cumsum(sizes) - sizes, sizes - 1])
        self._runs = np.repeat(runs, degrees, axis=0).astype(np.uint32)
        self._tables = np.repeat(tables, degrees, axis=0).astype(np.uint32)
        self._numbers = numbers.astype(np.uint32)
        self._cells = np.zeros(sizes.sum(), np.uint8)
        np.add.at(self._cells, self._tables[:, 0] + (self._numbers & self._tables[:, 1]), 1)

    def shuffled(self, swaps: int, seed: int) -> NDArray[np.integer]:
        """The authors after so many attempted swaps. Threads can call this at once."""
        numbers = self._numbers.copy()
        _swap(numbers, self._cells.copy(), self._tables.ravel(), self._runs.ravel(), swaps, np.uint64(seed))
        return self._authors.take(numbers)


def _compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    try:
        # Kept beside this file or, where that is read-only, in the user's cache folder.
        return numba.njit(nogil=True, cache=True)(function)
    except RuntimeError:
        # Neither can be written.
        return numba.njit(nogil=True)(function)


@_compiled
def _swap(authors: Any, cells: Any, tables: Any, runs: Any, swaps: int, state: Any) -> None:
    # Every index is unsigned, which spares numba's check for negative ones.
    u = np.uint64
    edges = u(len(authors))
    for _ in range(swaps):
        # SplitMix64. Each half of its output picks an edge.
        state += u(0x9E3779B97F4A7C15)
        bits = (state ^ (state >> u(30))) * u(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> u(27))) * u(0x94D049BB133111EB)
        bits ^= bits >> u(31)
        i, j = ((bits >> u(32)) * edges) >> u(32), ((bits & u(0xFFFFFFFF)) * edges) >> u(32)
        a, b = authors[i], authors[j]
        table_i, mask_i = tables[i + i], tables[i + i + u(1)]
        table_j, mask_j = tables[j + j], tables[j + j + u(1)]
        new_i, new_j = table_i + (b & mask_i), table_j + (a & mask_j)
        if cells[new_i] | cells[new_j]:
            duplicate = False
            if cells[new_i]:
                start, end = runs[i + i], runs[i + i + u(1)]
                duplicate = start == end
                for edge in range(start, end):
                    duplicate |= authors[u(edge)] == b
            if cells[new_j]:
                start, end = runs[j + j], runs[j + j + u(1)]
                duplicate |= start == end
                for edge in range(start, end):
                    duplicate |= authors[u(edge)] == a
            if duplicate:
                # It still counts as a step: trying again would favour the graphs that allow many swaps.
                continue
        cells[table_i + (a & mask_i)] -= 1
        cells[table_j + (b & mask_j)] -= 1
        cells[new_i] += 1
        cells[new_j] += 1
        authors[i], authors[j] = b, a
