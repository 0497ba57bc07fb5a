"""The paper's 18 features (its Table II). A zone is first tallied, so that merged zones are sums of tallies."""

import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from linking.text.investigators import vocabulary as known
from linking.text.investigators.outline import WORD, Outline
from linking.text.investigators.words import counts, fold, shipped
from linking.text.investigators.zone import Zone

Floats = NDArray[np.float64]

FEATURES = (
    "corporate author name",
    "common corporate author word",
    "section name",
    "references section name",
    "more than two words",
    "journal name",
    "year",
    "pagination",
    "section name zone",
    "last and first names",
    "all names",
    "common words",
    "affiliation words",
    "punctuation marks",
    "words matched",
    "grant support words",
    "names, normalised",
    "words, normalised",
)
# The tally's columns. The first seven are the first features, less "more than two words".
GROUP_WORD, SECTION, REFERENCES, LISTED_NAMES, NAMES, WORDS = 1, 2, 3, 7, 8, 14
_YEAR = re.compile(r"\b(?:19|20)\d\d\b")
_PAGES = re.compile(r"\d ?: ?e?\d|\d ?[-–] ?\d+\.? ?(?:\d{7,8}|$)|\b\d+ \d+ \d+\b")
_PUNCTUATION = re.compile(r"[,;:.()]")
_BEFORE_NUMBER = re.compile(r"([A-Z][A-Za-z. &]{2,60})[ ,(]+\d")


def tallies(zones: Sequence[Zone], outline: Outline) -> Floats:
    return np.array([_tally(zone, outline) for zone in zones], dtype=float).reshape(len(zones), WORDS + 1)


def features(tally: Floats, most: Floats) -> Floats:
    """`most` is the greatest of each tally among the article's single zones."""
    words = tally[:, WORDS:]
    present = tally[:, :7] > 0
    section_only = (present[:, SECTION] | present[:, REFERENCES])[:, None] & (words < 4)
    shares = np.minimum(1, tally[:, 7:WORDS] / np.maximum(words, 1))
    normalised = np.minimum(1, tally[:, [NAMES, WORDS]] / np.maximum(most[[NAMES, WORDS]], 1))
    return np.hstack([present[:, :4], words > 2, present[:, 4:], section_only, shares, normalised])


def _tally(zone: Zone, outline: Outline) -> list[float]:
    text = zone.text
    kinds = "".join(map(_kind, WORD.findall(text)))
    names, initials = kinds.count("n"), kinds.count("i")
    return [
        outline.names_group(text),
        "c" in kinds,
        "s" in kinds,
        "r" in kinds,
        _has_journal(text),
        bool(_YEAR.search(text)),
        bool(_PAGES.search(text)),
        names,
        names + initials,
        kinds.count("l"),
        kinds.count("a"),
        len(_PUNCTUATION.findall(text)),
        len(kinds) - kinds.count("-"),
        kinds.count("g"),
        len(kinds),
    ]


@lru_cache(maxsize=100_000)
def _kind(word: str) -> str:
    """The first letter of the list that the word belongs to most: `i` for initials and titles, `-` for none."""
    folded, count = fold(word), counts(word)
    for letter, listed in (
        ("c", known.GROUPS),
        ("s", known.SECTIONS),
        ("r", known.REFERENCE_SECTIONS),
        ("g", known.GRANT_WORDS),
    ):
        if folded in listed:
            return letter
    if not word[0].isupper():
        return "l" if count.prose else "-"
    if (word.isupper() and len(word) < 3) or folded in known.DEGREES or folded in known.HONORIFICS:
        return "i"
    if count.first + count.last and count.personal > -0.5:
        return "n"
    return "a" if 3 * count.affiliation > count.prose else "l" if count.prose else "-"


def _has_journal(text: str) -> bool:
    """A journal's name, or a word or pair of words from one, just before the year or volume."""
    names, unigrams, bigrams = _journals()
    for match in _BEFORE_NUMBER.finditer(text[-300:]):
        words = fold(match[1]).split()
        if words[-1] in names or (words[-1] in unigrams and tuple(words[-2:]) in bigrams):
            return True
    return False


@cache
def _journals() -> tuple[frozenset[str], frozenset[str], frozenset[tuple[str, ...]]]:
    split = [name.split() for name in shipped().journals]
    bigrams = frozenset(pair for words in split for pair in pairwise(words))
    return shipped().journals, frozenset(word for words in split for word in words), bigrams
