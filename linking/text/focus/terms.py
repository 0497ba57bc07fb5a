"""Find a list's terms in a text, however they are cased, hyphenated or made plural.

A name's key is its letters and digits run together, so "IL-2", "IL 2" and "IL2" share one. The keys are kept sorted:
from each word of the text, further words are added while some key still starts that way.
"""

import re
from bisect import bisect_left
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

_WORD = re.compile(r"[^\W\d_](?:[^\W\d_]|[\u0300-\u036f])*|\d+")
_HYPHENS = frozenset("-‐‑‒–−\u00ad")
_HARMLESS = frozenset("()/'’®™") | _HYPHENS
_GREEK = dict(zip("αβγδεκω", ("alpha", "beta", "gamma", "delta", "epsilon", "kappa", "omega"), strict=True))
_SPECIES = re.compile(r"[A-Z][a-z]{2,}(?= [a-z]{3,})")
_ENDINGS = (
    ("ies", ("y",)),
    ("uses", ("us",)),
    ("us", ("uses", "i")),
    ("is", ("es",)),
    ("ss", ("sses",)),
    ("s", ("",)),
    ("um", ("ums", "a")),
    ("a", ("as", "ae")),
    ("y", ("ies", "ys")),
    ("x", ("xes",)),
    ("h", ("hes", "hs")),
    ("", ("s",)),
)
SHORT = 5
_VERY_COMMON = 100
ORDINARY_FILE = Path(__file__).parent / "data" / "ordinary.txt"


class Form(IntEnum):
    """How a spelling came from a listed name; the surest first."""

    LISTED = 0
    INFLECTED = 1
    GENUS_INITIAL = 2


class _Spelling(NamedTuple):
    form: Form
    id: str
    name: str


class Match(NamedTuple):
    start: int
    end: int
    # Several, where the list gives one name to several terms.
    ids: tuple[str, ...]
    form: Form


@lru_cache(maxsize=1 << 17)
def _fold(word: str) -> str:
    if word.isdigit():
        # The mark keeps "1,2" apart from "12".
        return word + "#"
    lower = word.lower()
    return lower if lower.isascii() else anyascii("".join(_GREEK.get(each, each) for each in lower)).lower() or lower


def key_of(name: str) -> str:
    return "".join(map(_fold, _WORD.findall(name)))


def _breaks(name: str) -> dict[int, str]:
    """What stands between the words, by its place in the key."""
    breaks, place, end = {}, 0, None
    for word in _WORD.finditer(name):
        if end is not None:
            breaks[place] = name[end : word.start()]
        place, end = place + len(_fold(word[0])), word.end()
    return breaks


def _is_symbol(name: str) -> bool:
    """Whether its case tells it from a word: "AIDS", "NO", "Fe", "AT1"."""
    letters = "".join(filter(str.isalpha, name))
    return len(letters) <= SHORT and (letters[1:] != letters[1:].lower() or (len(letters) <= 2 and not name.islower()))


@cache
def _ordinary() -> dict[str, int]:
    """Short words that abstracts write in lower case, by their rank in frequency."""
    return {word: rank for rank, word in enumerate(ORDINARY_FILE.read_text(encoding="utf-8").split())}


def _is_cased_as(symbol: str, written: str) -> bool:
    if "".join(_WORD.findall(written)) == "".join(_WORD.findall(symbol)):
        return True
    if any(map(str.isdigit, symbol)):
        # "Covid-19", but not "at 1" for "AT1".
        return len(written.split()) == 1
    # Lists of brands are often in capitals.
    return len(written) > 3 and written.istitle() and written.lower() not in _ordinary()


def _is_plain_word(text: str, start: int, written: str) -> bool:
    """A very common word whose capitals come from its place: "As" opening a sentence, "WAS" in a title in capitals."""
    if _ordinary().get(written.lower(), _VERY_COMMON) >= _VERY_COMMON:
        return False
    if written.isupper():
        return text[max(0, start - 40) : start + 40].isupper()
    return written.istitle() and text[max(0, start - 4) : start].rstrip()[-1:] in ".:?!"


