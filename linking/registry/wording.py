"""The words by which a name is looked up, and the parts that punctuation divides it into."""

import html
import re
from functools import lru_cache

from ftfy import fix_encoding
from rapidfuzz.distance import Prefix

from linking.names.countries import mark_countries
from linking.names.normalise import STOP_WORDS, expand, split_words
from linking.names.words import is_grant_number, is_legal_form, singular
from linking.registry.knowledge import Entity

Words = tuple[str, ...]

_STOP_WORDS = STOP_WORDS | {"da", "do", "e", "el", "et", "i", "och", "og", "o", "zu", "im", "al", "los", "las", "het"}
_PARTS = re.compile(r"[,;:|/()\[\]\"“”]|\s[-–—]+\s?|[-–—]\s")
_ELISION = re.compile(r"\b(?:[dlDL]|dell|all)['’](?=\w\w)|['’]s\b")
_BRANCH = re.compile(r" \([^()]+\)$")
_STEM_LETTERS = 5


def bare_name(entity: Entity, name: str = "") -> str:
    """One of its names, by default the first. ROR adds a company's country to it, which people do not write."""
    name = name or entity.name
    return _BRANCH.sub("", name) if "company" in entity.types else name


def repaired(name: str) -> str:
    """Without HTML entities, and with the accents that a wrong decoding garbled."""
    return fix_encoding(html.unescape(name)) if "&" in name or not name.isascii() else name


@lru_cache(maxsize=1 << 18)
def _plain(word: str) -> str:
    # "Universitaet Muenchen" and "Universität München" should meet.
    return singular(word).replace("ae", "a").replace("oe", "o").replace("ue", "u") if len(word) > 5 else singular(word)


def words_of(name: str) -> Words:
    """No stop words, legal forms or grant numbers, and each country as one word."""
    words = [expand(word) for word in split_words(_ELISION.sub("", name))]
    marked = mark_countries([word for position, word in enumerate(words) if not is_legal_form(words, position)])
    return tuple([_plain(word) for word in marked if word not in _STOP_WORDS and not is_grant_number(word)] or words)


def stem(word: str) -> str:
    """Crude, but the same for "technology", "technologie" and most slips late in a word."""
    return word[:_STEM_LETTERS]


@lru_cache(maxsize=1 << 16)
def is_variant(word: str, other: str) -> bool:
    """Whether two words of one stem may be one: "Province" and "Provincial", but not "Changsha" and "Changchun"."""
    return Prefix.similarity(word, other) >= min(max(len(word), len(other)) - 3, min(len(word), len(other)) - 1, 8)


def parts_of(name: str) -> list[str]:
    return [part for part in _PARTS.split(name) if part.strip()]


def acronym_key(text: str) -> str:
    return "".join(split_words(text)).upper()
