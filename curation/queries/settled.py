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

from curation.alignment import Tie, align
from curation.models import Article, Author, Code, Name, Settlement
from curation.queries.codings import Coded
from curation.queries.visible import visible_names

Ids = NDArray[np.int64]
Basis = Settlement.Basis
_WIDTH = len(Tie._fields)


class Settled(NamedTuple):
    """The fields of a `Settlement`."""

    article: int
    basis: str
    coders: list[int]
    left_out: int
    ties: list[int]
    spellings: list[list[int]]


def settlement_of(coded: Coded) -> Settled:
    sides = [coded.consensus] if coded.consensus else coded.originals
    given = [set(side.ties) for side in sides]
    rows = align(given if any(side != given[0] for side in given) else given[:1], coded.linked)
    agreed = True
    ties: list[int] = []
    spellings = []
    for row in rows:
        author, relationship, name, organisation_type = first = row.cells[0] or row.ties[0]
        if row.cells.count(first) < len(row.cells):
            agreed &= row.agreed
            if not row.found_by_all:
                continue
            types, names = row.organisation_types, dict.fromkeys(tie.name or 0 for tie in row.ties)
            relationship = 0 if row.relationships_differ else relationship
            organisation_type = types.pop() if len(types) == 1 else None
            if len(names) > 1:
                spellings.append([len(ties) // _WIDTH, *names])
        ties += (author or 0, relationship, name or 0, organisation_type or 0)
    if len(sides) == 1:
        basis = Basis.CONSENSUS if coded.consensus else Basis.ONLY_CODING
    else:
        basis = Basis.AGREED if agreed else Basis.DISPUTED
    left_out = len(rows) - len(ties) // _WIDTH
    if coded.consensus and len(coded.sides) > 1:
        left_out = sum(row.cells[0] is None for row in align([side.ties for side in coded.sides], coded.linked))
    return Settled(coded.article, basis.value, [side.coder for side in sides], left_out, ties, spellings)


@dataclass(frozen=True)
class SettledColumns:
    """Ids, a tie at each position, in order of article. 0 is the study, a disputed type, or an unnamed organisation."""

    article: Ids
    author: Ids
    relationship: Ids
    name: Ids
    organisation_type: Ids


def _settlements(article_ids: Collection[int] | None) -> QuerySet[Settlement]:
    everything = Settlement.objects.order_by("article_id")
    return everything if article_ids is None else everything.filter(article_id__among=article_ids)


def settled_columns(article_ids: Collection[int] | None = None) -> SettledColumns:
    # As text, since one call parses the lot several times as fast as a call for each row.
    texts = (Cast(field, TextField()) for field in ("ties", "spellings"))
    rows = list(_settlements(article_ids).values_list("article_id", *texts))
    ties, spellings = (json.loads(f"[{','.join(row[column] for row in rows)}]") for column in (1, 2))
    counts = np.array([len(each) // _WIDTH for each in ties], np.int64)
    author, relationship, name, organisation_type = np.fromiter(chain(*ties), np.int64).reshape(-1, _WIDTH).T.copy()

    rivals = visible_names().filter(id__among={n for each in spellings for _, *names in each for n in names})
    standing = {pk: (uses, verbatim) for pk, uses, verbatim in rivals.values_list("id", "uses", "verbatim")}
    for start, each in zip((counts.cumsum() - counts).tolist(), spellings, strict=True):
        for position, *names in each:
            name[start + position] = max(names, key=lambda pk: standing.get(pk, ()))
    article = np.array([row[0] for row in rows], np.int64).repeat(counts)
    return SettledColumns(article, author, relationship, name, organisation_type)


class SettledTie(NamedTuple):
    """Ids, but for `basis`, which is a `Settlement.Basis`."""

    article: int
    author: int | None
    # None where the coders found the tie but gave it different types.
    relationship: int | None
    name: int | None
    organisation_type: int | None
    basis: str
    coders: tuple[int, ...]


def settled_ties(article_ids: Collection[int] | None = None) -> Iterator[SettledTie]:
    found = settled_columns(article_ids)
    sources = _settlements(article_ids).values_list("article_id", "basis", "coders")
    source = {article: (basis, tuple(coders)) for article, basis, coders in sources}
    columns = (found.article, found.author, found.relationship, found.name, found.organisation_type)
    for article, author, relationship, name, type_ in zip(*(column.tolist() for column in columns), strict=True):
        yield SettledTie(article, author or None, relationship or None, name or None, type_ or None, *source[article])


class SettledRelation(NamedTuple):
    author: Author | None
    relationship: Code | None
    name: Name | None


def settled_relations(article: Article) -> list[SettledRelation]:
    """One article's settled ties, ready to show."""
    ties = list(settled_ties([article.pk]))
    given = visible_names().filter(id__among={tie.name for tie in ties if tie.name})
    names, authors, codes = given.select_related("cluster").in_bulk(), article.authors.in_bulk(), Code.objects.in_bulk()
    relations = [
        SettledRelation(authors.get(tie.author or 0), codes.get(tie.relationship or 0), names.get(tie.name or 0))
        for tie in ties
    ]
    return sorted(relations, key=lambda relation: [str(part or "") for part in relation])
