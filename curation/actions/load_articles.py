"""What a batch would change in the study's articles and their author lists."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import groupby

from curation.actions.load_bylines import Line, look_up, pair_lines
from curation.actions.load_identity import OTHER_IDS, Identities, Identity
from curation.actions.load_investigators import InvestigatorsPlan
from curation.actions.load_planned import FORMER_ID, PlannedArticle, PlannedAuthor, stored_articles
from curation.actions.load_records import take_records
from curation.formats import layouts, limits
from curation.formats.articles.pages import Page
from curation.formats.batch import ArticleRecord, AuthorRecord, Batch, Fields, Tie
from curation.formats.headers import find_columns, fold
from curation.formats.problems import MOST_PROBLEMS, BadFiles, Place, Problems, counted, quoted
from curation.models.articles import FUNDING_ONLY, INVESTIGATOR, LOCAL, SOURCE
from linking.names.normalise import tidy

RECORDS_AT_ONCE = 500
_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0"), False
)
_TERM_NAME = {"name": layouts.TERM_SPELLINGS["name"]}
_IF_TERMS = " If this is a term list, head its ids term_id."


class Roster:
    """The articles that a batch refers to, with their authors, as they will be once it is loaded.

    A database's export can be very large, so those that only such files mention are held only if they change. New
    ones are counted in `unheld`, and made again by `arrivals` when they are written.
    """

    def __init__(self, batch: Batch, problems: Problems, require: int | None = None) -> None:
        self.problems, self._records, self._require = problems, batch.records, require
        self.unheld = Counter[str]()
        # Pairs of identifiers that turn out to be one author's, the better first.
        self.same: list[tuple[str, str]] = []
        self.kept_statements: list[str] = []
        self._by_name: dict[PlannedArticle, dict[str, list[PlannedAuthor]]] = {}
        self._by_former: dict[PlannedArticle, dict[str, PlannedAuthor]] = {}
        self._missing: set[tuple[str, ...]] = set()
        self._aliases: dict[str, str] = {}
        self._page_offsets = {page.offset for page in batch.pages}
        self._arriving: list[Identity] = []
        self.doubles: list[tuple[str, str]] = []
        named = {*batch.articles, *(a.article for a in batch.authors), *(c.article for c in batch.codings)}
        named |= {join.article for join in batch.joins if not join.identifier}
        self.articles = stored_articles(named)
        self.investigators, self.pages = InvestigatorsPlan(batch), 0
        has_records = batch.records.index or batch.pages
        placed = self._identify(batch, named) if has_records or named - self.articles.keys() else []
        named |= set(self._aliases.values())
        self.articles |= stored_articles(named - self.articles.keys())
        for each in placed:
            if each.identifier in named and each.identifier not in self.articles:
                self.articles[each.identifier] = PlannedArticle(None, each.identifier, "", {})
        for identifier, record in batch.articles.items():
            self._add_article(identifier, record)
        self._add_records(placed)
        for identifier in batch.articles:
            if article := self.articles.get(self._aliases.get(identifier, identifier)):
                self.investigators.add(article)
        # Those with identifiers first, so that a name alone finds its author wherever that one is listed.
        for stage, authors in groupby(sorted(batch.authors, key=_stage), key=_stage):
            self._pair_with_listed(listed := list(authors), is_list=stage != (True, True))
            self._by_former.clear()
            for author in listed:
                self._add_author(author)
        self._by_former.clear()

    @property
    def identifiers(self) -> set[str]:
        return {*self.articles, *(each.identifier for each in self._arriving)}

    def article(self, identifier: str, place: Place, advice: str = "") -> PlannedArticle | None:
        if (article := self.articles.get(self._aliases.get(identifier, identifier))) is None:
            message = f"there is no article {quoted(identifier)}. Load a table that has its statement too."
            self._report_once((identifier,), place, "article_id", message + advice)
        return article

    def author(self, article: PlannedArticle, tie: Tie, origin: str) -> PlannedAuthor | None:
        """The tie's subject, or None for the study itself. A name alone was checked when it was added."""
        if not tie.author_identifier:
            return next(iter(self.named(article, tie.author_name)), None) if tie.author_name else None
        if (author := self._identified(article, tie.author_identifier)) is None:
            message = f"article {quoted(article.identifier)} has no author {quoted(tie.author_identifier)}."
            message += " Load a table that lists this author too."
            self._report_once((article.identifier, tie.author_identifier), Place(origin, tie.row), "author_id", message)
        return author

    def named(self, article: PlannedArticle, name: str) -> list[PlannedAuthor]:
        if article not in self._by_name:
            self._by_name[article] = defaultdict(list)
            for author in article.authors.values():
                self._by_name[article][name_key(author.name)].append(author)
        return self._by_name[article][name_key(name)]

    def add_by_name(self, article: PlannedArticle, name: str, place: Place) -> PlannedAuthor:
        return self._new_author(article, AuthorRecord(place, article.identifier, "", name, None, {}, layouts.CODINGS))

    def arrivals(self) -> Iterator[list[PlannedArticle]]:
        for start in range(0, len(self._arriving), RECORDS_AT_ONCE):
            chunk = self._arriving[start : start + RECORDS_AT_ONCE]
            yield [self._merged(each, None, []) for each in chunk]

    def _identify(self, batch: Batch, named: set[str]) -> list[Identity]:
        identities = Identities()
        # Two rows that a team numbers apart stay apart, whatever else they share.
        for identifier, record in batch.articles.items():
            found = identities.find(identifier, record.fields, but=named)
            if found or record.statement is not None:
                self._aliases[identifier] = identities.add(found or identifier, record.fields).identifier
        placed = identities.place(batch.records.index)
        for identifier in named - self._aliases.keys():
            fields = batch.articles[identifier].fields if identifier in batch.articles else {}
            self._aliases[identifier] = identities.find(identifier, fields) or identifier
        self.doubles = list(dict.fromkeys(identities.doubles))
        return list(dict.fromkeys([*placed, *self._place_pages(batch, identities)]))

    def _place_pages(self, batch: Batch, identities: Identities) -> list[Identity]:
        found = [identities.place_page(page) for page in batch.pages]
        strays = [page for page, identity in zip(batch.pages, found, strict=True) if identity is None]
        self.pages = len(found) - len(strays)
        if needed := [page for page in strays if not page.optional]:
            raise BadFiles(*map(_stray, needed[:MOST_PROBLEMS]))
        batch.skipped += map(_stray, strays[:MOST_PROBLEMS])
        if more := len(strays[MOST_PROBLEMS:]):
            batch.skipped.append(f"{counted(more, 'more page')} of no article in the study.")
        return list(filter(None, found))

    def _add_records(self, placed: list[Identity]) -> None:
        for start in range(0, len(placed), RECORDS_AT_ONCE):
            chunk = placed[start : start + RECORDS_AT_ONCE]
            stored = stored_articles({each.identifier for each in chunk}.difference(self.articles))
            for identity in chunk:
                held = self.articles.get(identity.identifier)
                article = self._merged(identity, held or stored.get(identity.identifier), self.same)
                self.kept_statements += [article.identifier] * article.kept_statement
                self.unheld["merged"] += max(0, len(set(identity.offsets) - self._page_offsets) - 1)
                self.investigators.add(article, identity.offsets)
                changed = article.changed or self._require or any(a.changed for a in article.authors.values())
                if held or (article.id and changed):
                    self.articles[article.identifier] = article
                    continue
                state = "unchanged" if article.id else "new"
                self.unheld.update({f"{state} articles": 1, f"{state} authors": len(article.authors)})
                if not article.id:
                    self._arriving.append(identity)
                    self.unheld[lack_of(article)] += 1

    def _merged(
        self, identity: Identity, article: PlannedArticle | None, same: list[tuple[str, str]]
    ) -> PlannedArticle:
        article = article or PlannedArticle(None, identity.identifier, "", {}, self._require)
        take_records(article, list(map(self._records.read, identity.offsets)), same)
        return article

    def _add_article(self, identifier: str, record: ArticleRecord) -> None:
        statement = record.statement if (record.statement or "").strip() else ""
        if self._aliases.get(identifier, identifier) not in self.articles and record.statement is not None:
            self.articles[identifier] = PlannedArticle(None, identifier, "", {})
        may_be_term = identifier not in self.articles and find_columns(list(record.fields), _TERM_NAME)
        if (article := self.article(identifier, record.place, _IF_TERMS if may_be_term else "")) is None:
            return
        if record.marked and article.statement and tidy(article.statement) in tidy(record.marked.text):
            statement = ""
        if statement and statement != article.statement and tidy(statement) != tidy(article.statement):
            if article.in_use and article.statement:
                message = f"article {quoted(identifier)} was coded with another statement, which cannot be replaced."
                self.problems.add(record.place, "statement", message)
            article.replace_statement(statement)
        article.changed |= _update(article.fields, record.fields)
        if identifier not in (article.identifier, *(others := article.fields.get(OTHER_IDS, "").splitlines())):
            article.fields[OTHER_IDS], article.changed = "\n".join([*others, identifier]), True

    def _pair_with_listed(self, records: list[AuthorRecord], is_list: bool) -> None:
        """Pair a table's authors with those whom the article lists under another spelling or no identifier."""
        unknown: dict[PlannedArticle, dict[tuple[str, str], AuthorRecord]] = defaultdict(dict)
        taken: set[PlannedAuthor] = set()
        for record in records:
            article = self.articles.get(self._aliases.get(record.article, record.article))
            if article and article.authors:
                found = (
                    [self._identified(article, record.identifier)]
                    if record.identifier
                    else self.named(article, record.name)
                )
                taken.update(filter(None, found))
                if not any(found):
                    unknown[article].setdefault((record.identifier, "" if record.identifier else record.name), record)
        for article, given in unknown.items():
            ours, theirs = (
                [author for author in article.authors.values() if not is_list or author not in taken],
                list(given.values()),
            )
            lines = [Line(a.name, a.position) for a in ours], [Line(a.name, a.position) for a in theirs]
            for their, our in (pair_lines if is_list else look_up)(*lines).items():
                author, record = ours[our], theirs[their]
                if not record.identifier:
                    self.named(article, record.name).append(author)
                elif author.gives_way_to(record.identifier):
                    self.same.append((record.identifier, author.identifier))
                    article.rename(author, record.identifier)

    def _add_author(self, record: AuthorRecord) -> None:
        if (article := self.article(record.article, record.place)) is None:
            return None
        about = f"article {quoted(article.identifier)}"
        author = self._identified(article, record.identifier)
        if not record.identifier:
            namesakes = self.named(article, record.name)
            if len(namesakes) > 1:
                message = f"{about} has {len(namesakes)} authors called {quoted(record.name)}. Give the author_id."
                return self.problems.add(record.place, "author_name", message)
            author = namesakes[0] if namesakes else None
            if not author and record.kind == layouts.CODINGS and _has_identified_byline(article):
                message = f"{about} has no author {quoted(record.name)}. Spell the name as its author list does."
                return self.problems.add(record.place, "author_name", message)
        is_new, author = author is None, author or self._new_author(article, record)
        if record.kind != layouts.CODINGS:
            record = _take_role(author, record, is_new)
        if record.kind == layouts.AUTHORS:
            moved = record.position not in (None, author.position)
            if author.listed_at and (moved or author not in self.named(article, record.name)):
                message = f"{about} lists this author at {author.listed_at} with another name or position."
                return self.problems.add(record.place, "author_id" if record.identifier else "author_name", message)
            renamed = record.identifier and not author.listed_at
            author.listed_at = record.place
            author.added = False
        else:
            renamed = False
        if record.name and record.name != author.name and (renamed or not author.name):
            # The earlier spelling still finds the author, since codings in this batch may use it.
            if author not in (namesakes := self.named(article, record.name)):
                namesakes.append(author)
            author.name, author.changed = record.name, True
        if record.position and record.position != author.position:
            author.position, author.changed = record.position, True
        author.changed |= _update(author.fields, record.fields)
        return None

    def _identified(self, article: PlannedArticle, identifier: str) -> PlannedAuthor | None:
        """Older files still name an author by the identifier that they had then."""
        if not identifier or identifier in article.authors:
            return article.authors.get(identifier)
        if article not in self._by_former:
            lines = article.authors.values()
            self._by_former[article] = {
                a.fields[key]: a for key in ("orcid", FORMER_ID) for a in lines if key in a.fields
            }
        return self._by_former[article].get(identifier)

    def _new_author(self, article: PlannedArticle, record: AuthorRecord) -> PlannedAuthor:
        if len(article.authors) >= limits.AUTHORS_PER_ARTICLE:
            message = f"article {quoted(article.identifier)} is past the limit of {len(article.authors):,} authors."
            self.problems.add(record.place, "article_id", message)
            self.problems.check()
        identifier = record.identifier or f"{LOCAL}{article.identifier}:{record.name}"
        author = article.authors.setdefault(identifier, PlannedAuthor(None, identifier, record.name, None, {}))
        if article in self._by_name:
            self._by_name[article][name_key(author.name)].append(author)
        return author

    def _report_once(self, key: tuple[str, ...], place: Place, column: str, message: str) -> None:
        if key not in self._missing:
            self._missing.add(key)
            self.problems.add(place, column, message)


