"""Descriptive statistics. Every ranking counts distinct articles, since one statement can hold hundreds of ties."""

from collections import Counter, defaultdict
from collections.abc import Callable
from functools import cached_property
from typing import NamedTuple

import numpy as np

from analysis.queries.selection import Organisation, Selected
from analysis.queries.ties import AT_ONCE, STUDY, Ties
from analysis.stats.counting import distinct, distinct_counts, leading
from curation.models import Author, Cluster, Name
from curation.queries.persons import Persons

LEADING = 20


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def percent(self) -> float | None:
        return 100 * self.part / self.whole if self.whole else None

    def __str__(self) -> str:
        return "undefined" if self.percent is None else f"{self.percent:.1f}%"


class Leader(NamedTuple):
    cluster: int
    organisation: Organisation
    rank: int
    articles: int
    # Among the articles that tell.
    share: Share
    authors: int
    ties: int
    names: int
    # Its name with most articles, as it would stand in a ranking of names as typed.
    name_id: int
    name: str
    name_rank: int
    name_articles: int

    @property
    def rise(self) -> int:
        return self.name_rank - self.rank


class Year(NamedTuple):
    year: int | None
    any_tie: Share
    author_tie: Share
    authors: Share


def _ranking(counts: dict[int, int]) -> Callable[[int], int]:
    """The rank of a key. Equal counts share one."""
    values = np.fromiter(counts.values(), np.int64)
    return lambda key: 1 + int((values > counts[key]).sum())


class _Telling:
    """The articles that tell whether a subject has a tie, and their ties. The others are in neither side of a share."""

    def __init__(self, selected: Selected, subject: str, ties: Ties) -> None:
        self.articles = selected.known(subject)
        self.by_year = Counter(ties.publications[article].year or 0 for article in self.articles)
        self.kept = np.isin(ties.article, list(self.articles))
        self.ties = ties.where(self.kept)

    def share(self, cluster: int | None = None) -> Share:
        tied = self.ties.article if cluster is None else self.ties.article[self.ties.cluster == cluster]
        return Share(len(distinct(tied)), len(self.articles))

    def yearly(self, years: list[int]) -> list[Share]:
        tied = distinct_counts(self.ties.year, self.ties.article)
        return [Share(tied.get(year, 0), self.by_year[year]) for year in years]


