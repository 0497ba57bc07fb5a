"""Which articles and ties a figure is about. The network, the overview and their downloads all select here."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.queries.families import ROLLED_UP, Counting, Families
from analysis.queries.ties import AT_ONCE, DISPUTED, ONE_OR_MORE, STUDY, Publication, Ties, publications, read_ties
from analysis.stats.counting import distinct
from curation.formats.problems import counted
from curation.models import Cluster, Code
from curation.queries.settled import Ids

# Beside the codebook's own types.
UNTYPED, UNNAMED = "(none)", "(unnamed)"
OTHER_TYPES = {UNTYPED: "No type yet", UNNAMED: "Unnamed or placeholder"}
SUBJECTS = {"authors": "Authors’ ties", "studies": "Studies’ ties"}


class Organisation(NamedTuple):
    name: str
    type: str
    type_source: str
    registry_id: str


class Codes:
    def __init__(self) -> None:
        codes = list(Code.objects.filter(merged_into=None))
        relationships = [code for code in codes if code.kind == Code.Kind.RELATIONSHIP]
        types = {code.pk: code for code in codes if code.kind == Code.Kind.ORGANISATION}
        self.relationships = {code.pk: code.label for code in relationships}
        self.relationships |= {DISPUTED: "Type disputed", ONE_OR_MORE: "One or more of several types"}
        self.relationship_keys = {code.pk: code.key for code in relationships}
        self.relationship_keys |= {DISPUTED: "disputed", ONE_OR_MORE: "one or more types"}
        self.types = {code.key: code.label for code in types.values()} | OTHER_TYPES
        self.families = {code.key: types.get(code.parent_id or 0, code).key for code in types.values()}


@dataclass(frozen=True)
class Selection:
    """Year and journal narrow the articles, and so the denominators. The rest narrow the ties that count."""

    first_year: int | None = None
    last_year: int | None = None
    journal: str = ""
    subject: str = ""
    relationships: Collection[int] = ()
    types: Collection[str] = ()
    roll_up: str = Counting.AS_NAMED

    def holds(self, published: Publication) -> bool:
        if self.journal and published.journal.casefold() != self.journal.casefold():
            return False
        if self.first_year is None and self.last_year is None:
            return True
        year = published.year
        return year is not None and (self.first_year or year) <= year <= (self.last_year or year)

    def phrases(self, codes: Codes) -> Iterator[str]:
        if self.subject:
            yield SUBJECTS[self.subject].lower()
        if self.first_year:
            yield f"from {self.first_year}"
        if self.last_year:
            yield f"until {self.last_year}"
        if self.journal:
            yield f"in {self.journal}"
        if self.relationships:
            yield " or ".join(codes.relationships[each] for each in self.relationships)
        if self.types:
            yield " or ".join(codes.types[each] for each in self.types)


class Selected:
    """The study as a selection leaves it."""

    def __init__(self, selection: Selection, article_ids: Collection[int] | None = None) -> None:
        self.selection, self.codes = selection, Codes()
        self.closed = publications(article_ids)
        self.rolled = Families.current(selection.roll_up)
        held = {article: each for article, each in self.closed.items() if selection.holds(each)}
        ties = read_ties(held, self.rolled)
        # Retired ones too, in case a merge comes between the two reads.
        clusters = Cluster.objects.filter(id__among=np.unique(ties.cluster).tolist())
        rows = clusters.values_list("id", "canonical_name", "type", "type_source", "registry_id")
        self.organisations = {row[0]: Organisation(*row[1:]) for row in rows.iterator(AT_ONCE)}
        for head in self.rolled.records.keys() & self.organisations.keys():
            name, id = self.rolled.records[head]
            self.organisations[head] = self.organisations[head]._replace(name=name, registry_id=id)
        keep = np.ones(len(ties), bool)
        if selection.subject:
            keep &= ties.author == STUDY if selection.subject == "studies" else ties.of_authors
        if selection.relationships:
            keep &= np.isin(ties.relationship, list(selection.relationships))
        if selection.types:
            wanted = set(selection.types)
            wanted |= {key for key, family in self.codes.families.items() if family in wanted}
            keep &= np.isin(ties.cluster, [cluster for cluster, key in self._types.items() if key in wanted])
        self.ties: Ties = ties.where(keep)

    def standing_for(self, cluster: Cluster) -> Cluster:
        """The cluster as these figures show it. To read, never to save."""
        # One that has changed hands can still stand by itself in earlier articles.
        moved = cluster.pk in self.rolled.today and cluster.pk not in self.organisations
        head = Cluster.objects.get(pk=self.rolled.today[cluster.pk]) if moved else cluster
        head.canonical_name = self.rolled.name(head.pk, head.canonical_name)
        return head

    @cached_property
    def _types(self) -> dict[int, str]:
        return {cluster: each.type or UNTYPED for cluster, each in self.organisations.items()} | {0: UNNAMED}

    def families(self) -> tuple[list[str], Ids]:
        """The top-level organisation types, and the position among them of each tie's."""
        keys = [*dict.fromkeys(self.codes.families.values()), *OTHER_TYPES]
        position = {key: keys.index(self.codes.families.get(key, key)) for key in self.codes.types}
        of_cluster = np.zeros(max(self._types) + 1, np.int64)
        of_cluster[list(self._types)] = [position.get(key, position[UNTYPED]) for key in self._types.values()]
        return keys, of_cluster[self.ties.cluster]

    @cached_property
    def description(self) -> str:
        phrases = "; ".join(self.selection.phrases(self.codes))
        if self.selection.types:
            chosen = [self.organisations[each] for each in distinct(self.ties.cluster).tolist() if each]
            if predicted := sum(each.type_source == Cluster.TypeSource.PREDICTED for each in chosen):
                phrases += f" (a predicted type for {predicted:,} of {counted(len(chosen), 'organisation')})"
        return " ".join(filter(None, [phrases and f"Only: {phrases}.", ROLLED_UP[self.selection.roll_up]]))

    @property
    def undated(self) -> int:
        """Articles that a filter on the year leaves out for want of one."""
        by_year = self.selection.first_year or self.selection.last_year
        return sum(each.year is None for each in self.closed.values()) if by_year else 0

    def years(self) -> list[int]:
        return sorted({each.year for each in self.closed.values() if each.year})

    def journals(self) -> list[str]:
        spellings = sorted({each.journal for each in self.closed.values()} - {""}, reverse=True)
        return [journal for _, journal in sorted({journal.casefold(): journal for journal in spellings}.items())]
