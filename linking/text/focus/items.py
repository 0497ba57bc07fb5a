"""What rules see of a term: where the article mentions it, how much, and among which other terms."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

from linking.text.discourse import tag
from linking.text.focus.mentions import Mention, find_mentions
from linking.text.focus.terms import TermList, key_of

LEANINGS_FILE = Path(__file__).parent / "data" / "leanings.json"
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
WORDING = {
    **{item: (f"in {place}", f"not in {place}") for item, place in _PLACES.items()},
    "twice": ("mentioned more than once", "mentioned only once"),
    "often": ("mentioned at least 4 times", "mentioned fewer than 4 times"),
    "most": ("no other term is mentioned more", "another term is mentioned more"),
    "rival": ("another term is in the title", "no other term is in the title"),
    "crowd": ("one of at least 4 terms", "one of at most 3 terms"),
    "echo": ("shares a word with the title", "shares no word with the title"),
    "phrase": ("named by several words", "named by one word"),
    "broad": ("part of another term's name here", "not part of another term's name here"),
    "modifier": ("always qualifies another word", "does not just qualify other words"),
    "usual": ("often a main topic elsewhere", "not known as a frequent main topic"),
    "seldom": ("often incidental elsewhere", "not known as often incidental"),
    "rare": ("nearly always incidental elsewhere", "not known as nearly always incidental"),
}
_WORD = re.compile(r"[^\W\d_]+")
_STEM = 5
# As in "insulin resistance" and "drug-induced".
_QUALIFIED = re.compile(r"-|\s(?!(?:and|or|in|of|on|to|by|for|with|was|is|were|are|from|at|as|ha[sd]|\w+ed)\b)[a-z]")


class Found(NamedTuple):
    id: str
    mentions: tuple[Mention, ...]
    items: frozenset[str]


def _stems(text: str) -> set[str]:
    return {word[:_STEM] for word in _WORD.findall(text.lower()) if len(word) > 3}


def _runs(words: tuple[str, ...]) -> set[tuple[str, ...]]:
    """The shorter names that a name starts or ends with."""
    return {part for cut in range(1, len(words)) for part in (words[:cut], words[cut:])}


def describe(title: str, abstract: str, mentions: Mapping[str, list[Mention]]) -> list[Found]:
    """With the items that the article alone decides."""
    if not mentions:
        return []
    texts, sentences = {"title": title, "abstract": abstract}, tag(abstract, title)
    later_starts, title_stems = [sentence.start for sentence in sentences[1:]], _stems(title)
    most, in_title = max(map(len, mentions.values())), sum(own[0].part == "title" for own in mentions.values())
    written = {id_: {texts[part][start:end] for part, start, end in own} for id_, own in mentions.items()}
    names = {id_: {tuple(name.lower().split()) for name in own} for id_, own in written.items()}
    parts = {id_: {run for name in own for run in _runs(name)} - own for id_, own in names.items()}
    within_names, found = set().union(*parts.values()), []
    for id_, own in mentions.items():
        places = {bisect_right(later_starts, each.start) for each in own if each.part == "abstract" and sentences}
        is_in_title = own[0].part == "title"
        has = {
            **{sentences[place].label: True for place in places},
            "title": is_in_title,
            "first": 0 in places,
            "last": len(sentences) - 1 in places,
            "twice": len(own) > 1,
            "often": len(own) > 3,
            "most": len(own) == most,
            "rival": in_title > is_in_title,
            "crowd": len(mentions) > 3,
            "echo": is_in_title or any(_stems(name) & title_stems for name in written[id_]),
            "phrase": any(len(name) > 1 for name in names[id_]),
            "broad": not within_names.isdisjoint(names[id_]),
            "modifier": all(_QUALIFIED.match(texts[each.part], each.end) for each in own),
        }
        found.append(Found(id_, tuple(own), frozenset(item for item in WORDING if has.get(item))))
    return found


@cache
def _shipped_leanings() -> dict[str, float]:
    return json.loads(LEANINGS_FILE.read_text(encoding="utf-8"))


def leaning_items(names: Iterable[str], leanings: Mapping[str, float]) -> set[str]:
    """A leaning is the log odds by which indexers make a name a main topic more often than its places suggest."""
    leaning = next((leanings[key] for key in map(key_of, names) if key in leanings), 0)
    has = {"usual": leaning > 0.3, "seldom": leaning < -0.3, "rare": leaning < -0.8}
    return {item for item in has if has[item]}


def read_terms(title: str, abstract: str, terms: TermList) -> list[Found]:
    """The terms that an article mentions, in the order of first mention."""
    return [
        found._replace(items=found.items | leaning_items(terms.names[found.id], _shipped_leanings()))
        for found in describe(title, abstract, find_mentions(title, abstract, terms))
    ]