class Overview:
    def __init__(self, selected: Selected) -> None:
        self.selected, self.ties = selected, selected.ties
        self.closed = len(self.ties.publications)

    @cached_property
    def _of_any(self) -> _Telling:
        return _Telling(self.selected, self.selected.subject, self.ties)

    @cached_property
    def _of_authors(self) -> _Telling:
        return _Telling(self.selected, "authors", self.ties.where(self.ties.of_authors))

    @cached_property
    def _listed(self) -> dict[int | None, set[str]]:
        """The identifiers in the articles' author lists, by year."""
        published, listed, persons = self.ties.publications, defaultdict(set), Persons()
        lines = Author.objects.filter(article_id__among=self._of_authors.articles, investigator=False)
        for article, identifier in lines.values_list("article_id", "identifier").iterator(AT_ONCE):
            listed[published[article].year].add(persons.of(identifier))
        return listed

    @property
    def with_a_tie(self) -> Share:
        return self._of_any.share()

    @cached_property
    def unknown(self) -> dict[str, int]:
        """How many articles each share of articles leaves out."""
        return {key: self.closed - share.whole for key, share in self.shares.items() if key != "authors"}

    @cached_property
    def shares(self) -> dict[str, Share]:
        return {
            "any_tie": self.with_a_tie,
            "author_tie": self._of_authors.share(),
            "study_tie": _Telling(self.selected, "studies", self.ties.where(self.ties.author == STUDY)).share(),
            "authors": Share(len(distinct(self._of_authors.ties.author)), len(set().union(*self._listed.values()))),
        }

    @cached_property
    def totals(self) -> dict[str, int]:
        ties, named = self.ties, self.ties.cluster > 0
        organisations = [self.selected.organisations[each] for each in distinct(ties.cluster[named]).tolist()]
        return {
            "ties": len(distinct(ties.tie)),
            "unnamed": int((~named).sum()),
            "names": len(distinct(ties.name[named])),
            "organisations": len(organisations),
            "predicted": sum(each.type_source == Cluster.TypeSource.PREDICTED for each in organisations),
            "untyped": sum(not each.type for each in organisations),
        }

    @cached_property
    def leaders(self) -> list[Leader]:
        named = self.ties.where(self.ties.cluster > 0)
        articles, as_typed = distinct_counts(named.cluster, named.article), distinct_counts(named.name, named.article)
        top, rank, name_rank = leading(articles, LEADING), _ranking(articles), _ranking(as_typed)
        own = {cluster: named.where(named.cluster == cluster) for cluster in top}
        names = {cluster: distinct_counts(ties.name, ties.article) for cluster, ties in own.items()}
        commonest = {cluster: leading(counts, 1)[0] for cluster, counts in names.items()}
        texts = dict(Name.objects.filter(id__among=commonest.values()).values_list("id", "text"))
        return [
            Leader(
                cluster=cluster,
                organisation=self.selected.organisations[cluster],
                rank=rank(cluster),
                articles=articles[cluster],
                share=self._of_any.share(cluster),
                authors=len(distinct(own[cluster].author[own[cluster].of_authors])),
                ties=len(own[cluster]),
                names=len(names[cluster]),
                name_id=name,
                name=texts[name],
                name_rank=name_rank(name),
                name_articles=as_typed[name],
            )
            for cluster, name in commonest.items()
        ]

    @cached_property
    def merging(self) -> dict[str, object]:
        """How much the leading organisations owe to the merging of their names."""
        leaders = self.leaders
        return {
            "moved": sum(each.rise != 0 for each in leaders),
            "entered": sum(each.name_rank > LEADING for each in leaders),
            "riser": max((each for each in leaders if each.rise > 0), key=lambda each: each.rise, default=None),
            "found": Share(sum(each.name_articles for each in leaders), sum(each.articles for each in leaders)),
        }

    @cached_property
    def by_relationship_and_type(self) -> tuple[list[str], dict[int | None, list[int]]]:
        """Articles by organisation type and then of any type, for each relationship and then (None) for any."""
        ties, (keys, family) = self.ties, self.selected.families()
        cells = distinct_counts(ties.relationship * len(keys) + family, ties.article)
        rows, columns = distinct_counts(ties.relationship, ties.article), distinct_counts(family, ties.article)
        table: dict[int | None, list[int]] = {
            row: [*(cells.get(row * len(keys) + column, 0) for column in columns), rows[row]]
            for row in leading(rows, len(rows))
        }
        table[None] = [*columns.values(), len(distinct(ties.article))]
        return [keys[column] for column in columns], table

    @cached_property
    def _years(self) -> list[int]:
        """Each year that has articles, then 0 for the articles without one. Empty if none has one."""
        years = {each.year or 0 for each in self.ties.publications.values()}
        return sorted(years, key=lambda year: (not year, year)) if any(years) else []

    @cached_property
    def trend(self) -> list[Year]:
        years, of_authors = self._years, self._of_authors
        authors = distinct_counts(of_authors.ties.year, of_authors.ties.author)
        return [
            Year(year or None, any_tie, author_tie, Share(authors.get(year, 0), len(self._listed[year or None])))
            for year, any_tie, author_tie in zip(
                years, self._of_any.yearly(years), of_authors.yearly(years), strict=True
            )
        ]

    def trend_by_type(self) -> dict[str, dict[int, Share]]:
        """For each organisation type and year, the share of articles with a tie to it."""
        (keys, family), told = self.selected.families(), self._of_any
        counts = distinct_counts(told.ties.year * len(keys) + family[told.kept], told.ties.article)
        return {
            keys[column]: {
                year: Share(counts.get(year * len(keys) + column, 0), told.by_year[year])
                for year in self._years
                if year
            }
            for column in distinct(family).tolist()
        }
