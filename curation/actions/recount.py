"""Create names, and derive their uses and coded types from the visible relations."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from hashlib import blake2b

from anyascii import anyascii

from curation.actions.writing import insert_rows, study_transaction, update_rows
from curation.models import Article, Code, Name
from curation.queries.visible import visible_relations
from linking.names.placeholders import is_placeholder
from linking.text.sentences import spells

NAMES_AT_ONCE = 900


def fold(text: str) -> str:
    """The form in which names are searched: no accents, no case."""
    return anyascii(text).lower()


def name_ids(texts: Iterable[str]) -> dict[str, int]:
    """The id of each tidied text. A new name stays out of sight until a visible relation uses it."""
    ordered = sorted(set(texts) - {""})
    ids: dict[str, int] = {}
    for start in range(0, len(ordered), NAMES_AT_ONCE):
        digests = {t: blake2b(t.encode(), digest_size=16).hexdigest() for t in ordered[start : start + NAMES_AT_ONCE]}
        stored = Name.objects.filter(digest__in=digests.values()).values_list("text", "id")
        ids.update(stored.all())
        if new := [
            (text, digest, fold(text), is_placeholder(text)) for text, digest in digests.items() if text not in ids
        ]:
            with study_transaction():
                ids.update(stored.all())
                fields = ["text", "digest", "folded", "looks_like_placeholder"]
                insert_rows(Name, fields, [row for row in new if row[0] not in ids])
                ids.update(stored.all())
    return ids


def recount(names: Collection[int]) -> set[int]:
    """Bring these names' uses and coded types up to date, and return those that changed."""
    families = Code.objects.filter(kind=Code.Kind.ORGANISATION).values_list("id", "key", "parent__key")
    family = {code: parent or key for code, key, parent in families}
    ties = defaultdict(set)
    votes: dict[int, Counter[str]] = defaultdict(Counter)
    relations = visible_relations().filter(name_id__among=names)
    columns = ("name_id", "coding__article_id", "author_id", "relationship_id", "organisation_type_id")
    # A set, so that a consensus which repeats a coder changes no count.
    for name, article, author, relationship, organisation_type in set(relations.values_list(*columns)):
        ties[name].add((article, author, relationship))
        if organisation_type:
            votes[name][family[organisation_type]] += 1
    first_article = {name: min(tie[0] for tie in used) for name, used in ties.items()}
    statements = dict(Article.objects.filter(id__among=set(first_article.values())).values_list("id", "statement"))
    derived, changed = ["uses", "verbatim", "coded_type"], {}
    for name, text, *stored in Name.objects.filter(id__among=names).values_list("id", "text", *derived):
        counted = [len(ties[name]), spells(statements.get(first_article.get(name, 0), ""), text), leading(votes[name])]
        if counted != stored:
            changed[name] = (*counted, name)
    update_rows(Name, derived, changed.values())
    return set(changed)


def leading(votes: Counter[str]) -> str:
    """The type with most votes. A draw decides nothing."""
    top = votes.most_common(2)
    return top[0][0] if top and (len(top) == 1 or top[0][1] > top[1][1]) else ""
