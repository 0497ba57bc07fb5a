"""Who is tied to whom. An edge joins a subject (an author, or an article's study) to an organisation."""

from collections import defaultdict
from collections.abc import Collection, Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.queries.selection import Organisation, Selected
from analysis.queries.ties import ONE_OR_MORE, STUDY, Ties
from analysis.stats.counting import distinct, distinct_counts, distinct_pairs
from curation.actions.recount import fold
from curation.models import Article
from curation.queries.settled import Ids


class Subject(NamedTuple):
    name: str
    # The author's or the article's.
    identifier: str
    # Only a study has one.
    article: int | None = None
    # Tied only as an investigator, and never as one of a byline.
    investigator: bool = False

    @property
    def label(self) -> str:
        return f"{self.name} (investigator)" if self.investigator else self.name


class Edge(NamedTuple):
    subject: Subject
    cluster: int
    organisation: Organisation
    articles: list[int]
    ties: int
    relationships: list[int]
    years: list[int]
    investigator_ties: int


def subject_numbers(ties: Ties) -> Ids:
    """One number for each subject: an author's position, or the negated id of a study's article."""
    return np.where(ties.author == STUDY, -ties.article, ties.author)


def only_investigators(ties: Ties) -> Ids:
    """The numbers of the people whose every tie here is an investigator's."""
    found = distinct(ties.author[ties.investigator])
    return found[~np.isin(found, ties.author[ties.of_authors])] if len(found) else found


def subjects(ties: Ties, numbers: Collection[int]) -> dict[int, Subject]:
    studies = Article.objects.filter(id__among=[-number for number in numbers if number < 0])
    found = {-pk: Subject(f"Study {label}", label, pk) for pk, label in studies.values_list("id", "identifier")}
    marked, people = set(only_investigators(ties).tolist()), (each for each in numbers if each >= 0)
    return found | {n: Subject(ties.author_names[n], ties.identifiers[n], None, n in marked) for n in people}


class Network:
    """`subject`, `cluster` and `weight` have a position for each edge. The weight counts distinct articles."""

    def __init__(self, selected: Selected) -> None:
        self.selected = selected
        self.ties = ties = selected.ties.where(selected.ties.cluster > 0)
        self.unnamed = len(selected.ties) - len(ties)
        self.tie_subject = subject_numbers(ties)
        span = int(ties.cluster.max(initial=0)) + 1
        keys, self._edge = np.unique(self.tie_subject * span + ties.cluster, return_inverse=True)
        self.subject, self.cluster = np.divmod(keys, span)
        self.weight = np.bincount(distinct_pairs(self._edge, ties.article)[0], minlength=len(keys))

    def size(self, positions: Ids) -> dict[str, int]:
        found = distinct(self.subject[positions])
        investigators = int(np.isin(found, only_investigators(self.ties)).sum())
        return {
            "authors": int((found >= 0).sum()) - investigators,
            "investigators": investigators,
            "studies": int((found < 0).sum()),
            "organisations": len(distinct(self.cluster[positions])),
            "edges": len(positions),
            "articles": len(distinct(self.ties.article[np.isin(self._edge, positions)])),
        }

    @cached_property
    def articles_of_cluster(self) -> dict[int, int]:
        return distinct_counts(self.ties.cluster, self.ties.article)

    @cached_property
    def articles_of_subject(self) -> dict[int, int]:
        return distinct_counts(self.tie_subject, self.ties.article)

    @cached_property
    def heaviest_first(self) -> Ids:
        ties = np.bincount(self._edge, minlength=len(self.weight))
        return np.lexsort((-ties, -self.weight))

    def author_number(self, identifier: str) -> int | None:
        known = self.ties.identifiers
        return known.index(identifier) if identifier in known else None

    def matching(self, cluster: int = 0, author: str = "", words: str = "") -> Ids:
        """Positions of edges, heaviest first. Each word must be in the name of the author or of the organisation."""
        keep = np.ones(len(self.weight), bool)
        if cluster:
            keep &= self.cluster == cluster
        if author:
            keep &= self.subject == self.author_number(author)
        if words:
            authors = list(map(fold, self.ties.author_names))
            organisations = {pk: fold(each.name) for pk, each in self.selected.organisations.items()}
            for word in fold(words).replace(",", " ").split()[:8]:
                by_author = np.isin(self.subject, [number for number, name in enumerate(authors) if word in name])
                keep &= by_author | np.isin(self.cluster, [pk for pk, name in organisations.items() if word in name])
        return self.heaviest_first[keep[self.heaviest_first]]

    def edges(self, positions: Ids) -> Iterator[Edge]:
        wanted = np.isin(self._edge, positions)

        def by_edge(values: Ids) -> dict[int, list[int]]:
            found = defaultdict(list)
            edge_of, value_of = distinct_pairs(self._edge[wanted], values[wanted] - ONE_OR_MORE)
            for edge, value in zip(edge_of.tolist(), (value_of + ONE_OR_MORE).tolist(), strict=True):
                found[edge].append(value)
            return found

        articles, relationships = by_edge(self.ties.article), by_edge(self.ties.relationship)
        ties, published = np.bincount(self._edge).tolist(), self.ties.publications
        numbers, clusters = self.subject[positions].tolist(), self.cluster[positions].tolist()
        named = subjects(self.ties, set(numbers))
        as_investigator = np.bincount(self._edge[self.ties.investigator], minlength=len(ties)).tolist()
        for edge, number, cluster in zip(positions.tolist(), numbers, clusters, strict=True):
            years = sorted({year for article in articles[edge] if (year := published[article].year)})
            organisation = self.selected.organisations[cluster]
            about = articles[edge], ties[edge], relationships[edge], years, as_investigator[edge]
            yield Edge(named[number], cluster, organisation, *about)
