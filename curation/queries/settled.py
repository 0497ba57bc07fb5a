"""What analyses and exports use: the consensus, else the only coding, else the ties that every coder found."""

from collections.abc import Collection, Iterator, Mapping
from typing import NamedTuple

from curation.alignment import align
from curation.models import Article, Author, Code, Name, Study
from curation.queries.codings import Coded, closed_article_ids, coded_articles
from curation.queries.visible import visible_names


class SettledTie(NamedTuple):
    """Ids, but for `basis`: "consensus", "only coding", "agreed", or "disputed article" for a tie found by all."""

    article: int
    author: int | None
    # None where the coders found the tie but gave it different types.
    relationship: int | None
    name: int | None
    organisation_type: int | None
    basis: str
    coders: tuple[int, ...]


def settled_ties(article_ids: Collection[int] | None = None) -> Iterator[SettledTie]:
    standing = {name: tuple(rest) for name, *rest in visible_names().values_list("id", "uses", "verbatim")}
    wanted = closed_article_ids() if article_ids is None else article_ids
    for coded in coded_articles(wanted, Study.get().grouping_id):
        yield from ties_of(coded, standing)


def ties_of(coded: Coded, standing: Mapping[int, tuple[int, ...]]) -> Iterator[SettledTie]:
    sides = [coded.consensus] if coded.consensus else coded.originals
    coders = tuple(side.coder for side in sides)
    rows = align([side.ties for side in sides], coded.linked)
    if len(sides) == 1:
        basis = "consensus" if coded.consensus else "only coding"
    else:
        basis = "agreed" if all(row.agreed for row in rows) else "disputed article"
    for row in rows:
        if row.found_by_all:
            tie = max(row.ties, key=lambda tie: standing.get(tie.name or 0, ()))
            types = row.organisation_types
            relationship = None if row.relationships_differ else tie.relationship
            organisation_type = types.pop() if len(types) == 1 else None
            yield SettledTie(coded.article, tie.author, relationship, tie.name, organisation_type, basis, coders)


class SettledRelation(NamedTuple):
    author: Author | None
    relationship: Code | None
    name: Name | None


def settled_relations(article: Article) -> list[SettledRelation]:
    """One article's settled ties, ready to show."""
    coded = list(coded_articles([article.pk], Study.get().grouping_id))
    given = {tie.name for each in coded for side in [*each.originals, *each.sides] for tie in side.ties if tie.name}
    names = {name.pk: name for name in visible_names().filter(id__among=given).select_related("cluster")}
    authors, codes = article.authors.in_bulk(), Code.objects.in_bulk()
    relations = [
        SettledRelation(authors.get(tie.author or 0), codes.get(tie.relationship or 0), names.get(tie.name or 0))
        for each in coded
        for tie in ties_of(each, {name.pk: name.standing for name in names.values()})
    ]
    return sorted(relations, key=lambda relation: [str(part or "") for part in relation])
