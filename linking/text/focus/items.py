"""What rules see of a term: where the article mentions it, and how much."""

from collections.abc import Mapping
from typing import NamedTuple

from linking.text.focus.mentions import Mention, find_mentions
from linking.text.focus.terms import TermList

# Each item in plain words: when a term has it, and when it does not.
WORDING = {
    "title": ("in the title", "not in the title"),
    "twice": ("mentioned at least twice", "mentioned only once"),
    "often": ("mentioned at least 4 times", "mentioned fewer than 4 times"),
    "most": ("mentioned as often as any other term", "mentioned less than another term"),
}


class Found(NamedTuple):
    id: str
    mentions: tuple[Mention, ...]
    items: frozenset[str]


def describe(title: str, abstract: str, mentions: Mapping[str, list[Mention]]) -> list[Found]:
    most, found = max(map(len, mentions.values()), default=0), []
    for id_, own in mentions.items():
        has = {"title": own[0].part == "title", "twice": len(own) > 1, "often": len(own) > 3, "most": len(own) == most}
        found.append(Found(id_, tuple(own), frozenset(item for item in has if has[item])))
    return found


def read_terms(title: str, abstract: str, terms: TermList) -> list[Found]:
    """The terms that an article mentions, in the order of first mention."""
    return describe(title, abstract, find_mentions(title, abstract, terms))
