"""What analyses and exports use: the consensus, else the only coding, else the ties that every coder found."""

import json
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from numpy.typing import NDArray

from curation.models import Article, Author, Code, Name, Settlement
from curation.models.questions import Answers
from curation.queries.visible import visible_names
from curation.settling import WIDTH

Ids = NDArray[np.int64]


@dataclass(frozen=True)
class SettledColumns:
    """Ids, a tie at each position, in order of article. 0 is the study, no single type, or an unnamed organisation.

    A tie has no single type where the coders gave different ones, or said "one or more of these types".
    """

    article: Ids
    author: Ids
    relationship: Ids
    name: Ids
    organisation_type: Ids
    # By position, only for the ties that have any. One on which the coders differ is `questions.DISPUTED`.
    answers: dict[int, Answers]
    # By position, for "one or more of these types": those types, with 0 for one that is disputed.
    possible_types: dict[int, list[int]]


def _settlements(article_ids: Collection[int] | None) -> QuerySet[Settlement]:
    everything = Settlement.objects.order_by("article_id")
    return everything if article_ids is None else everything.filter(article_id__among=article_ids)


def settled_columns(article_ids: Collection[int] | None = None, either: bool = False) -> SettledColumns:
    """With `either`, a disputed article has all that any coder gave, which is the upper bound.

    A tie that they describe differently (in type or answers) then comes once for each description.
    """
    # As text, since one call parses the lot several times as fast as a call for each row.
    texts = [Cast(field, TextField()) for field in ("ties", "spellings", "tie_answers", *["either"] * either)]
    rows = list(_settlements(article_ids).values_list("article_id", *texts))
    parts = (row[4] if either and row[4] else f"[{row[1]},{row[2]},{row[3]}]" for row in rows)
    ties, spellings, answered = zip(*json.loads(f"[{','.join(parts)}]"), strict=True) if rows else ((), (), ())
    counts = np.array([len(each) // WIDTH for each in ties], np.int64)
    author, relationship, name, organisation_type = np.fromiter(chain(*ties), np.int64).reshape(-1, WIDTH).T.copy()

    rivals = visible_names().filter(id__among={n for each in spellings for _, *names in each for n in names})
    standing = {pk: (uses, verbatim) for pk, uses, verbatim in rivals.values_list("id", "uses", "verbatim")}
    answers, possible_types = {}, {}
    for start, spelt, given in zip((counts.cumsum() - counts).tolist(), spellings, answered, strict=True):
        for position, *names in spelt:
            name[start + position] = max(names, key=lambda pk: standing.get(pk, ()))
        for position, own, types in given:
            answers[start + position] = own
            if types:
                possible_types[start + position] = types
    article = np.array([row[0] for row in rows], np.int64).repeat(counts)
    return SettledColumns(article, author, relationship, name, organisation_type, answers, possible_types)


class SettledAnswers(dict[int, dict[str, str]]):
    """{article id: {question's key: answer}} for closed articles, with {} where nothing is recorded.

    Where the coders differ the key is missing, and `disputed[article id][key]` holds each coder's answer ("" for none).
    """

    disputed: dict[int, dict[str, list[str]]]


def settled_answers(article_ids: Collection[int] | None = None) -> SettledAnswers:
    texts = (Cast(field, TextField()) for field in ("answers", "disputed_answers"))
    rows = list(_settlements(article_ids).values_list("article_id", *texts))
    found = SettledAnswers(zip((row[0] for row in rows), json.loads(f"[{','.join(r[1] for r in rows)}]"), strict=True))
    found.disputed = {article: json.loads(differing) for article, _, differing in rows if differing != "{}"}
    return found


def settled_versions(article_ids: Collection[int] | None = None) -> dict[int, int]:
    """The oldest codebook version that each closed article rests on. Its coders lacked what has a later `added_in`.

    That makes nothing unknown for the statuses, the exclusion and "one or more types": those are just not recorded.
    """
    return dict(_settlements(article_ids).values_list("article_id", "codebook_version"))


class SettledTie(NamedTuple):
    """Ids, but for `basis`, which is a `Settlement.Basis`."""

    article: int
    author: int | None
    # None where the coders found the tie but gave it different types, or said that one or more of several hold.
    relationship: int | None
    name: int | None
    organisation_type: int | None
    basis: str
    coders: tuple[int, ...]
    answers: Answers
    possible_types: list[int]


def settled_ties(article_ids: Collection[int] | None = None) -> Iterator[SettledTie]:
    found = settled_columns(article_ids)
    sources = _settlements(article_ids).values_list("article_id", "basis", "coders")
    source = {article: (basis, tuple(coders)) for article, basis, coders in sources}
    columns = (found.article, found.author, found.relationship, found.name, found.organisation_type)
    for position, (article, *ids) in enumerate(zip(*(column.tolist() for column in columns), strict=True)):
        author, relationship, name, type_ = ids
        more = found.answers.get(position, {}), found.possible_types.get(position, [])
        yield SettledTie(
            article, author or None, relationship or None, name or None, type_ or None, *source[article], *more
        )


class SettledRelation(NamedTuple):
    author: Author | None
    relationship: Code | None
    name: Name | None
    answers: Answers
    possible_types: list[Code]


def settled_relations(article: Article) -> list[SettledRelation]:
    """One article's settled ties, ready to show."""
    ties = list(settled_ties([article.pk]))
    given = visible_names().filter(id__among={tie.name for tie in ties if tie.name})
    names, authors, codes = given.select_related("cluster").in_bulk(), article.authors.in_bulk(), Code.objects.in_bulk()
    relations = [
        SettledRelation(
            authors.get(tie.author or 0),
            codes.get(tie.relationship or 0),
            names.get(tie.name or 0),
            tie.answers,
            [codes[each] for each in tie.possible_types if each],
        )
        for tie in ties
    ]
    return sorted(relations, key=lambda relation: [str(part or "") for part in relation[:3]])
