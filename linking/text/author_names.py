"""An author's name as a list gives it, perhaps garbled, and the forms in which a statement may write it."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from anyascii import anyascii

TITLES = frozenset(
    {"dr", "drs", "mr", "mrs", "ms", "messrs", "miss", "prof", "profs", "professor", "professors", "sir"}
)
PARTICLES = frozenset(
    ("van", "von", "der", "den", "de", "del", "della", "da", "di", "dos", "du", "la", "le", "ten", "ter", "al", "el",
     "v", "d")
)  # fmt: skip
# An accented letter whose UTF-8 was read as Latin-1 and then spelt in ASCII: "MA14ller", "BAPhm", "RenA(c)".
_GARBLE = re.compile(r"(?<=[A-Za-z])(?<!Mc)(?<!Mac)(?<!De)A(?:\(c\)|[^a-z\s]{0,3})|^A[^a-z\s]{1,3}(?=[a-z])")
_SUFFIX = re.compile(r",? (?:Jr|Sr|II|III|IV|2nd|3rd)\b\.?")


class AuthorName(NamedTuple):
    surname: str
    given: str
    garbled: bool


@lru_cache(maxsize=1 << 16)
def fold(text: str) -> str:
    return re.sub(r"[^a-z0-9]", "", anyascii(text).lower())


def parse(name: str) -> AuthorName:
    """Reads "Surname, A.B.", "Surname AB" and "Ann B Surname". The given names become their folded initials."""
    name = _SUFFIX.sub("", name).strip()
    surname, comma, given = name.rpartition(", " if ", " in name else ",")
    if not comma:
        words = [word for word in name.split() if fold(word) not in TITLES] or [name]
        if len(words) > 1 and words[-1].isupper() and len(fold(words[-1])) <= 3 and not words[0].isupper():
            surname, given = " ".join(words[:-1]), words[-1]
        else:
            cut = next((i for i, word in enumerate(words) if i and word.lower() in PARTICLES - {"v", "d"}), -1)
            surname, given = " ".join(words[cut:]), " ".join(words[:cut])
    parts = re.findall(r"[^\W\d_]+", given)
    initials = "".join(part if part.isupper() and len(part) <= 3 else part[0] for part in parts)
    mended, garbles = (surname.title(), 0) if surname.isupper() else _GARBLE.subn("e", surname)
    return AuthorName(mended, fold(initials), garbles > 0)


def surname_and_initials(name: str) -> tuple[str, str]:
    """Both folded."""
    parsed = parse(name)
    return fold(parsed.surname), parsed.given


def initials_forms(name: AuthorName) -> Iterator[tuple[int, str]]:
    """Ways to abbreviate a name, each with a rank: 0 uses all that the author list knows."""
    parts = [part for part in re.split(r"[\s\-'’]+", name.surname) if fold(part)]
    if not parts or not name.given:
        return
    main = [part for part in parts if part.lower() not in PARTICLES] or parts
    whole = {"".join(fold(part)[0] for part in some) for some in (parts, main)}
    capitals = fold("".join(filter(str.isupper, name.surname)))
    whole |= {capitals, fold(re.sub(r"(Ma?c|De|Di|La|Le)?([A-Z])[a-z]*", r"\1\2", name.surname))}
    partial = {fold(part)[0] for part in (parts[0], main[0], main[-1])}
    for rank, endings in ((0, whole - {""}), (1, partial)):
        for ending in endings:
            yield rank, name.given + ending
            yield rank + 2, name.given[0] + ending
            yield rank + 2, name.given[:2] + ending
            # Some people go by their middle name.
            if name.given[1:]:
                yield rank + 4, name.given[1:] + ending


def surname_forms(name: AuthorName) -> Iterator[tuple[int, str]]:
    yield 0, fold(name.surname)
    for part in re.split(r"[\s\-]+", name.surname):
        if len(part) > 3 and part.lower() not in PARTICLES:
            yield 1, fold(part)
