"""The columns that a definition of a tie gives a table, whether its rows are articles or authors."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np

from analysis.models import TieDefinition
from analysis.queries.definitions import meets
from analysis.queries.families import Counting, Families, has_families
from analysis.queries.ties import Publication, Ties, read_ties
from analysis.stats.counting import Ids, distinct_pairs
from analysis.stats.frame import Column, Mask


class Endings(NamedTuple):
    """What follows a definition's key in the names of its columns."""

    lower: str
    upper: str
    organisations: str


ENDINGS: dict[str, Endings] = {
    Counting.AS_NAMED: Endings("", "_max", "_orgs"),
    Counting.AT_PUBLICATION: Endings("_fam", "_fam_max", "_fam"),
    Counting.TODAY: Endings("_now", "_now_max", "_now"),
}


class TieReader:
    """Reads the study's ties at most once for each way of counting and each bound."""

    def __init__(self, published: dict[int, Publication], has_disputes: bool) -> None:
        families = cache(Families.current)
        self.countings = list(ENDINGS) if has_families() else [Counting.AS_NAMED]
        self._has_disputes = has_disputes
        self._read = cache(lambda counting, either: read_ties(published, families(counting), either))
        self._met = cache(self._meeting)

    def meeting(self, definition: TieDefinition, counting: str, upper: bool) -> Ties:
        return self._met(definition, counting, upper and self._has_disputes)

    def _meeting(self, definition: TieDefinition, counting: str, either: bool) -> Ties:
        ties = self._read(counting, either)
        return ties.where(meets(ties, definition))


class TieCounts(NamedTuple):
    reader: TieReader
    definition: TieDefinition
    # For some ties: the rows that they count in, and for each of those the position of its tie.
    place: Callable[[Ties], tuple[Ids, Ids]]
    # The rows whose counts are known.
    known: Callable[[], Mask]

    def distinct(self, what: Callable[[Ties], Ids], counting: str = "", upper: bool = False) -> list[int | None]:
        """For each row, how many different values its ties have. A negative one does not count."""
        ties, known = self.reader.meeting(self.definition, counting, upper), self.known()
        row, position = self.place(ties)
        value = what(ties)[position]
        counts = np.bincount(distinct_pairs(row[value >= 0], value[value >= 0])[0], minlength=len(known))
        return [count if is_known else None for count, is_known in zip(counts.tolist(), known.tolist(), strict=True)]

    def columns(self, whose: str) -> Iterator[tuple[str, Column]]:
        """Each with the ending of its name."""
        meet = f"that meet the definition “{self.definition.name}”"
        for counting in self.reader.countings:
            endings, organisations = ENDINGS[counting], partial(self.distinct, lambda ties: ties.cluster, counting)
            manner = f"Organisations, counted {Counting(counting).label.lower()}, in the ties {meet}"
            named = Column(f"{manner}. All unnamed ones count as one.", organisations)
            count = organisations if counting else partial(self.distinct, lambda ties: ties.tie)
            yield endings.lower, named if counting else Column(f"Settled ties {whose} {meet}; blank if unknown", count)
            meaning = f"The upper bound of {self.definition.key}{endings.lower}, from all that either coder gave"
            yield endings.upper, Column(meaning, partial(count, upper=True))
            if not counting:
                yield endings.organisations, named