def _inflections(name: str, key: str) -> Iterator[str]:
    if _is_symbol(name):
        if name[-1].isupper():
            yield key + "s"
    elif name[-3:].isalpha() and len(key) > 3:
        ending, others = next(each for each in _ENDINGS if key.endswith(each[0]))
        stem = key.removesuffix(ending)
        yield from (stem + other for other in others if len(stem + other) > 3)


def _fits(spelling: _Spelling, written: str) -> bool:
    """Whether text with the right key is also cased and parted as the name allows."""
    name = spelling.name
    if written == name:
        return True
    if spelling.form is Form.GENUS_INITIAL:
        if not (written[0].isupper() and written[1] in ". \u00a0" and written[2:].lstrip()[:2].islower()):
            return False
    elif _is_symbol(name):
        if not _is_cased_as(name + "s" * (spelling.form is Form.INFLECTED), written):
            return False
    elif name.endswith(" A") and written.endswith(" a"):
        return False
    allowed = _breaks(name)
    for place, gap in _breaks(written).items():
        if place not in allowed:
            # "co-trimoxazole" is "cotrimoxazole", but "a spirin" is not "aspirin".
            if not _HYPHENS.issuperset(gap):
                return False
        elif not _HARMLESS.union(allowed[place]).issuperset("".join(gap.split())):
            return False
    return True


class TermList:
    """Built from (id, name) pairs, an id repeated for each synonym."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self.names: dict[str, list[str]] = {}
        self._spellings: dict[str, list[_Spelling]] = {}
        for id_, name in dict.fromkeys((id_, " ".join(name.split())) for id_, name in pairs):
            # A lone letter is far more often a P value or a group than phosphorus.
            if len(key := key_of(name)) < 2:
                continue
            self.names.setdefault(id_, []).append(name)
            self._add(key, _Spelling(Form.LISTED, id_, name))
            for inflected in _inflections(name, key):
                self._add(inflected, _Spelling(Form.INFLECTED, id_, name))
            if genus := _SPECIES.match(name):
                short = f"{name[0]}.{name[genus.end() :]}"
                self._add(key_of(short), _Spelling(Form.GENUS_INITIAL, id_, short))
        self._keys = [*sorted(self._spellings), "\U0010ffff"]

    def __len__(self) -> int:
        return len(self.names)

    def _add(self, key: str, spelling: _Spelling) -> None:
        self._spellings.setdefault(key, []).append(spelling)

    def matches(self, text: str) -> list[Match]:
        """From left to right, the longest match at each word; none overlap."""
        words = list(_WORD.finditer(text))
        folded = [_fold(word[0]) for word in words]
        keys, found, reached = self._keys, [], 0
        for first, key in enumerate(folded):
            start, longest, last = words[first].start(), None, first
            if start < reached or text[start - 1 : start].isalnum():
                continue
            while (nearest := keys[bisect_left(keys, key)]).startswith(key):
                if nearest == key:
                    longest = self._match(text, start, words[last].end(), key) or longest
                last += 1
                if last == len(words):
                    break
                key += folded[last]
            if longest:
                found.append(longest)
                reached = longest.end
        return found

    def _match(self, text: str, start: int, end: int, key: str) -> Match | None:
        if text[end : end + 1].isalnum():
            return None
        written = text[start:end]
        fitting = [each for each in self._spellings[key] if _fits(each, written)]
        if not fitting or (_is_symbol(fitting[0].name) and _is_plain_word(text, start, written)):
            return None
        form = min(each.form for each in fitting)
        if text[end : end + 1] == ")" and written.count("(") > written.count(")"):
            end += 1
        return Match(start, end, tuple(sorted({each.id for each in fitting if each.form is form})), form)
