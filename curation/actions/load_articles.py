"""What a batch would change in the study's articles."""

from collections import Counter
from collections.abc import Iterator

from curation.actions.load_authors import AuthorLists
from curation.actions.load_identity import OTHER_IDS, Identities, Identity
from curation.actions.load_investigators import InvestigatorsPlan
from curation.actions.load_planned import PlannedArticle, stored_articles, update_fields
from curation.actions.load_records import take_records
from curation.formats import layouts
from curation.formats.articles.pages import Page
from curation.formats.batch import ArticleRecord, Batch
from curation.formats.headers import find_columns
from curation.formats.problems import MOST_PROBLEMS, BadFiles, Place, Problems, counted, quoted
from curation.models.articles import FUNDING_ONLY, SOURCE
from linking.names.normalise import tidy

RECORDS_AT_ONCE = 500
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
        self.kept_statements: list[str] = []
        self.authors = AuthorLists(problems, self._planned, self.article)
        self._missing: set[str] = set()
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
            if article := self._planned(identifier):
                self.investigators.add(article)
        self.authors.add(batch.authors)

    @property
    def identifiers(self) -> set[str]:
        return {*self.articles, *(each.identifier for each in self._arriving)}

    def article(self, identifier: str, place: Place, advice: str = "") -> PlannedArticle | None:
        if (article := self._planned(identifier)) is None and identifier not in self._missing:
            self._missing.add(identifier)
            message = f"there is no article {quoted(identifier)}. Load a table that has its statement too."
            self.problems.add(place, "article_id", message + advice)
        return article

    def arrivals(self) -> Iterator[list[PlannedArticle]]:
        for start in range(0, len(self._arriving), RECORDS_AT_ONCE):
            chunk = self._arriving[start : start + RECORDS_AT_ONCE]
            yield [self._merged(each, None, []) for each in chunk]

    def _planned(self, identifier: str) -> PlannedArticle | None:
        return self.articles.get(self._aliases.get(identifier, identifier))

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
                article = self._merged(identity, held or stored.get(identity.identifier), self.authors.same)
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
        article.changed |= update_fields(article.fields, record.fields)
        if identifier not in (article.identifier, *(others := article.fields.get(OTHER_IDS, "").splitlines())):
            article.fields[OTHER_IDS], article.changed = "\n".join([*others, identifier]), True


def _stray(page: Page) -> str:
    said = " and ".join(f"{key.upper()} {value}" for key, value in page.keys.items())
    cause = (
        f"no article has this page's {said}" if said else "this page gives no DOI or PMID, and its name fits no article"
    )
    return f"{page.name}: {cause}. Load the article with it, or name the file after its article_id."


def lack_of(article: PlannedArticle) -> str:
    if not article.statement:
        return "no statement"
    return "funding only" if article.fields.get(SOURCE, "").endswith(FUNDING_ONLY) else ""
