"""The columns that a definition of a tie gives a table, whether its rows are articles or authors."""

from collections.abc import Callable, Iterator
from copy import copy
from functools import cache, partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.models import TieDefinition
from analysis.queries.definitions import meets
from analysis.queries.families import Counting, Families, has_families
from analysis.queries.ties import Publication, Ties, read_ties, rolled_up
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


class TieReader:
    """Reads the study's ties at most once for each bound."""

    def __init__(self, published: dict[int, Publication], disputed: list[int]) -> None:
        self.countings = list(ENDINGS) if has_families() else [Counting.AS_NAMED]
        self._published, self._disputed = published, disputed
        self._families, self._read, self._met = cache(Families.current), cache(self._reading), cache(self._meeting)

    def _reading(self, counting: str, either: bool) -> Ties:
        if counting:
            return rolled_up(self._read(Counting.AS_NAMED, either), self._families(counting))
        return read_ties(self._published, either=either)

    def meeting(self, definition: TieDefinition, counting: str, upper: bool) -> Ties:
        return self._met(definition, counting, upper and bool(self._disputed))

    def _meeting(self, definition: TieDefinition, counting: str, either: bool) -> Ties:
        ties = self._read(counting, either)
        met = meets(ties, definition)
        if either and definition.conditions:
            # The coders may differ on an answer about the whole article.
            met |= meets(ties, definition, possibly=True) & np.isin(ties.article, self._disputed)
        return ties.where(met)

    def awaiting_types(self, definition: TieDefinition) -> list[int]:
        """The articles with a tie that may meet the definition, once a recluster or a person types its organisation."""
        if not definition.types or not (untyped := list(live_clusters().filter(type="").values_list("id", flat=True))):
            return []
        of_any_type, ties = copy(definition), self._read(Counting.AS_NAMED, bool(self._disputed))
        of_any_type.types = []
        return ties.article[meets(ties, of_any_type) & np.isin(ties.cluster, untyped)].tolist()


def predicted_ties(ties: Ties) -> Ids:
    """Each tie's number, or -1 unless its organisation's type is only predicted."""
    predicted = live_clusters().filter(type_source=Cluster.TypeSource.PREDICTED).values_list("id", flat=True)
    return np.where(np.isin(ties.cluster, list(predicted)), ties.tie, -1)


class TieCounts(NamedTuple):
    reader: TieReader
    definition: TieDefinition
    # For some ties: the rows that they count in, and for each of those the position of its tie.
    place: Callable[[Ties], tuple[Ids, Ids]]
    # The rows whose counts are known.
    known: Callable[[], Mask]

    def distinct(self, what: Callable[[Ties], Ids], counting: str = "", upper: bool = False) -> NDArray[np.float64]:
        """For each row, how many different values its ties have. A negative one does not count."""
        ties, known = self.reader.meeting(self.definition, counting, upper), self.known()
        row, position = self.place(ties)
        value = what(ties)[position]
        counts = np.bincount(distinct_pairs(row[value >= 0], value[value >= 0])[0], minlength=len(known))
        return np.where(known, counts, np.nan)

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
