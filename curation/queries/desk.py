"""What the Code screen is given of one article."""

from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from functools import lru_cache
from typing import Any

from django.db.models import Q, QuerySet

from curation.actions.entries import Entry
from curation.models import Article, Author, Batch, Code, Coding, Name, Question, Relation, User
from curation.models.articles import INVESTIGATOR
from curation.models.questions import DECLARED_NONE, FUNDING_STATUS, INTERESTS_STATUS, NOT_STATED
from curation.prepared import prepared
from curation.queries.assignment import likely_next
from curation.queries.codebook import surviving_ids
from curation.queries.practice import Exercise
from curation.queries.questions import OUTSIDE_HEADING
from curation.queries.search import matching_names
from curation.queries.suggestions import suggestions_for
from curation.queries.visible import own_codings
from linking.text.acronyms import without_acronyms
from linking.text.authors import AuthorList, Mention
from linking.text.elsewhere import only_points_elsewhere
from linking.text.unfunded import says_unfunded

NAMES_OFFERED = 6
WITHDRAWN = "withdrawn"
# The one in hand, the next, and one more in case someone else takes that.
READ_AHEAD = 3
_CODE = ("id", "kind", "label", "definition", "examples", "aliases", "about_study", "retired")


def describe(article: Article) -> dict[str, Any]:
    """The statement, its authors and where it names them, and the codebook."""
    surviving, codes = surviving_ids(), prepared(lambda: Code.objects.values(*_CODE))
    return {
        "article": article.pk,
        "statement": article.statement,
        **_authors_in(article),
        "codes": [code | {"survivor": surviving[code["id"]]} for code in codes],
        "questions": prepared(lambda: Question.objects.values()),
        "without_relations": _statuses_without_relations(article),
        "outside_heading": OUTSIDE_HEADING,
    }


def _listed_authors(article: Article) -> "QuerySet[Author, Any]":
    # An author whom a coder added is part of that coder's blind work until the article closes.
    listed = Author.at_desk.filter(Q(added=False) | Q(desk_only=False) | Q(investigator=True), article=article)
    line = ("id", "name", "identifier", "investigator", "added", "desk_only")
    return listed.order_by("investigator", "position", "id").values_list(*line)


def _authors_in(article: Article) -> dict[str, Any]:
    rows = prepared(_listed_authors, article)
    # A withdrawn investigator is not offered, but a draft or an earlier coding may still name them.
    roles = ["" if not row[3] else WITHDRAWN if row[4] and row[5] else INVESTIGATOR for row in rows]
    namesakes = Counter(row[1] for row, role in zip(rows, roles, strict=True) if role != WITHDRAWN)
    authors = [(pk, name or identifier, identifier if namesakes[name] > 1 else "") for pk, name, identifier, *_ in rows]
    names = tuple("" if role == WITHDRAWN else author[1] for author, role in zip(authors, roles, strict=True))
    keys, mentions = _find_authors(article.statement, names, roles.count(""))
    return {
        "authors": [(*author, *found_by, role) for author, found_by, role in zip(authors, keys, roles, strict=True)],
        "mentions": [(start, end, [authors[i][0] for i in fit]) for start, end, fit in mentions],
    }


def _statuses_without_relations(article: Article) -> dict[str, str]:
    """Where each status starts. Blank: the coder must say. Silence on funding is not a declaration of none."""
    interests = DECLARED_NONE if article.statement and not article.funding_only else NOT_STATED
    return {
        INTERESTS_STATUS: "" if only_points_elsewhere(article.statement) else interests,
        FUNDING_STATUS: DECLARED_NONE if says_unfunded(article.statement) else NOT_STATED,
    }


@lru_cache(maxsize=64)
def _find_authors(
    statement: str, names: tuple[str, ...], byline: int
) -> tuple[list[tuple[str, list[str]]], list[Mention]]:
    """The names after the first `byline` are investigators'. Among hundreds of those, any initials would fit one."""
    finder = AuthorList(names[:byline])
    keys, mentions = finder.search_keys(), without_acronyms(statement, finder.mentions(statement))
    if names[byline:]:
        finder, taken = AuthorList(names[byline:]), {place for each in mentions for place in range(*each[:2])}
        keys += finder.search_keys()
        for each in finder.mentions(statement):
            if not statement[each.start : each.end].isupper() and taken.isdisjoint(range(*each[:2])):
                mentions.append(each._replace(authors=tuple(byline + index for index in each.authors)))
    return keys, sorted(mentions)


def read_ahead(user: User) -> None:
    """While a person codes, read the statements that they may get next. Those results are cached by their input."""
    for article in prepared(lambda ids: Article.at_desk.filter(id__among=ids), likely_next(user, READ_AHEAD)):
        _authors_in(article)
        if article.batch and article.batch.suggestions != Batch.Suggestions.NOBODY:
            suggestions_for(article)


def count_submitted_since(user: User, start: datetime) -> int:
    return len(
        prepared(
            lambda coder, start: own_codings(coder).filter(created_at__gte=start).exclude(key="").values_list("id"),
            user,
            start,
        )
    )


def suggested_entries(article: Article) -> list[Entry]:
    return [Entry(s.author_id, s.relationship_id, s.organisation, span=s.span) for s in suggestions_for(article)]


def entries_of(coding: Coding) -> list[Entry]:
    """The relations of a coding that came through `queries.visible`."""
    rows = Relation.objects.filter(coding=coding).order_by("id")
    columns = ("author", "relationship", "typed", "organisation_type", "span_start", "span_end", "answers")
    entries = (
        Entry._make((*row[:4], None if row[4] is None else row[4:6], "", row[6])) for row in rows.values_list(*columns)
    )
    return _by_name_if_hidden(coding.article_id, entries)


def consensus_entries(article: Article, exercise: Exercise, own: Coding) -> list[Entry]:
    """Where a curator starts from: the consensus so far, else their own coding."""
    if exercise.set_by_curator or exercise.consensus is None:
        return entries_of(exercise.set_by_curator or own)
    names = dict(Name.objects.filter(id__among={tie.name or 0 for tie in exercise.consensus}).values_list("id", "text"))
    entries = (
        Entry(
            *tie[:2],
            names.get(tie.name or 0, ""),
            tie.organisation_type,
            answers=exercise.consensus_details.get(tie, {}),
        )
        for tie in exercise.consensus
    )
    return _by_name_if_hidden(article.pk, entries)


def _by_name_if_hidden(article_id: int, entries: Iterable[Entry]) -> list[Entry]:
    added = Author.at_desk.filter(article_id=article_id, added=True, desk_only=True, investigator=False)
    hidden = dict(added.values_list("id", "name"))
    return [e._replace(author=None, new_author=hidden[e.author]) if e.author in hidden else e for e in entries]


def settled_names(typed: str) -> list[str]:
    """The organisations of the most used names that match. The names themselves would offer other coders' slips."""
    found = matching_names(typed).filter(cluster__isnull=False).values_list("cluster__canonical_name", flat=True)
    return list(dict.fromkeys(found[: 10 * NAMES_OFFERED]))[:NAMES_OFFERED] if typed else []
