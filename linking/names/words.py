"""What the linker knows about single words: which are noise, which name a kind of body, and how common each is."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path

from cleanco.termdata import terms_by_type

from linking.names.countries import mark_countries
from linking.names.normalise import EXPANSIONS, STOP_WORDS, expand

STATISTICS_FILE = Path(__file__).parent / "data" / "words.json"


def _word_set(text: str) -> frozenset[str]:
    return frozenset(text.split())


LEGAL_FORMS = _word_set(
    "ab ag aps as bv company corporation gmbh incorporated kg kk limited llc lp nv oy plc pty sa sarl sas sl spa srl"
)
# Rarer forms may also be acronyms, so they count only at the end of a name.
_FINAL_LEGAL_FORMS = {
    form for terms in terms_by_type.values() for term in terms if len(form := term.replace(".", "")) > 2
}
AWARD_WORDS = _word_set(
    "award career chair contract doctoral fellow fellowship funded funding grant investigator junior no number phd "
    "postdoctoral predoctoral professorship project salary scholar scholarship senior studentship support"
)
KINDS = {
    "company": _word_set("biopharma bioscience biotech diagnostic pharmaceutical therapeutic"),
    "university": _word_set("college faculty school university"),
    "hospital": _word_set("clinic hospital infirmary nhs"),
    "charity": _word_set("charity foundation fund trust"),
    "government": _word_set("administration agency authority council government ministry"),
    "society": _word_set("academy association federation league society"),
}
INSTITUTION_WORDS = _word_set("bureau commission committee federal guild institute national").union(
    *(words for kind, words in KINDS.items() if kind != "company")
)
UNIT_WORDS = _word_set(
    "branch campus center chapter department division faculty laboratory program school section unit"
)
_SHORTEST_PART, _LONGEST_COMPOUND = 6, 40
_UMLAUT = re.compile("(?<=[aou])e")
_ROMAN_NUMERAL = re.compile("x{0,3}(ix|iv|v?i{0,3})")


@lru_cache(maxsize=200_000)
def is_number(word: str) -> bool:
    """Digits, a lone letter or a Roman numeral."""
    return word.isdigit() or len(word) == 1 or bool(_ROMAN_NUMERAL.fullmatch(word))


def runs(words: Sequence[str], length: int) -> list[str]:
    return [" ".join(words[start : start + length]) for start in range(len(words) - length + 1)]


@lru_cache(maxsize=200_000)
def singular(word: str) -> str:
    if len(word) <= 4 or not word.endswith("s") or word.endswith(("ss", "us", "is")):
        return word
    return word[:-3] + "y" if word.endswith("ies") else word[:-1]


def is_legal_form(words: Sequence[str], position: int) -> bool:
    word = words[position]
    return position > 0 and (word in LEGAL_FORMS or (position == len(words) - 1 and word in _FINAL_LEGAL_FORMS))


def without_legal_forms(words: Sequence[str]) -> list[str]:
    return [word for position, word in enumerate(words) if not is_legal_form(words, position)]


def is_grant_number(word: str) -> bool:
    return not word.isalpha() and sum(map(str.isdigit, word)) >= 4


def core_words(words: Sequence[str]) -> tuple[str, ...]:
    """The preprocessed words that identify an organisation: no stop words, legal forms, awards or grant numbers."""
    marked = mark_countries(without_legal_forms(words))
    # A lone letter at the end is a label, as in "Hospital A".
    kept = [singular(word) for word in marked[:-1] if word not in STOP_WORDS]
    kept += [singular(word) for word in marked[-1:] if word not in STOP_WORDS or len(word) == 1]
    return tuple([word for word in kept if word not in AWARD_WORDS and not is_grant_number(word)] or kept or words)


class Translator:
    """Puts foreign words into English one by one, and takes apart compounds that name a kind of body."""

    def __init__(self, translations: Mapping[str, str]) -> None:
        self._known = {word: tuple(meaning.split()) for word, meaning in translations.items()}
        bodies = {"center", "clinic", "foundation", "hospital", "institute", "research", "university"}
        heads = {word: (word,) for word in bodies} | {w: m for w, m in self._known.items() if bodies.issuperset(m)}
        self._heads = {word: meaning for word, meaning in heads.items() if len(word) >= _SHORTEST_PART}
        self._heads |= {word: (meaning,) for word, meaning in EXPANSIONS.items() if meaning in bodies and len(word) > 6}
        self._word = lru_cache(maxsize=200_000)(self._look_up)

    def _look_up(self, word: str) -> tuple[str, ...]:
        plain = _UMLAUT.sub("", word)
        if found := self._known.get(word) or self._known.get(plain):
            return found
        for size in range(len(word) - 4, _SHORTEST_PART - 1, -1) if len(word) <= _LONGEST_COMPOUND else ():
            if head := self._heads.get(word[-size:]):
                rest = word[:-size]
                return (*self._word(expand(rest[:-1] if rest.endswith("s") else rest)), *head)
            if (head := self._heads.get(word[:size])) and word[size] == "s":
                return (*head, *self._word(expand(word[size + 1 :])))
        return (word,)

    def translate(self, words: Sequence[str]) -> list[str]:
        return [part for word in words for part in self._word(word)]


@dataclass(frozen=True)
class WordStatistics:
    """Core words counted over the organisations of a registry, so that a small pool is judged like a large one."""

    organisations: int
    counts: dict[str, int]
    places: frozenset[str]
    commercial: frozenset[str]
    translator: Translator


@cache
def word_statistics() -> WordStatistics:
    data = json.loads(STATISTICS_FILE.read_text(encoding="utf-8"))
    counts = {word: int(count) for count, words in data["words_by_count"].items() for word in words.split()}
    translator = Translator(
        {word: meaning for meaning, words in data["translations"].items() for word in words.split()}
    )
    places, commercial = _word_set(data["places"]), _word_set(data["commercial"])
    return WordStatistics(data["organisations"], counts, places, commercial, translator)
