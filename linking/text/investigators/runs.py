"""Runs of capitalised words. Each is spelled as a shape, a letter to a token, so that patterns can read it.

W word, I initials with stops, U initials without, P particle, J suffix, H honorific, D degree,
E word that ends a site's name, S other word of a site, R role or function word.
"""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from linking.text.investigators import vocabulary as known
from linking.text.investigators.words import counts, fold

_LETTER = r"(?:[^\W\d_²³¹⁰-⁹]|[\u0300-\u036f\u00ad])"
_PARTICLE = "|".join(sorted(known.PARTICLES | {"l"}))
# A dotted degree, initials with stops, or a word with its inner hyphens and apostrophes. Plain prose is skipped.
_TOKEN = re.compile(
    rf"(?<![^\W\d_])(?<![a-z][-‐‑'’])(?=[^\Wa-z\d_]|(?:{_PARTICLE})\b)"
    r"(?:(?:Ph|Sc|Pharm|Ed|[MBD])\. ?(?:D|Sc|Phil)\b\.?(?! ?[A-Z])"
    r"|(?:[A-ZÀ-ÖØ-ÞČŁŠŚŽİ]ª?\.[-‐‑–]?)+(?:[A-Z]\b(?![-‐‑'’.]))?"
    rf"|{_LETTER}+(?:[-‐‑'’‘´`]{_LETTER}+)*\.?)"
)
_INITIALS = re.compile(r"(\wª?\.?[-‐‑–]?)+")
_ABBREVIATED = frozenset({"ch", "chr", "fco", "md", "mohd", "ph", "st", "th", "wm"})
_JOINS = frozenset({"", " ", " ’", " ‘", " '", "’ ", "–", " - ", "- "})


class Token(NamedTuple):
    text: str
    start: int
    end: int


class Run(NamedTuple):
    tokens: list[Token]
    shape: str


def runs_in(text: str) -> Iterator[Run]:
    tokens: list[Token] = []
    shape, end, open_ended = "", 0, False
    for match in _TOKEN.finditer(text):
        word, letter, continues = _classify(match[0])
        if tokens and not (letter and open_ended and text[end : match.start()] in _JOINS):
            if shape.strip("P"):
                yield Run(tokens, shape)
            tokens, shape = [], ""
        if letter:
            end, open_ended = match.start() + len(word), continues
            tokens.append(Token(word, match.start(), end))
            shape += letter
    if shape.strip("P"):
        yield Run(tokens, shape)


@lru_cache(maxsize=100_000)
def _classify(written: str) -> tuple[str, str, bool]:
    """The token less a sentence's stop, its letter (none for a word of prose), and whether a run goes on after it."""
    word, folded = written.removesuffix("."), fold(written)
    stopped = word != written
    if word.islower():
        return word, "P" if folded in known.PARTICLES and not stopped else "", True
    if folded.replace(" ", "") in known.DEGREES:
        return written, "D", True
    if folded in known.HONORIFICS and word not in ("MS", "MR", "DR", "PR") and "." not in word:
        return written, "H", True
    if folded in known.SUFFIXES and (not word.isupper() or folded in ("ii", "iii")):
        return word, "J", not stopped
    if _INITIALS.fullmatch(written) and ("." in word or (len(word.strip("ª")) == 1 and stopped)):
        return written, "I", True
    parts = folded.split() or [""]
    if folded in known.SITE_ENDINGS:
        return word, "E", not stopped
    if not known.SITES.isdisjoint(parts) or folded.endswith(known.SITE_TAILS):
        return word, "S", not stopped
    if word.isupper() and _is_initials(word, folded):
        return written, "I" if stopped and len(parts) > 1 else "U", True
    if parts[-1] in known.ROLES or folded in known.FUNCTION_WORDS or folded.endswith(("ologist", "ologists", "ician")):
        return word, "R", not stopped
    if stopped and folded in _ABBREVIATED:
        return written, "W", True
    # An inner capital alone, as in "mRNA", makes no name; "d'Arcy" and "al-Sayed" are names.
    if not word[0].isupper() and re.split(r"\W", word)[0] not in known.PARTICLES | {"l"}:
        return word, "", True
    # "P-value"
    if len(parts[0]) == 1 and len(parts) > 1 and word[2:].islower():
        return word, "", True
    return word, "W", not stopped


def _is_initials(word: str, folded: str) -> bool:
    """Some lists put surnames in capitals."""
    letters = len(folded.replace(" ", ""))
    if letters < 3 or all(len(part) == 1 for part in folded.split()):
        return True
    return letters < 5 and not (counts(word).personal > 1 and re.search("[aeiouy]", folded))
