"""A batch of pairs of names, with the comparisons that several features share."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from rapidfuzz.distance import OSA, Levenshtein
from rapidfuzz.process import cpdist
from scipy.sparse import csr_array

from linking.names.bags import Indices, Values, row_max
from linking.names.pool import Pool

IndexList = Sequence[int] | Indices
_BATCH_SIZE = 50_000


class Pairs:
    """`short` is the name of each pair that says less and `long` the other, so no feature depends on their order."""

    def __init__(self, pool: Pool, left: IndexList, right: IndexList) -> None:
        first, second = np.asarray(left, dtype=np.intp), np.asarray(right, dtype=np.intp)
        gap = pool.name_weight[first] - pool.name_weight[second]
        swap = np.where(gap == 0, pool.rank[first] > pool.rank[second], gap > 0)
        self.pool = pool
        self.short, self.long = np.where(swap, second, first), np.where(swap, first, second)

    def __len__(self) -> int:
        return len(self.short)

    def compare(self, texts: np.ndarray, scorer: Callable[..., Any]) -> Values:
        return cpdist(texts[self.short], texts[self.long], scorer=scorer, dtype=np.float64)

    def holds(self, texts: np.ndarray, test: Callable[[str, str], bool]) -> np.ndarray:
        return np.fromiter(map(test, texts[self.short], texts[self.long]), dtype=bool)

    def either_way(self, first: csr_array, second: csr_array) -> csr_array:
        """The items that one name of the pair has in `first` and the other has in `second`."""
        return first[self.short].multiply(second[self.long]) + first[self.long].multiply(second[self.short])

    @cached_property
    def slips(self) -> Values:
        return self.compare(self.pool.letters, OSA.distance)

    @cached_property
    def letter_replaced(self) -> np.ndarray:
        same_length = self.holds(self.pool.letters, lambda a, b: len(a) == len(b))
        return same_length & (self.compare(self.pool.letters, Levenshtein.distance) == 1)

    @cached_property
    def one_slip(self) -> np.ndarray:
        """At most one typing slip apart, unless that swaps one acronym, number, country or place for another."""
        pool = self.pool
        swapped = sum(map(self.each_has_own, [pool.words.is_country, pool.words.is_place, pool.words.is_number]))
        return (self.slips <= 1) & (swapped + self.letter_replaced * self.each_has_own(pool.words.is_short) == 0)

    def foreign(self, anchors: csr_array) -> csr_array:
        """Those of either name's `anchors` that have nothing to do with the shared words."""
        held = anchors[self.short] + anchors[self.long]
        rows, columns = held.nonzero()
        held.data[:] = self.shared[rows].multiply(self.pool.anchors.companions[columns]).sum(axis=1) == 0
        held.eliminate_zeros()
        return held

    @cached_property
    def shared(self) -> csr_array:
        return self.pool.words.shared(self.short, self.long)

    @cached_property
    def only_short(self) -> csr_array:
        return self.pool.words.matrix[self.short] - self.shared

    @cached_property
    def only_long(self) -> csr_array:
        return self.pool.words.matrix[self.long] - self.shared

    @cached_property
    def own_short(self) -> csr_array:
        """The short name's words to which the long name has nothing akin."""
        return self.only_short - self.only_short.multiply(self.pool.akin[self.long])

    @cached_property
    def own_long(self) -> csr_array:
        return self.only_long - self.only_long.multiply(self.pool.akin[self.short])

    @cached_property
    def shared_segments(self) -> csr_array:
        return self.pool.parts.segments.shared(self.short, self.long)

    @cached_property
    def shared_named(self) -> csr_array:
        return self.pool.anchors.named[self.short].multiply(self.pool.anchors.named[self.long])

    @cached_property
    def contained(self) -> np.ndarray:
        return np.diff(self.only_short.indptr) == 0

    @cached_property
    def shared_anchors(self) -> csr_array:
        return self.pool.anchors.shared(self.short, self.long)

    @cached_property
    def shared_countries(self) -> Indices:
        return self.pool.countries.count_shared(self.short, self.long)

    @cached_property
    def brand(self) -> Values:
        """The rarity of the rarest shared word that is not a place."""
        return row_max(self.shared, self.pool.words.brand)

    @cached_property
    def usual_country(self) -> Values:
        """How usual the countries named are for the anchors that the names share, from 0 to 1."""
        countries = self.pool.countries.matrix
        shares = (self.shared_anchors @ self.pool.anchors.countries).multiply(
            countries[self.short] + countries[self.long]
        )
        return np.minimum(shares.sum(axis=1) / np.maximum(np.diff(self.shared_anchors.indptr), 1), 1)

    @cached_property
    def other_anchors(self) -> csr_array:
        return self.foreign(self.pool.anchors.matrix)

    @cached_property
    def listed_others(self) -> csr_array:
        return self.foreign(self.pool.parts.listed_anchors)

    def each_has_own(self, values: Values) -> Values:
        """The lesser of the two names' greatest values among the words that the other lacks."""
        return np.minimum(row_max(self.only_short, values), row_max(self.only_long, values))

    def either_has_own(self, values: Values) -> Values:
        return np.maximum(row_max(self.only_short, values), row_max(self.only_long, values))


def batches(pool: Pool, left: IndexList, right: IndexList) -> Iterator[Pairs]:
    for start in range(0, len(left), _BATCH_SIZE):
        yield Pairs(pool, left[start : start + _BATCH_SIZE], right[start : start + _BATCH_SIZE])
