"""The distinctive names of a pool that each name contains, itself included: "Acme" in "Acme Canada"."""

from collections import Counter
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np
from scipy.sparse import csr_array, diags_array

from linking.names.bags import Bag, Values, incidence
from linking.names.vocabulary import Vocabulary
from linking.names.words import runs

_LONGEST = 7
_LEAST_RARITY = 0.7


def _held(core: Sequence[str], distinctive: set[str], defined: set[str]) -> list[str]:
    sizes = range(1, min(len(core), _LONGEST) + 1)
    found = distinctive.intersection(run for size in sizes for run in runs(core, size))
    # The "medical research council" inside a longer proper name is no mention of that council.
    proper = found & defined
    return [run for run in found if " " not in run or not any(run != name and run in name for name in proper)]


class Anchors(Bag):
    def __init__(self, cores: Sequence[Sequence[str]], words: Vocabulary, countries: Bag, defined: set[str]) -> None:
        """`defined` holds the names that have an acronym, and so are proper names however common their words."""
        texts = [" ".join(core) for core in cores]
        telling = (words.matrix @ (1 - words.is_location) > 0) & (words.matrix @ words.rarity >= _LEAST_RARITY)
        distinctive = {text for text, yes in zip(texts, telling, strict=True) if yes} | defined
        super().__init__([_held(core, distinctive, defined) for core in cores])
        self._vocabulary, self._countries, self._spellings = words, countries, Counter(texts)
        self.is_defined = self.per_item(defined.__contains__)

    @cached_property
    def words(self) -> csr_array:
        return incidence([anchor.split() for anchor in self.items], self._vocabulary.items)

    @cached_property
    def prominence(self) -> Values:
        """From 0 for an anchor in one name to 1 for one in twenty or more."""
        return np.minimum(np.log(np.maximum(self.frequencies, 1)) / np.log(20), 1)

    @cached_property
    def companions(self) -> csr_array:
        """Each anchor's own words, and those that mostly come with it, as the halves of a merged company's name do."""
        together = self.matrix.T @ self._vocabulary.matrix
        # The 3 keeps a few joint names from passing as a habit.
        usual = diags_array(1 / (self.frequencies + 3)) @ together > 0.55
        return csr_array(usual + self.words)

    @cached_property
    def countries(self) -> csr_array:
        """Of the names that hold an anchor and a country, the share for each country."""
        counts = self.matrix.T @ self._countries.matrix
        return csr_array(diags_array(1 / np.maximum(counts.sum(axis=1), 1)) @ counts)

    @cached_property
    def named(self) -> csr_array:
        """The anchors of each name that are well-known organisations, and no part of a longer one that it holds."""
        known, rows = self._well_known(), []
        for start, end in pairwise(self.matrix.indptr.tolist()):
            own = [self.items[column] for column in self.matrix.indices[start:end] if known[column]]
            rows.append([a for a in own if not any(a != b and f" {a} " in f" {b} " for b in own)])
        return incidence(rows, self.items)

    def _well_known(self) -> np.ndarray:
        words = self._vocabulary
        sizes, kind = self.words.sum(axis=1), self.words @ words.is_kind > 0
        first = incidence([anchor.split()[:1] for anchor in self.items], words.items)
        repeated = self.per_item(self._spellings.__getitem__) > 1
        rare = first @ (words.brand * (1 - words.is_number))
        proper = (rare > 0.5) | ((rare > 0.35) & repeated) | (self.is_defined > 0)
        proper |= kind & (sizes + (self.words @ words.is_location > 0) >= 3)
        return proper & (self.frequencies >= 3)
