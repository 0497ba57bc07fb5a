"""The words by which a name is looked up, and the parts that punctuation divides it into."""

import html
import re
from functools import lru_cache

from ftfy import fix_encoding
from rapidfuzz.distance import Prefix

from linking.names.countries import mark_countries
from linking.names.normalise import STOP_WORDS, expand, split_words
from linking.names.words import is_grant_number, singular, without_legal_forms
from linking.registry.knowledge import Entity

Words = tuple[str, ...]

_STOP_WORDS = STOP_WORDS | {"al", "e", "het", "i", "o"}
_PARTS = re.compile(r"[,;:|/()\[\]\"“”]|\s[-–—]+\s?|[-–—]\s")
_POSSESSIVE = re.compile(r"['’]s\b")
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
    words = [expand(word) for word in split_words(_POSSESSIVE.sub("", name))]
    marked = mark_countries(without_legal_forms(words))
    return tuple([_plain(word) for word in marked if word not in _STOP_WORDS and not is_grant_number(word)] or words)


def stem(word: str) -> str:
    """Crude, but the same for "technology", "technologie" and most slips late in a word."""
    return word[:_STEM_LETTERS]


@lru_cache(maxsize=1 << 16)
def is_variant(word: str, other: str) -> bool:
    """Whether two words of one stem may be one: "Province" and "Provincial", but not "Changsha" and "Changchun"."""
    shared, longer = Prefix.similarity(word, other), max(len(word), len(other))
    return shared >= min(8, longer - (3 if shared > _STEM_LETTERS else 2))


def parts_of(name: str) -> list[str]:
    return [part for part in _PARTS.split(name) if part.strip()]


def letters_of(text: str) -> str:
    """The form in which acronyms are compared, and names that should be the same letter for letter."""
    return "".join(split_words(text.upper().removeprefix("THE "))).upper()
