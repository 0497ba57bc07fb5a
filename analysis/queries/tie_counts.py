"""The columns that a definition of a tie gives a table, whether its rows are articles or authors."""

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.models import TieDefinition
from analysis.queries.families import Counting, Families, has_families
from analysis.queries.meeting import lacks_type, meets
from analysis.queries.ties import Ties, rolled_up
from analysis.stats.counting import Ids, distinct_pairs
from analysis.stats.frame import Column, Counts, Mask
from curation.models import Cluster
from curation.queries.clusters import live_clusters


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
UNTYPED_TIES = "_untyped"


class TieReader:
    """Reads the study's ties at most once for each bound."""

    def __init__(self, as_named: Callable[[bool], Ties], disputed: list[int]) -> None:
        self.countings = list(ENDINGS) if has_families() else [Counting.AS_NAMED]
        self._as_named, self._disputed = as_named, disputed
        self._families, self._read, self._met = cache(Families.current), cache(self._reading), cache(self._meeting)

    def _reading(self, counting: str, either: bool) -> Ties:
        ties = self._as_named(either)
        return rolled_up(ties, self._families(counting)) if counting else ties

    def meeting(self, definition: TieDefinition, counting: str, upper: bool) -> Ties:
        return self._met(definition, counting, upper and bool(self._disputed))

    def _meeting(self, definition: TieDefinition, counting: str, either: bool) -> Ties:
        ties = self._read(counting, either)
        met = meets(ties, definition, investigators=True)
        if either and (definition.conditions or definition.relationships):
            # The coders may differ on an answer about the whole article, or on the types of which one or more hold.
            met |= meets(ties, definition, possibly=True, investigators=True) & np.isin(ties.article, self._disputed)
        return ties.where(met)

    def untyped(self, definition: TieDefinition) -> Ties:
        ties = self._as_named(False)
        return ties.where(lacks_type(ties, definition, investigators=True))


def predicted_ties(ties: Ties) -> Ids:
    """Each tie's number, or -1 unless its organisation's type is only predicted."""
    predicted = live_clusters().filter(type_source=Cluster.TypeSource.PREDICTED).values_list("id", flat=True)
    return np.where(np.isin(ties.cluster, list(predicted)), ties.tie, -1)


def tally(ties: Ties, place: Callable[[Ties], tuple[Ids, Ids]], what: Callable[[Ties], Ids], rows: int) -> Ids:
    """For each row, how many different values its ties have. A negative one does not count."""
    row, position = place(ties)
    value = what(ties)[position]
    return np.bincount(distinct_pairs(row[value >= 0], value[value >= 0])[0], minlength=rows)


class TieCounts(NamedTuple):
    reader: TieReader
    definition: TieDefinition
    # For some ties: the rows that they count in, and for each of those the position of its tie.
    place: Callable[[Ties], tuple[Ids, Ids]]
    # The rows whose counts are known.
    known: Callable[[], Mask]

    def distinct(self, what: Callable[[Ties], Ids], counting: str = "", upper: bool = False) -> NDArray[np.float64]:
        return self.among(self.reader.meeting(self.definition, counting, upper), what)

    def among(self, ties: Ties, what: Callable[[Ties], Ids]) -> NDArray[np.float64]:
        return np.where(self.known(), tally(ties, self.place, what, len(self.known())), np.nan)

    def columns(self, whose: str) -> Iterator[tuple[str, Column]]:
        """Each with the ending of its name."""
        meet = f"that meet the definition “{self.definition.name}”"
        for counting in self.reader.countings:
            endings, organisations = ENDINGS[counting], partial(self.distinct, lambda ties: ties.cluster, counting)
            manner = f"Organisations, counted {Counting(counting).label.lower()}, in the ties {meet}"
            named = Counts(f"{manner}. All unnamed ones count as one.", organisations)
            count = organisations if counting else partial(self.distinct, lambda ties: ties.tie)
            yield endings.lower, named if counting else Counts(f"Settled ties {whose} {meet}; blank if unknown", count)
            meaning = f"The upper bound of {self.definition.key}{endings.lower}, from all that either coder gave"
            yield endings.upper, Counts(meaning, partial(count, upper=True))
            if not counting:
                yield endings.organisations, named
        if self.definition.types:
            meaning = (
                f"Ties left out of {self.definition.key} only because their organisation is unnamed or has no type"
            )
            yield (
                UNTYPED_TIES,
                Counts(meaning, lambda: self.among(self.reader.untyped(self.definition), lambda t: t.tie)),
            )
