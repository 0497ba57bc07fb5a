"""Codings that were marked in a text name authors as the text does ("Dr Ash", "JA"), and count spans in that text."""

import re
from collections.abc import Iterator

from curation.actions.load_articles import Roster
from curation.actions.load_planned import PlannedArticle, PlannedAuthor
from curation.formats.batch import Batch, CodingRecord, Marked, Tie
from curation.formats.headers import fold
from curation.formats.problems import Place, Problems, quoted
from curation.formats.spans import locate
from curation.models.articles import LOCAL
from linking.text.author_names import TITLES
from linking.text.authors import AuthorList

_EVERYONE = {"allauthors", "alltheauthors", "theauthors", "bothauthors", "eachauthor", "authors", "theauthor", "we"}
_TITLE = re.compile(rf"^(?:{'|'.join(TITLES)})\.? +", re.IGNORECASE)


class MarkedTies:
    def __init__(self, batch: Batch, roster: Roster, problems: Problems) -> None:
        self._roster, self._problems = roster, problems
        self._found: dict[tuple[PlannedArticle, str], list[PlannedAuthor]] = {}
        self._lists: dict[PlannedArticle, AuthorList] = {}
        self._bylines: set[PlannedArticle] = set()
        for identifier, record in batch.articles.items():
            if record.marked and (article := roster.article(identifier, record.place)):
                self._take_byline(article, record.marked, record.place)

    def ties(self, article: PlannedArticle, record: CodingRecord, marked: Marked) -> Iterator[Tie]:
        """As a sheet would give them: by the author's identifier, and with a span in the article's own statement."""
        self._take_byline(article, marked, record.place)
        shift = max(0, marked.text.find(article.statement))
        for tie in record.ties:
            if tie.span and marked.text != article.statement:
                tie = tie._replace(span=locate(article.statement, tie.organisation, max(0, tie.span[0] - shift)))
            if not tie.author_name:
                yield tie
                continue
            if (key := (article, tie.author_name)) not in self._found:
                self._found[key] = self._authors(article, tie.author_name, record.place)
            yield from (tie._replace(author_identifier=author.identifier) for author in self._found[key])

    def _take_byline(self, article: PlannedArticle, marked: Marked, place: Place) -> None:
        if marked.authors:
            self._bylines.add(article)
            for name in () if _byline(article) else marked.authors:
                self._roster.authors.add_by_name(article, name, place)

    def _authors(self, article: PlannedArticle, written: str, place: Place) -> list[PlannedAuthor]:
        name, listed = _TITLE.sub("", written), _byline(article)
        # Authors who were only ever marked are no list: the next name may be another person, however alike.
        complete = article in self._bylines or any(
            author.listed_at or author.position or not author.identifier.startswith(LOCAL) for author in listed
        )
        if complete and fold(written) in _EVERYONE:
            return listed
        found = self._roster.authors.named(article, written) or self._roster.authors.named(article, name)
        if not found and complete:
            if article not in self._lists:
                self._lists[article] = AuthorList([author.name for author in listed])
            mentions = self._lists[article].mentions(written)
            if mentions and all(len(mention.authors) == 1 for mention in mentions):
                return [listed[mention.authors[0]] for mention in mentions]
            found = [listed[index] for mention in mentions for index in mention.authors]
        if len(found) == 1:
            return found
        if not found and not complete:
            return [self._roster.authors.add_by_name(article, name, place)]
        about = f"{quoted(written)} in article {quoted(article.identifier)}"
        if found:
            message = f"{about} could be {' or '.join(quoted(author.name) for author in found[:3])}."
        else:
            message = f"{about} is none of its authors."
        self._problems.add(place, "", f"{message} Correct the span, or the author list.")
        return []


def _byline(article: PlannedArticle) -> list[PlannedAuthor]:
    """An investigator is found only by their whole name."""
    return [author for author in article.authors.values() if not author.investigator]
