"""Create names, and derive their uses and coded types from the visible relations."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import Any

from anyascii import anyascii

from curation.actions.writing import insert_rows, study_transaction, update_rows
from curation.models import Article, Code, Name
from curation.prepared import prepared
from curation.queries.codebook import surviving_ids
from curation.queries.codings import Coded
from curation.queries.visible import visible_relations
from linking.names.placeholders import is_placeholder
from linking.text.sentences import spells

NAMES_AT_ONCE = 900
_DERIVED = ("uses", "verbatim", "coded_type", "first_article", "type_votes")


@dataclass(slots=True)
class Tally:
    uses: int = 0
    articles: set[int] = field(default_factory=set)
    votes: Counter[str] = field(default_factory=Counter)


def fold(text: str) -> str:
    """The form in which names are searched: no accents, no case."""
    return anyascii(text).lower()


def name_ids(texts: Iterable[str]) -> dict[str, int]:
    """The id of each tidied text. A new name stays out of sight until a visible relation uses it."""
    ordered = sorted(set(texts) - {""})
    ids: dict[str, int] = {}
    for start in range(0, len(ordered), NAMES_AT_ONCE):
        digests = {t: blake2b(t.encode(), digest_size=16).hexdigest() for t in ordered[start : start + NAMES_AT_ONCE]}
        ids.update(_stored_ids(digests.values()))
        if new := [
            (text, digest, fold(text), is_placeholder(text)) for text, digest in digests.items() if text not in ids
        ]:
            with study_transaction():
                ids.update(_stored_ids(digests.values()))
                fields = ["text", "digest", "folded", "looks_like_placeholder"]
                insert_rows(Name, fields, [row for row in new if row[0] not in ids])
                ids.update(_stored_ids(digests.values()))
    return ids


def _stored_ids(digests: Iterable[str]) -> list[tuple[str, int]]:
    return prepared(lambda digests: Name.objects.filter(digest__among=digests).values_list("text", "id"), digests)


def recount(names: Collection[int]) -> set[int]:
    """Bring these names' uses and coded types up to date, and return those that changed."""
    columns = ("coding__article_id", "author_id", "relationship_id", "name_id", "organisation_type_id")
    relations = visible_relations()
    # For most of the names, reading the table in its order is several times as fast as jumping about in it.
    if len(names) <= NAMES_AT_ONCE or 2 * len(names) < Name.objects.count():
        relations = relations.filter(name_id__among=names)
    tallies = _tally(relations.values_list(*columns))
    return _store({name: tallies[name] for name in names})


def shift_counts(before: Mapping[int, Tally], after: Mapping[int, Tally]) -> set[int]:
    """The same for the names of some articles, given their tally before and after a change. It reads no other."""
    stored = prepared(
        lambda ids: Name.objects.filter(id__among=ids).values_list("id", "uses", "first_article", "type_votes"),
        {*before, *after},
    )
    totals, afresh = {}, set()
    for name, uses, first, votes in stored:
        old, new = before.get(name, Tally()), after.get(name, Tally())
        if first in old.articles - new.articles:
            afresh.add(name)
        else:
            among = new.articles | ({first} if first else set())
            totals[name] = Tally(uses - old.uses + new.uses, among, Counter(votes) - old.votes + new.votes)
    return _store(totals) | (recount(afresh) if afresh else set())


def tally_articles(articles: Iterable[Coded]) -> defaultdict[int, Tally]:
    sides = ((coded.article, side) for coded in articles for side in (*coded.originals, coded.consensus) if side)
    return _tally((article, *tie) for article, side in sides for tie in side.ties)


def _tally(relations: Iterable[tuple[Any, ...]]) -> defaultdict[int, Tally]:
    """Each name's part in these relations, each an article's id followed by a tie."""
    codes = prepared(lambda: Code.objects.values_list("id", "key", "parent_id"))
    keys, surviving = {pk: key for pk, key, _ in codes}, surviving_ids()
    family = {pk: keys[surviving[parent or pk]] for pk, _, parent in codes}
    # A set, so that a consensus which repeats a coder changes no count.
    rows = {
        (name, article, author, surviving[relationship], surviving.get(organisation_type))
        for article, author, relationship, name, organisation_type in relations
        if name
    }
    tallies: defaultdict[int, Tally] = defaultdict(Tally)
    for name, article, _, _ in {row[:4] for row in rows}:
        tallies[name].uses += 1
        tallies[name].articles.add(article)
    for name, _, _, _, organisation_type in rows:
        if organisation_type:
            tallies[name].votes[family[organisation_type]] += 1
    return tallies


def _store(tallies: Mapping[int, Tally]) -> set[int]:
    firsts = {name: min(each.articles, default=None) for name, each in tallies.items()}
    articles = set(filter(None, firsts.values()))
    statements: dict[int | None, str] = dict(
        prepared(lambda ids: Article.objects.filter(id__among=ids).values_list("id", "statement"), articles)
    )
    rows = prepared(lambda ids: Name.objects.filter(id__among=ids).values_list("id", "text", *_DERIVED), tallies)
    changed = {}
    for name, text, *stored in rows:
        each, first = tallies[name], firsts[name]
        counted = [each.uses, spells(statements.get(first, ""), text), leading(each.votes), first, dict(each.votes)]
        if counted != stored:
            changed[name] = (*counted, name)
    update_rows(Name, _DERIVED, changed.values())
    return set(changed)


def leading(votes: Counter[str]) -> str:
    """The type with most votes. A draw decides nothing."""
    top = votes.most_common(2)
    return top[0][0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else ""
