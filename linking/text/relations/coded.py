"""A coded article, as the model learns from it and is scored on it."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from linking.names.placeholders import is_placeholder
from linking.text.author_names import fold

# Fewer cannot be split into some to learn from and some to check with.
LEAST_ARTICLES = 10
# How a file says that the organisation is unnamed: a placeholder, and the corpus's own.
UNNAMED = "Unspecified entity"

Ties = dict[tuple[int | None, str], set[str]]


class Coded(NamedTuple):
    statement: str
    authors: Sequence[str]
    # A place in the author list (None for the study), a relationship type's key, and the organisation.
    relations: Sequence[tuple[int | None, str, str]]


@lru_cache(maxsize=1 << 16)
def key_of(organisation: str) -> str:
    """Blank for an unnamed organisation, however its coder put that."""
    return "" if is_placeholder(organisation) else fold(organisation)


def ties_of(article: Coded) -> Ties:
    ties: Ties = defaultdict(set)
    for author, relationship, organisation in article.relations:
        ties[author, key_of(organisation)].add(relationship)
    return dict(ties)


def in_order(articles: Iterable[Coded]) -> list[Coded]:
    """Those with a statement, in an order that does not depend on the one given."""
    return sorted(
        (article for article in articles if article.statement.strip()),
        key=lambda article: (article.statement, tuple(article.authors), sorted(map(str, article.relations))),
    )
