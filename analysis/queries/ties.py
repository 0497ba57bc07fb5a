"""The one reader of ties for analyses: settled, credited to organisations, and with authors joined by identifier."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, fields, replace
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.queries.families import Families
from analysis.stats.counting import distinct_pairs
from curation.formats.headers import fold
from curation.models import Article, Author, Cluster
from curation.models.articles import FUNDING_ONLY, SOURCE
from curation.models.questions import FUNDING_STATUS, INTERESTS_STATUS
from curation.queries.crediting import Crediting
from curation.queries.persons import Persons
from curation.queries.settled import Ids, SettledColumns, settled_answers, settled_columns

STUDY = -1
# In place of a relationship type.
DISPUTED, ONE_OR_MORE = 0, -1
# Rows fetched together. Small batches are freed before the garbage collector has to walk them.
AT_ONCE = 250
_YEAR = re.compile(r"(?<!\d)(?:1[89]|2[01])\d\d(?!\d)")
# Other headings that give the year, from the surest.
_DATES = ("publicationyear", "pubyear", "yearpublished", "publicationdate", "pubdate", "published", "date")


class Publication(NamedTuple):
    year: int | None
    journal: str
    # False if only a funding statement was found, and it ties no author. Its authors have not declared nothing.
    covers_authors: bool = True
    covers_study: bool = True


def publication(article_fields: Mapping[str, str]) -> Publication:
    """An article's year and journal. A date gives its year, and text with no year in it gives none."""
    dated = article_fields.get("year")
    if not dated:
        folded = {fold(heading): value for heading, value in article_fields.items()}
        dated = next((folded[heading] for heading in _DATES if folded.get(heading)), "")
    year = _YEAR.search(dated)
    return Publication(int(year[0]) if year else None, " ".join(article_fields.get("journal", "").split()))


def publications(article_ids: Collection[int] | None = None) -> dict[int, Publication]:
    """By article id, for closed articles only. One with no statement counts only if it has ties or a status."""
    articles = Article.objects.exclude(status=Article.Status.OPEN)
    if article_ids is not None:
        articles = articles.filter(id__among=article_ids)
    found, blank, partial = {}, set(articles.filter(statement="").values_list("id", flat=True)), set()
    for pk, given in articles.values_list("id", "fields").iterator(AT_ONCE):
        found[pk] = publication(given)
        if given.get(SOURCE, "").endswith(FUNDING_ONLY):
            partial.add(pk)
    if blank or partial:
        ties = settled_columns(blank | partial)
        for pk, answers in settled_answers(blank.difference(ties.article.tolist())).items():
            authors, study = INTERESTS_STATUS in answers, FUNDING_STATUS in answers
            if authors or study:
                found[pk] = found[pk]._replace(covers_authors=authors, covers_study=study)
            else:
                found.pop(pk, None)
        investigators = list(Author.objects.filter(investigator=True).values_list("id", flat=True))
        for pk in (partial & found.keys()).difference(
            ties.article[~np.isin(ties.author, [0, *investigators])].tolist()
        ):
            found[pk] = found[pk]._replace(covers_authors=False)
    return found


class CreditedTie(NamedTuple):
    article: int
    year: int | None
    # The author's identifier, or None for the study.
    author: str | None
    # None where the coders gave different types, or the statement leaves the type open.
    relationship: int | None
    # None for a placeholder or an unnamed organisation.
    cluster: int | None


@dataclass(frozen=True)
class Ties:
    """A position for each tie and organisation that it credits, in order of article. Ids are 0 where there is none."""

    # The articles that were read, with or without ties.
    publications: dict[int, Publication]
    identifiers: list[str]
    author_names: list[str]
    settled: SettledColumns
    # The tie's position in `settled`. A joint name repeats it for each organisation.
    tie: Ids
    article: Ids
    # A position in `identifiers` and `author_names`, or STUDY.
    author: Ids
    # A type's id, DISPUTED or ONE_OR_MORE.
    relationship: Ids
    name: Ids
    cluster: Ids
    # Whether `author` is an investigator of that article, and not in its byline.
    investigator: NDArray[np.bool_]

    @property
    def of_authors(self) -> NDArray[np.bool_]:
        """Neither the study's ties nor its investigators'."""
        return (self.author != STUDY) & ~self.investigator

    @cached_property
    def type(self) -> NDArray[np.str_]:
        """The key of each organisation's own type. Blank if it has none, or is unnamed."""
        clusters, position = np.unique(self.cluster, return_inverse=True)
        types = dict(Cluster.objects.filter(id__among=clusters.tolist()).values_list("id", "type"))
        return np.array([types.get(each, "") for each in clusters.tolist()], str)[position]

    def __len__(self) -> int:
        return len(self.tie)

    def where(self, keep: NDArray[Any]) -> "Ties":
        columns = {field.name: getattr(self, field.name) for field in fields(self)}
        kept: dict[str, Any] = {name: each[keep] for name, each in columns.items() if isinstance(each, np.ndarray)}
        return replace(self, **kept)

    def __iter__(self) -> Iterator[CreditedTie]:
        columns = (self.article, self.author, self.relationship, self.cluster)
        for article, author, relationship, cluster in zip(*(column.tolist() for column in columns), strict=True):
            identifier = None if author == STUDY else self.identifiers[author]
            single = relationship if relationship > 0 else None
            yield CreditedTie(article, self.publications[article].year, identifier, single, cluster or None)

    @property
    def year(self) -> Ids:
        """0 where the article has none."""
        of_article = np.zeros(max(self.publications, default=0) + 1, np.int64)
        of_article[list(self.publications)] = [each.year or 0 for each in self.publications.values()]
        return of_article[self.article]


