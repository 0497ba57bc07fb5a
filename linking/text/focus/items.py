"""What rules see of a term: where the article mentions it, how much, and in what words."""

from bisect import bisect_right
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from linking.text.discourse import tag
from linking.text.focus import wording
from linking.text.focus.mentions import Mention, find_mentions
from linking.text.focus.terms import TermList

_PLACES = {
    "title": "the title",
    "fact": "a statement of fact",
    "problem": "a statement of the problem",
    "hypothesis": "a hypothesis",
    "goal": "the goal",
    "method": "the methods",
    "result": "the results",
    "implication": "the implications",
    "first": "the first sentence",
    "last": "the last sentence",
}
# Each item in plain words: when a term has it, and when it does not.
ITEMS = {
    **{item: (f"in {place}", f"not in {place}") for item, place in _PLACES.items()},
    "twice": ("mentioned more than once", "mentioned only once"),
    "often": ("mentioned at least 4 times", "mentioned fewer than 4 times"),
    "most": ("no other term is mentioned more", "another term is mentioned more"),
    "rival": ("another term is in the title", "no other term is in the title"),
    **{
        f"wording{score}": (f"wording scores at least {score} of 9", f"wording scores under {score} of 9")
        for score in wording.SCORES[1:]
    },
}


class Found(NamedTuple):
    id: str
    mentions: tuple[Mention, ...]
    items: frozenset[str]


def place_items(title: str, abstract: str, mentions: Mapping[str, list[Mention]]) -> Iterator[frozenset[str]]:
    """For each of one or more terms in turn."""
    sentences = tag(abstract, title)
    later_starts = [sentence.start for sentence in sentences[1:]]
    most, in_title = max(map(len, mentions.values())), sum(own[0].part == "title" for own in mentions.values())
    given = [{sentence.label} & ITEMS.keys() for sentence in sentences] or [set()]
    if sentences:
        given[0].add("first")
        given[-1].add("last")
    for own in mentions.values():
        has = {"rival"} if in_title > (own[0].part == "title") else set()
        for part, start, _ in own:
            has.update(("title",) if part == "title" else given[bisect_right(later_starts, start)])
        if len(own) > 1:
            has.update(("twice", "often") if len(own) > 3 else ("twice",))
        if len(own) == most:
            has.add("most")
        yield frozenset(has)


@cache
def wording_items(score: int) -> frozenset[str]:
    return frozenset(f"wording{reached}" for reached in wording.SCORES[1:] if reached <= score)


def read_terms(title: str, abstract: str, terms: TermList) -> list[Found]:
    """The terms that an article mentions, in the order of first mention."""
    mentions = find_mentions(title, abstract, terms)
    if not mentions:
        return []
    placed = list(place_items(title, abstract, mentions))
    read = zip(mentions.items(), placed, wording.wording_cues(title, abstract, mentions, placed), strict=True)
    return [
        Found(id_, tuple(own), places | wording_items(wording.shipped().score(cues, terms.keys[id_], own[0].part)))
        for (id_, own), places, cues in read
    ]
