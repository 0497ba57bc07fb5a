"""What a batch would change in the study's articles and their author lists."""

from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field

from curation.formats import layouts, limits
from curation.formats.batch import ArticleRecord, AuthorRecord, Batch, Fields, Tie
from curation.formats.headers import fold
from curation.formats.problems import Place, Problems, quoted
from curation.models import Article, Assignment, Author, Coding
from linking.names.normalise import tidy

IDENTIFIERS_AT_ONCE = 5_000
# An author who has only a name gets an identifier that holds the article's, and so is joined to nobody.
LOCAL = "local:"


@dataclass(slots=True, eq=False)
class PlannedAuthor:
    id: int | None
    identifier: str
    name: str
    position: int | None
    fields: Fields
    changed: bool = False
    listed_at: Place | None = None


@dataclass(slots=True, eq=False)
class PlannedArticle:
    id: int | None
    identifier: str
    statement: str
    fields: Fields
    required_codings: int | None = None
    status: str = Article.Status.OPEN
    practice: bool = False
    changed: bool = False
    authors: dict[str, PlannedAuthor] = field(default_factory=dict)


class Roster:
    """The articles that a batch refers to, with their authors, as they will be once it is loaded."""

    def __init__(self, batch: Batch, problems: Problems) -> None:
        self.problems = problems
        self.articles: dict[str, PlannedArticle] = {}
        self._by_name: dict[PlannedArticle, dict[str, list[PlannedAuthor]]] = {}
        self._missing: set[tuple[str, ...]] = set()
        self._read_stored({*batch.articles, *(a.article for a in batch.authors), *(c.article for c in batch.codings)})
        stored = [article.id for article in self.articles.values()]
        self._coded = set(Coding.objects.filter(article_id__among=stored).values_list("article_id", flat=True))
        # A draft points into the statement too.
        self._coded.update(Assignment.objects.filter(draft__isnull=False).values_list("article_id", flat=True))
        for identifier, article in batch.articles.items():
            self._add_article(identifier, article)
        # Those with identifiers first, so that a name alone finds its author wherever that one is listed.
        for author in sorted(batch.authors, key=lambda author: not author.identifier):
            self._add_author(author)

    def article(self, identifier: str, place: Place) -> PlannedArticle | None:
        if identifier not in self.articles:
            message = f"there is no article {quoted(identifier)}. Load a table that has its statement too."
            self._report_once((identifier,), place, "article_id", message)
        return self.articles.get(identifier)

    def author(self, article: PlannedArticle, tie: Tie, origin: str) -> PlannedAuthor | None:
        """The tie's subject, or None for the study itself. A name alone was checked when it was added."""
        if not tie.author_identifier:
            return next(iter(self._named(article, tie.author_name)), None) if tie.author_name else None
        if (author := article.authors.get(tie.author_identifier)) is None:
            message = f"article {quoted(article.identifier)} has no author {quoted(tie.author_identifier)}."
            message += " Load a table that lists this author too."
            self._report_once((article.identifier, tie.author_identifier), Place(origin, tie.row), "author_id", message)
        return author

    def _read_stored(self, identifiers: Collection[str]) -> None:
        ordered = sorted(identifiers)
        for start in range(0, len(ordered), IDENTIFIERS_AT_ONCE):
            rows = Article.at_desk.filter(identifier__in=ordered[start : start + IDENTIFIERS_AT_ONCE])
            columns = ("id", "identifier", "statement", "fields", "required_codings", "status", "desk_only")
            by_id = {row[0]: PlannedArticle(*row) for row in rows.values_list(*columns)}
            self.articles |= {article.identifier: article for article in by_id.values()}
            authors = Author.at_desk.filter(article_id__among=by_id).order_by("id")
            for row in authors.values_list("article_id", "id", "identifier", "name", "position", "fields"):
                by_id[row[0]].authors[row[2]] = PlannedAuthor(*row[1:])

    def _add_article(self, identifier: str, record: ArticleRecord) -> None:
        statement = record.statement
        if identifier not in self.articles and statement is not None:
            self.articles[identifier] = PlannedArticle(None, identifier, statement, {})
        if (article := self.article(identifier, record.place)) is None:
            return
        if statement and statement != article.statement and tidy(statement) not in ("", tidy(article.statement)):
            if article.id in self._coded and article.statement.strip():
                message = f"article {quoted(identifier)} was coded with another statement, which cannot be replaced."
                self.problems.add(record.place, "statement", message)
            article.statement, article.changed = statement, True
        article.changed |= _update(article.fields, record.fields)

    def _add_author(self, record: AuthorRecord) -> None:
        if (article := self.article(record.article, record.place)) is None:
            return None
        about = f"article {quoted(article.identifier)}"
        author = article.authors.get(record.identifier)
        if not record.identifier:
            namesakes = self._named(article, record.name)
            if len(namesakes) > 1:
                message = f"{about} has {len(namesakes)} authors called {quoted(record.name)}. Give the author_id."
                return self.problems.add(record.place, "author_name", message)
            author = namesakes[0] if namesakes else None
            if not author and record.kind == layouts.CODINGS and any(not a.startswith(LOCAL) for a in article.authors):
                message = f"{about} has no author {quoted(record.name)}. Spell the name as its author list does."
                return self.problems.add(record.place, "author_name", message)
        author = author or self._new_author(article, record)
        if record.kind == layouts.AUTHORS:
            if author.listed_at and (fold(author.name), author.position) != (fold(record.name), record.position):
                message = f"{about} lists this author at {author.listed_at} with another name or position."
                return self.problems.add(record.place, "author_id" if record.identifier else "author_name", message)
            renamed = record.identifier and not author.listed_at
            author.listed_at = record.place
        else:
            renamed = False
        if record.name and record.name != author.name and (renamed or not author.name):
            author.name, author.changed = record.name, True
            self._by_name.pop(article, None)
        if record.position and record.position != author.position:
            author.position, author.changed = record.position, True
        author.changed |= _update(author.fields, record.fields)
        return None

    def _new_author(self, article: PlannedArticle, record: AuthorRecord) -> PlannedAuthor:
        if len(article.authors) == limits.AUTHORS_PER_ARTICLE:
            message = f"article {quoted(article.identifier)} is past the limit of {len(article.authors):,} authors."
            self.problems.add(record.place, "article_id", message)
            self.problems.check()
        identifier = record.identifier or f"{LOCAL}{article.identifier}:{record.name}"
        author = article.authors.setdefault(identifier, PlannedAuthor(None, identifier, record.name, None, {}))
        if article in self._by_name:
            self._by_name[article][name_key(author.name)].append(author)
        return author

    def _named(self, article: PlannedArticle, name: str) -> list[PlannedAuthor]:
        if article not in self._by_name:
            self._by_name[article] = defaultdict(list)
            for author in article.authors.values():
                self._by_name[article][name_key(author.name)].append(author)
        return self._by_name[article][name_key(name)]

    def _report_once(self, key: tuple[str, ...], place: Place, column: str, message: str) -> None:
        if key not in self._missing:
            self._missing.add(key)
            self.problems.add(place, column, message)


def name_key(name: str) -> str:
    return fold(name) or name


def _update(stored: Fields, given: Fields) -> bool:
    """Add the fields, under the stored spelling of a name that differs only in case. True if any changed."""
    if not given:
        return False
    spelt = {name.casefold(): name for name in stored}
    given = {spelt.get(name.casefold(), name): value for name, value in given.items()}
    changes = {name: value for name, value in given.items() if stored.get(name, "").split() != value.split()}
    stored |= changes
    return bool(changes)