def _stray(page: Page) -> str:
    said = " and ".join(f"{key.upper()} {value}" for key, value in page.keys.items())
    cause = (
        f"no article has this page's {said}" if said else "this page gives no DOI or PMID, and its name fits no article"
    )
    return f"{page.name}: {cause}. Load the article with it, or name the file after its article_id."


def _has_identified_byline(article: PlannedArticle) -> bool:
    return any(not (each.identifier.startswith(LOCAL) or each.investigator) for each in article.authors.values())


def _take_role(author: PlannedAuthor, record: AuthorRecord, is_new: bool) -> AuthorRecord:
    """The record without its yes or no for an investigator. Whoever is in the byline stays there."""
    if not record.fields and not author.investigator:
        return record
    column = next((name for name in record.fields if fold(name) == INVESTIGATOR), "")
    said = _YES_OR_NO.get(record.fields.get(column, "").strip().lower())
    was = author.investigator
    if record.position or said is False:
        author.investigator = False
    elif said and (is_new or author.added):
        author.investigator = True
    author.changed |= author.investigator != was
    if said is None or record.position:
        return record
    return record._replace(fields={name: value for name, value in record.fields.items() if name != column})


def _stage(record: AuthorRecord) -> tuple[bool, bool]:
    return not record.identifier, not record.identifier and record.kind == layouts.CODINGS


def name_key(name: str) -> str:
    return fold(name) or name


def lack_of(article: PlannedArticle) -> str:
    if not article.statement:
        return "no statement"
    return "funding only" if article.fields.get(SOURCE, "").endswith(FUNDING_ONLY) else ""


def _update(stored: Fields, given: Fields) -> bool:
    """Add the fields, under the stored spelling of a name that differs only in case. True if any changed."""
    if not given:
        return False
    spelt = {name.casefold(): name for name in stored}
    given = {spelt.get(name.casefold(), name): value for name, value in given.items()}
    changes = {name: value for name, value in given.items() if stored.get(name, "").split() != value.split()}
    stored |= changes
    return bool(changes)
