"""What a batch would change in its articles' author lists."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from itertools import groupby

from curation.actions.load_bylines import Line, look_up, pair_lines
from curation.actions.load_planned import FORMER_ID, PlannedArticle, PlannedAuthor, update_fields
from curation.formats import layouts, limits
from curation.formats.batch import AuthorRecord, Tie
from curation.formats.headers import fold
from curation.formats.problems import Place, Problems, quoted
from curation.models.articles import INVESTIGATOR, LOCAL

_YES_OR_NO = dict.fromkeys(("yes", "y", "true", "1", "1.0"), True) | dict.fromkeys(
    ("no", "n", "false", "0", "0.0"), False
)


class AuthorLists:
    """`planned` finds an article by any of its identifiers. `required` does too, and reports one that is missing."""

    def __init__(
        self,
        problems: Problems,
        planned: Callable[[str], PlannedArticle | None],
        required: Callable[[str, Place], PlannedArticle | None],
    ) -> None:
        self.problems, self._planned, self._required = problems, planned, required
        # Pairs of identifiers that turn out to be one author's, the better first.
        self.same: list[tuple[str, str]] = []
        self._by_name: dict[PlannedArticle, dict[str, list[PlannedAuthor]]] = {}
        self._by_former: dict[PlannedArticle, dict[str, PlannedAuthor]] = {}
        self._missing: set[tuple[str, ...]] = set()

    def add(self, records: Iterable[AuthorRecord]) -> None:
        # Those with identifiers first, so that a name alone finds its author wherever that one is listed.
        for stage, authors in groupby(sorted(records, key=_stage), key=_stage):
            self._pair_with_listed(listed := list(authors), is_list=stage != (True, True))
            self._by_former.clear()
            for author in listed:
                self._add_author(author)
        self._by_former.clear()

    def subject(self, article: PlannedArticle, tie: Tie, origin: str) -> PlannedAuthor | None:
        """The tie's subject, or None for the study itself. A name alone was checked when it was added."""
        if not tie.author_identifier:
            return next(iter(self.named(article, tie.author_name)), None) if tie.author_name else None
        if (author := self._identified(article, tie.author_identifier)) is None:
            message = f"article {quoted(article.identifier)} has no author {quoted(tie.author_identifier)}."
            message += " Load a table that lists this author too."
            if (key := (article.identifier, tie.author_identifier)) not in self._missing:
                self._missing.add(key)
                self.problems.add(Place(origin, tie.row), "author_id", message)
        return author

    def named(self, article: PlannedArticle, name: str) -> list[PlannedAuthor]:
        if article not in self._by_name:
            self._by_name[article] = defaultdict(list)
            for author in article.authors.values():
                self._by_name[article][name_key(author.name)].append(author)
        return self._by_name[article][name_key(name)]

    def add_by_name(self, article: PlannedArticle, name: str, place: Place) -> PlannedAuthor:
        return self._new_author(article, AuthorRecord(place, article.identifier, "", name, None, {}, layouts.CODINGS))

    def _pair_with_listed(self, records: list[AuthorRecord], is_list: bool) -> None:
        """Pair a table's authors with those whom the article lists under another spelling or no identifier."""
        unknown: dict[PlannedArticle, dict[tuple[str, str], AuthorRecord]] = defaultdict(dict)
        taken: set[PlannedAuthor] = set()
        for record in records:
            article = self._planned(record.article)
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
        if (article := self._required(record.article, record.place)) is None:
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
        author.changed |= update_fields(author.fields, record.fields)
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
