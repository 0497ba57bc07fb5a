"""Which articles and ties a figure is about. The network, the overview and their downloads all select here."""

from collections.abc import Collection, Iterator
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.models import TieDefinition
from analysis.queries.definitions import EVERY_TIE, statement
from analysis.queries.families import ROLLED_UP, Counting, Families
from analysis.queries.meeting import meets
from analysis.queries.scope import Scope, left_out
from analysis.queries.ties import AT_ONCE, DISPUTED, ONE_OR_MORE, STUDY, Publication, Ties, read_ties
from analysis.queries.unknowns import AWAITS_TYPE, TOO_EARLY
from analysis.stats.counting import distinct
from curation.formats.problems import counted
from curation.models import Cluster, Code
from curation.queries.exports import EXPORTS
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
    definition: TieDefinition = field(default_factory=lambda: EVERY_TIE)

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
        self._scope = scope = Scope(article_ids)
        self.closed = scope.published
        self.excluded = [article for article, each in scope.excluded.items() if selection.holds(each)]
        self.rolled = Families.current(selection.roll_up)
        held = {article: each for article, each in self.closed.items() if selection.holds(each)}
        ties = read_ties(held, self.rolled)
        # Retired ones too, in case a merge comes between the two reads.
        clusters = Cluster.objects.filter(id__among=distinct(ties.cluster).tolist())
        rows = clusters.values_list("id", "canonical_name", "type", "type_source", "registry_id")
        self.organisations = {row[0]: Organisation(*row[1:]) for row in rows.iterator(AT_ONCE)}
        for head in self.rolled.records.keys() & self.organisations.keys():
            name, id = self.rolled.records[head]
            self.organisations[head] = self.organisations[head]._replace(name=name, registry_id=id)
        keep = meets(ties, selection.definition)
        if selection.subject:
            keep &= ties.author == STUDY if selection.subject == "studies" else ties.of_authors
        if selection.relationships:
            keep &= np.isin(ties.relationship, list(selection.relationships))
        if selection.types:
            wanted = set(selection.types)
            wanted |= {key for key, family in self.codes.families.items() if family in wanted}
            keep &= np.isin(ties.cluster, [cluster for cluster, key in self._types.items() if key in wanted])
        self.ties: Ties = ties.where(keep)

    def under(self, definition: TieDefinition) -> "Selected":
        """Those of these ties that meet a definition, without reading the study again."""
        narrower = copy(self)
        narrower.selection = replace(self.selection, definition=definition)
        narrower.ties = self.ties.where(meets(self.ties, definition))
        return narrower

    @property
    def subject(self) -> str:
        """Whose ties can count. Blank for both."""
        return self.selection.subject or self.selection.definition.subjects

    def _unknown(self, subject: str) -> dict[int, str]:
        definition, unknowns = self.selection.definition, self._scope.unknowns
        reasons = unknowns.of_ties(definition, subject)
        if keys := [self.codes.relationship_keys[each] for each in self.selection.relationships]:
            reasons |= unknowns.of_ties(TieDefinition(relationships=keys), subject)
        return reasons

    def known(self, subject: str) -> set[int]:
        """The articles that tell whether they have such a tie of an author, of the study, or (blank) of either."""
        return self.ties.publications.keys() - self._unknown(subject).keys()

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

    @property
    def meaning(self) -> str:
        definition = self.selection.definition
        if not definition.key:
            return f"Definition: {definition}."
        predicted = self._predicted() if definition.types else ""
        return f"Definition: {definition} (version {definition.version}). {statement(definition)[:-1]}{predicted}."

    @property
    def description(self) -> str:
        phrases = "; ".join(self.selection.phrases(self.codes)) + (self._predicted() if self.selection.types else "")
        parts = [self.meaning, phrases and f"Only: {phrases}.", ROLLED_UP[self.selection.roll_up]]
        by_year = self.selection.roll_up == Counting.AT_PUBLICATION and self.rolled.ownerships.starts[1:]
        if by_year and (undated := sum(each.year is None for each in self.ties.publications.values())):
            parts.append(f"In {counted(undated, 'article')} with no year, one that changed hands counts as named.")
        return " ".join(filter(None, parts))

    def _predicted(self) -> str:
        chosen = [self.organisations[each] for each in distinct(self.ties.cluster).tolist() if each]
        predicted = sum(each.type_source == Cluster.TypeSource.PREDICTED for each in chosen)
        return f" (a predicted type for {predicted:,} of {counted(len(chosen), 'organisation')})" if predicted else ""

    def caveats(self) -> list[str]:
        found = [*EXPORTS["network"].caveats(), left_out(len(self.excluded))]
        if self.selection.definition.key or self.selection.relationships:
            reasons = self._unknown(self.subject)
            if early := sum(reasons.get(article) == TOO_EARLY for article in self.ties.publications):
                found.append(
                    f"Unknown, as coded before one of these types or questions existed: {counted(early, 'article')}."
                )
            if untyped := sum(reasons.get(article) == AWAITS_TYPE for article in self.ties.publications):
                found.append(f"Unknown, as an organisation has no type yet: {counted(untyped, 'article')}.")
        if self.undated:
            found.append(f"The filter on the year leaves out {counted(self.undated, 'article')} without one.")
        return list(filter(None, found))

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
