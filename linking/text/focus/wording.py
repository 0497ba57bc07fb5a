"""Score a term's wording from 1 to 9: its name, the words beside it, and how it relates to the title and other terms.

These cues are too many and too weak to be rules' conditions, so a linear model adds them up. A typical term scores 5,
and each point is worth half a unit of log odds that indexers would call it a main topic.
"""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from functools import cache, lru_cache
from itertools import repeat
from math import fsum, log
from operator import mul
from pathlib import Path
from typing import NamedTuple

from linking.text.discourse.features import tokens
from linking.text.discourse.model import shipped as discourse_model
from linking.text.focus.mentions import Mention

WEIGHTS_FILE = Path(__file__).parent / "data" / "wording.json"
SCORES = range(1, 10)
Cues = dict[str, float]
_STEM = 5
# As in "insulin resistance" and "drug-induced".
_QUALIFIED = re.compile(r"-|\s(?!(?:and|or|in|of|on|to|by|for|with|was|is|were|are|from|at|as|ha[sd]|\w+ed)\b)[a-z]")
# No title's words past these are compared with each term's.
_TITLE_WORDS = 100


class _Name(NamedTuple):
    words: tuple[str, ...]
    long_words: tuple[str, ...]
    # The shorter names that it starts or ends with.
    parts: frozenset[tuple[str, ...]]


@lru_cache(maxsize=1 << 15)
def _name(written: str) -> _Name:
    words = tuple(tokens(written))
    parts = frozenset(part for cut in range(1, len(words)) for part in (words[:cut], words[cut:]))
    return _Name(words, tuple(word for word in words if len(word) > 3), parts)


@lru_cache(maxsize=1 << 15)
def _nearest(part: str, side: str, piece: str) -> str:
    found = tokens(piece) or [""]
    return f"{part} {side}{found[-1 if side == '<' else 0]}"


def wording_cues(title: str, abstract: str, mentions: Mapping[str, list[Mention]]) -> Iterator[Cues]:
    """For each term in turn."""
    texts, title_words = {"title": title, "abstract": abstract}, tokens(title)[:_TITLE_WORDS]
    spaced, endings = " ".join(title_words), {word[-_STEM:] for word in title_words}
    names = [{_name(texts[part][start:end]) for part, start, end in own} for own in mentions.values()]
    within_names = {part for own in names for name in own for part in name.parts.difference(each.words for each in own)}
    likeness = discourse_model().likeness(
        {word for own in names for name in own for word in name.long_words}, title_words
    )
    sizes = {
        "terms": log(len(mentions)),
        "title length": log(len(title_words) + 1) - 2.5,
        "abstract length": min(max(log(len(abstract) + 1) - 6.7, -1), 1),
    }
    shared = {part: {f"{part}: {name}": value for name, value in sizes.items()} for part in texts}
    for own, written in zip(mentions.values(), names, strict=True):
        first, cues, qualifies = own[0].part, shared[own[0].part].copy(), True
        cues[f"{first}: place"] = own[0].start / len(texts[first])
        for name in written:
            if len(name.words) > 1:
                cues[f"{first}: several words"] = 1
            if name.words in within_names:
                cues[f"{first}: in a longer name"] = 1
            for word in name.long_words if first == "abstract" else ():
                if word[:_STEM] in spaced:
                    cues["starts like the title"] = 1
                if word[-_STEM:] in endings:
                    cues["ends like the title"] = 1
                if word in likeness:
                    cues["means like the title"] = max(3 * (likeness[word] - 0.4), cues.get("means like the title", -5))
        for part, start, end in own:
            text, value = texts[part], 0.8 if part == "title" else 0.4
            cues[_nearest(part, "<", text[max(0, start - 30) : start].rstrip().rpartition(" ")[2])] = value
            cues[_nearest(part, ">", text[end : end + 30].lstrip().partition(" ")[0])] = value
            qualifies = qualifies and bool(_QUALIFIED.match(text, end))
        cues[f"{first}: qualifies"] = qualifies
        yield cues


class WordingModel(NamedTuple):
    cues: dict[str, float]
    # By key: how much more often than its other cues suggest a name is a main topic.
    names: dict[str, float]
    # The typical sum, by the part that holds the first mention.
    centres: dict[str, float]

    def total(self, cues: Cues, keys: Iterable[str]) -> float:
        known = next(filter(None, map(self.names.get, keys)), 0)
        return known + fsum(map(mul, map(self.cues.get, cues, repeat(0)), cues.values()))

    def score(self, cues: Cues, keys: Iterable[str], part: str) -> int:
        return min(max(round(5 + 2 * (self.total(cues, keys) - self.centres[part])), SCORES[0]), SCORES[-1])


@cache
def shipped() -> WordingModel:
    return WordingModel(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
