"""The stretches of each name of a pool that punctuation or small words set apart."""

import re
from functools import cached_property
from typing import TYPE_CHECKING
from weakref import proxy

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from linking.names.bags import Bag, incidence
from linking.names.countries import MARK
from linking.names.normalise import expand
from linking.names.words import INSTITUTION_WORDS, UNIT_WORDS, singular

if TYPE_CHECKING:
    from linking.names.pool import Pool

_PARTNER_WEIGHT = 0.45
_JOINERS = re.compile(r"/| \+ ")
_BODY_JOINERS = re.compile(r"/| and | & ")
_BODY_WORDS = INSTITUTION_WORDS - {"national", "federal", "school", "faculty"}
_UNIT_HEADS = UNIT_WORDS | {"clinic", "college", "hospital", "institute", "service"}
_GOING_ON = re.compile(r"\b(\w+) (?:of|for) (?!the )(?=(\w+(?: \w+)?))")
_SEPARATORS = re.compile(r"[-/,;()+–:]| and | & | at | from | of the | through ")


class Parts:
    def __init__(self, pool: "Pool") -> None:
        # A strong reference would make a cycle, and keep a finished pool's memory until the collector next runs.
        self._pool: Pool = proxy(pool)

    @cached_property
    def cores(self) -> list[list[tuple[str, ...]]]:
        """The cores of the stretches of each name that punctuation, "and", "at" or "from" sets apart."""
        pool, rows = self._pool, []
        for name, whole in zip(pool.names, pool.cores, strict=True):
            texts = _SEPARATORS.split(name)
            cores = [pool.core_of(text.strip()) for text in texts] if len(texts) > 1 else [whole]
            # The halves of "North-Star" are no list where the pool reads them as the one word "NorthStar".
            rows.append([part for part in cores if not set(part).isdisjoint(whole)] or [whole])
        return rows

    @cached_property
    def segments(self) -> Bag:
        """Each name's parts, and the whole."""
        both = zip(self.cores, self._pool.cores, strict=True)
        return Bag([[" ".join(core) for core in [*parts, whole]] for parts, whole in both])

    @cached_property
    def segment_words(self) -> csr_array:
        return incidence([segment.split() for segment in self.segments.items], self._pool.words.items)

    @cached_property
    def listed_anchors(self) -> csr_array:
        """The anchors that punctuation or "and" sets apart in each name, as in "Acme/Zenith"."""
        rows = [[" ".join(core) for core in parts] if len(parts) > 1 else [] for parts in self.cores]
        return incidence(rows, self._pool.anchors.items)

    @cached_property
    def listed_bodies(self) -> dict[int, list[frozenset[str]]]:
        """The core words of each institution in a name that joins several by a slash or an "and"."""
        pool, found = self._pool, {}
        for position in np.flatnonzero(pool.institutional).tolist():
            if len(parts := _BODY_JOINERS.split(pool.names[position])) > 1:
                cores = [frozenset(pool.core_of(part)) for part in parts]
                if len(bodies := [core for core in cores if len(core) > 1 and core & _BODY_WORDS]) > 1:
                    found[position] = bodies
        return found

    @cached_property
    def slashed(self) -> NDArray[np.bool_]:
        return np.array(["/" in name.replace("A/S", "") for name in self._pool.names], dtype=bool)

    @cached_property
    def partners(self) -> dict[int, list[frozenset[str]]]:
        """For each name with a slash or a plus, the core words of the parts that could name an organisation alone."""
        pool, found = self._pool, {}
        brand = dict(zip(pool.words.items, pool.words.brand * (1 - pool.words.is_number), strict=True))
        for position, name in enumerate(pool.names):
            if len(parts := _JOINERS.split(name.replace("A/S", "AS"))) > 1:
                cores = [frozenset(pool.core_of(part)) for part in parts]
                named = [core for core in cores if sum(brand.get(word, 0) for word in sorted(core)) >= _PARTNER_WEIGHT]
                if len(named) > 1:
                    found[position] = named
        return found

    @cached_property
    def _goings_on(self) -> list[list[tuple[str, ...]]]:
        """The cores before and after each "of" or "for" that follows a word, as in "Council for Children"."""
        pool = self._pool
        return [
            [
                (*pool.core_of(found[1])[-1:], word)
                for found in _GOING_ON.finditer(name)
                for word in pool.core_of(found[2])[:1]
                if not word.startswith(MARK) and singular(expand(found[1])) not in _UNIT_HEADS
            ]
            for name in pool.names
        ]

    @cached_property
    def continued(self) -> csr_array:
        return incidence([[pair[0] for pair in row] for row in self._goings_on], self._pool.words.items)

    @cached_property
    def continuations(self) -> csr_array:
        return incidence([[pair[-1] for pair in row] for row in self._goings_on], self._pool.words.items)
