"""Score a term's wording from 1 to 9: its name, the words beside it, and how it relates to the title and other terms.

These cues are too many and too weak to be rules' conditions, so a linear model adds them up. Each point is worth half
a unit of log odds that the article studies the term. Terms in the title have a scale of their own.
"""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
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
# Nor is a term set beside more of the title's terms than these.
_RIVALS = 4


class _Name(NamedTuple):
    spelling: str
    length: int
    long_words: tuple[str, ...]
    stems: frozenset[str]


@lru_cache(maxsize=1 << 15)
def _name(written: str) -> _Name:
    words = tokens(written)
    long_words = tuple(word for word in words if len(word) > 3)
    stems = frozenset(word[: _STEM + 1] for word in words if len(word) >= _STEM)
    return _Name(" ".join(words), len(words), long_words, stems)


@lru_cache(maxsize=1 << 15)
def _name_cues(part: str, name: _Name) -> Cues:
    """Its words and endings speak for names that were never met, such as another species of a known genus."""
    cues = {f"word {word}": 0.5 for word in name.long_words}
    if name.long_words:
        cues |= {f"ending {name.spelling[-length:]}": 0.4 for length in (3, _STEM)}
        cues[f"{part}: spelt {name.spelling}"] = 0.7
    if name.length > 1:
        cues[f"{part}: several words"] = 1
    return cues


@lru_cache(maxsize=1 << 15)
def _nearest(part: str, side: str, piece: str) -> str:
    found = tokens(piece) or [""]
    return f"{part} {side}{found[-1 if side == '<' else 0]}"


@lru_cache(maxsize=1 << 10)
def _family_cues(kinds: tuple[tuple[str, int], ...]) -> list[Cues]:
    """For each of some related terms, given where each is first mentioned and the words in its longest name."""
    counts, sizes = Counter(kinds), {1: "longer", 0: "equal", -1: "shorter"}
    return [
        {
            f"{own[0]}: {sizes[(length > own[1]) - (length < own[1])]} kin in {part}": 1
            for (part, length), count in counts.items()
            if count > (own == (part, length))
        }
        for own in kinds
    ]


def _kin_cues(parts: Sequence[str], names: Sequence[Sequence[_Name]]) -> Iterator[tuple[int, Cues]]:
    """By a term's index, the terms with a word like its own: a genus yields to its species, a class to its drug."""
    families: defaultdict[str, set[int]] = defaultdict(set)
    for at, written in enumerate(names):
        for name in written:
            for stem in name.stems:
                families[stem].add(at)
    for family in families.values():
        if len(family) > 1:
            kinds = tuple((parts[at], max([name.length for name in names[at]])) for at in family)
            yield from zip(family, _family_cues(kinds), strict=True)


def wording_cues(
    title: str, abstract: str, mentions: Mapping[str, list[Mention]], places: Iterable[frozenset[str]]
) -> list[Cues]:
    """For each term in turn, given its other items."""
    texts, title_words = {"title": title, "abstract": abstract}, tokens(title)[:_TITLE_WORDS]
    spaced, endings = " ".join(title_words), {word[-_STEM:] for word in title_words}
    parts, total = [own[0].part for own in mentions.values()], sum(map(len, mentions.values()))
    names = [[*map(_name, {texts[part][start:end]: 0 for part, start, end in own})] for own in mentions.values()]
    long_words = {word for own in names for name in own for word in name.long_words}
    likeness = discourse_model().likeness(long_words, title_words) if "abstract" in parts else {}
    titled = [written[0].spelling for part, written in zip(parts, names, strict=True) if part == "title"]
    sizes = {
        "terms": log(len(mentions)),
        "title terms": log(len(titled) + 1),
        "title length": log(len(title_words) + 1) - 2.5,
        "abstract length": min(max(log(len(abstract) + 1) - 6.7, -1), 1),
        **{f"beside {spelling}": 0.5 for spelling in titled[:_RIVALS]},
    }
    shared, rows = {part: {f"{part}: {name}": value for name, value in sizes.items()} for part in texts}, []
    for own, first, written, items in zip(mentions.values(), parts, names, places, strict=True):
        cues, qualifies = shared[first] | _name_cues(first, written[0]), True
        if first == "title":
            cues.pop(f"title: beside {written[0].spelling}", None)
        cues[f"{first}: place"] = own[0].start / len(texts[first])
        cues[f"{first}: share"] = len(own) / total
        if len(own) > 1:
            cues[f"{first}: twice"], cues[f"{first}: mentions"] = 1, log(len(own))
        if "first" in items:
            cues[f"{first}: first sentence"] = 1
        for name in written if first == "abstract" else ():
            for word in name.long_words:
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
        if qualifies:
            cues[f"{first}: qualifies"] = 1
        rows.append(cues)
    for at, kin in _kin_cues(parts, names):
        rows[at] |= kin
    return rows


class WordingModel(NamedTuple):
    cues: dict[str, float]
    # By key: how much more often than its other cues suggest a name is a main topic.
    names: dict[str, float]
    # The sum that scores 5, by the part that holds the first mention.
    centres: dict[str, float]

    def total(self, cues: Cues, keys: Iterable[str]) -> float:
        known = next(filter(None, map(self.names.get, keys)), 0)
        return known + fsum(map(mul, map(self.cues.get, cues, repeat(0)), cues.values()))

    def score(self, cues: Cues, keys: Iterable[str], part: str) -> int:
        return min(max(round(5 + 2 * (self.total(cues, keys) - self.centres[part])), SCORES[0]), SCORES[-1])


@cache
def shipped() -> WordingModel:
    return WordingModel(**json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))
