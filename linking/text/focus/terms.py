"""Find a list's terms in a text, however they are cased, hyphenated or made plural.

A name's key is its letters and digits run together, so "IL-2", "IL 2" and "IL2" share one. From each word of the text,
further words are added while some name goes on that way. A hit on the key is then checked against the name itself.
"""

import re
from collections.abc import Iterable, Iterator
from enum import IntEnum
from functools import cache, lru_cache
from itertools import accumulate
from pathlib import Path
from typing import NamedTuple

from anyascii import anyascii

_WORD = re.compile(r"([^\W\d_]+(?:[\u0300-\u036f]+[^\W\d_]*)*|\d+)")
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
# Keys are filed without the letters in which singular and plural can differ.
_INFLECTING = "aeimsuy"
_MOST_ADDED_HYPHENS = 4
SHORT = 5
_VERY_COMMON = 100
ORDINARY_FILE = Path(__file__).parent / "data" / "ordinary.txt"


class Form(IntEnum):
    """How a spelling came from a listed name; the surest first."""

    LISTED = 0
    INFLECTED = 1
    GENUS_INITIAL = 2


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


def _is_very_common(word: str) -> bool:
    return _ordinary().get(word, _VERY_COMMON) < _VERY_COMMON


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
    if not _is_very_common(written.lower()):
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
        yield from (stem + other for other in others if len(stem + other) > 3 and not _is_very_common(stem + other))


def _fits(name: str, form: Form, written: str) -> bool:
    """Whether text with the right key is also cased and parted as the name allows."""
    if written == name:
        return True
    if form is Form.GENUS_INITIAL:
        if not (written[0].isupper() and written[1] in ". \u00a0" and written[2:].lstrip()[:2].islower()):
            return False
    elif _is_symbol(name):
        if not _is_cased_as(name + "s" * (form is Form.INFLECTED), written):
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
        self.keys: dict[str, list[str]] = {}
        self._filed: dict[str, list[tuple[str, Form, str, str]]] = {}
        self._openings: set[str] = set()
        self._meaning = lru_cache(maxsize=1 << 17)(self._look_up)
        for id_, name in dict.fromkeys((id_, " ".join(name.split())) for id_, name in pairs):
            words = list(map(_fold, _WORD.findall(name)))
            # A lone letter is far more often a P value or a group than phosphorus.
            if len(words) > 1 or (words and len(words[0]) > 1):
                self.names.setdefault(id_, []).append(name)
                self.keys.setdefault(id_, []).append("".join(words))
                self._add(words, Form.LISTED, id_, name)
                if genus := _SPECIES.match(name):
                    self._add([words[0][0], *words[1:]], Form.GENUS_INITIAL, id_, f"{name[0]}.{name[genus.end() :]}")

    def __len__(self) -> int:
        return len(self.names)

    def _add(self, words: list[str], form: Form, id_: str, name: str) -> None:
        *openings, key = accumulate(words)
        self._openings.update(openings)
        self._filed.setdefault(key.rstrip(_INFLECTING), []).append((key, form, id_, name))

    def matches(self, text: str) -> list[Match]:
        """From left to right, the longest match at each word; none overlap."""
        pieces = _WORD.split(text)
        folded, gaps, offsets = list(map(_fold, pieces[1::2])), pieces[2::2], list(accumulate(map(len, pieces)))
        filed, openings, final, found, reached = self._filed, self._openings, len(folded) - 1, [], 0
        for first, key in enumerate(folded):
            start, longest, last, hyphens = offsets[2 * first], None, first, 0
            if start < reached or (first and not gaps[first - 1]):
                continue
            while True:
                if key.rstrip(_INFLECTING) in filed and (gaps[last] or last == final):
                    longest = self._match(text, start, offsets[2 * last + 1]) or longest
                if key not in openings:
                    hyphens += 1
                    if gaps[last] not in _HYPHENS or hyphens > _MOST_ADDED_HYPHENS:
                        break
                if last == final:
                    break
                last += 1
                key += folded[last]
            if longest:
                found.append(longest)
                reached = longest.end
        return found

    def _look_up(self, written: str) -> tuple[tuple[str, ...], Form, bool] | None:
        """The ids that fit in the surest way, that way, and whether the name is a symbol."""
        key, fitting = key_of(written), []
        for own, form, id_, name in self._filed.get(key.rstrip(_INFLECTING), ()):
            if own != key:
                if form is not Form.LISTED or key not in _inflections(name, own):
                    continue
                form = Form.INFLECTED
            if _fits(name, form, written):
                fitting.append((form, id_, name))
        if not fitting:
            return None
        surest, _, name = min(fitting)
        return tuple(sorted({id_ for form, id_, _ in fitting if form is surest})), surest, _is_symbol(name)

    def _match(self, text: str, start: int, end: int) -> Match | None:
        written = text[start:end]
        if not (meaning := self._meaning(written)):
            return None
        ids, form, is_symbol = meaning
        if is_symbol and _is_plain_word(text, start, written):
            return None
        if text[end : end + 1] == ")" and written.count("(") > written.count(")"):
            end += 1
        return Match(start, end, ids, form)