class Lookups:
    """Who each author's line is, and whom each name credits. Two readings for one figure can share them."""

    def __init__(self) -> None:
        self.crediting, self._persons = Crediting.current(), Persons()
        self.positions: dict[str, int] = {}
        self.names: dict[str, str] = {}
        # A position and whether it is an investigator's, by the id of the line.
        self._lines: dict[int, tuple[int, bool]] = {0: (STUDY, False)}

    def authors(self, lines: list[int]) -> Ids:
        # Unfiltered, since every line needs its row.
        new = Author.with_staged.filter(id__among=[line for line in lines if line not in self._lines]).order_by("id")
        for line, given, name, flag in new.values_list("id", "identifier", "name", "investigator").iterator(AT_ONCE):
            identifier = self._persons.of(given)
            self._lines[line] = self.positions.setdefault(identifier, len(self.positions)), flag
            self.names[identifier] = self.names.get(identifier) or name
        return np.fromiter(chain.from_iterable(map(self._lines.__getitem__, lines)), np.int64).reshape(-1, 2)


def read_ties(
    published: dict[int, Publication] | None = None,
    families: Families | None = None,
    either: bool = False,
    lookups: Lookups | None = None,
) -> Ties:
    """The ties of these articles, by default of all closed ones. `either` adds those that only some coders found."""
    published = publications() if published is None else published
    settled = settled_columns(published, either)
    lookups = lookups or Lookups()
    tie, cluster = _credit(settled.name, settled.article, lookups.crediting)

    lines, line_of = np.unique(settled.author, return_inverse=True)
    author, is_investigator = lookups.authors(lines.tolist())[line_of].T
    shown = [name or identifier for identifier, name in lookups.names.items()]
    relationship = settled.relationship.copy()
    relationship[list(settled.possible_types)] = ONE_OR_MORE
    columns = (settled.article[tie], author[tie], relationship[tie], settled.name[tie], cluster)
    ties = Ties(published, list(lookups.positions), shown, settled, tie, *columns, is_investigator[tie].astype(bool))
    return rolled_up(ties, families) if families and families.counting else ties


def rolled_up(ties: Ties, families: Families) -> Ties:
    """A joint name of two members credits their family once."""
    tie, cluster = distinct_pairs(ties.tie, families.roll_up(ties.cluster, ties.year))
    return replace(ties.where(np.searchsorted(ties.tie, tie)), cluster=cluster)


def _credit(name: Ids, article: Ids, crediting: Crediting) -> tuple[Ids, Ids]:
    """Each tie's position, once for every cluster that it credits and at least once, and those clusters."""
    distinct, name_of = np.unique(name, return_inverse=True)
    credited = [crediting.by_name.get(each, (0,)) for each in distinct.tolist()]
    first = np.array([clusters[0] for clusters in credited], np.int64)[name_of]
    special = {each for each, clusters in crediting.by_name.items() if len(clusters) > 1}
    special |= {each for each, _ in crediting.by_article}
    ties = np.flatnonzero(np.isin(name, list(special))).tolist()
    exceptions = {tie: crediting.clusters(int(name[tie]), int(article[tie])) or (0,) for tie in ties}

    counts = np.ones(len(name), np.int64)
    counts[ties] = [len(clusters) for clusters in exceptions.values()]
    cluster, starts = first.repeat(counts), counts.cumsum() - counts
    for tie, clusters in exceptions.items():
        cluster[starts[tie] : starts[tie] + len(clusters)] = clusters
    return np.arange(len(name)).repeat(counts), cluster
