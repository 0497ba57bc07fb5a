"""Pair the lines of two author lists of one article. Names never join authors across articles."""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from typing import NamedTuple

from linking.text.author_names import fold, surname_and_initials

_SHORT_NAME = re.compile(r"(?!D[aeiou]|L[ae])(?:[A-Z][aeiou]|Al|An|Ed)")


class Line(NamedTuple):
    name: str
    position: int | None


def pair_lines(ours: Sequence[Line], theirs: Sequence[Line]) -> dict[int, int]:
    """Our index for each of theirs. A test pairs two lines only if it fits no other line that is left."""
    pairs: dict[int, int] = {}
    for test in _TESTS:
        if len(pairs) == min(len(ours), len(theirs)):
            break
        own, other = _by(test, ours, set(pairs.values())), _by(test, theirs, set(pairs))
        for key, found in other.items():
            if len(found) == 1 == len(own.get(key, ())) and _fit(ours[own[key][0]].name, theirs[found[0]].name):
                pairs[found[0]] = own[key][0]
    return pairs


def look_up(ours: Sequence[Line], theirs: Sequence[Line]) -> dict[int, int]:
    """As `pair_lines`, for names that are no list: several may mean one line, and none rules a line out."""
    pairs: dict[int, int] = {}
    for test in _TESTS:
        own = _by(test, ours, set())
        for key, found in _by(test, theirs, set(pairs)).items():
            if len(lines := own.get(key, [])) == 1:
                pairs |= {index: lines[0] for index in found if _fit(ours[lines[0]].name, theirs[index].name)}
    return pairs


def _by(test: Callable[[Line], Hashable], lines: Sequence[Line], taken: set[int]) -> dict[Hashable, list[int]]:
    found = defaultdict(list)
    for index, line in enumerate(lines):
        if index not in taken and line.name and (key := test(line)):
            found[key].append(index)
    return found


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name)


def _first_initial(line: Line) -> tuple[str, str]:
    surname, initials = surname_and_initials(line.name)
    return surname, initials[:1]


def _last_word(line: Line) -> tuple[str, str]:
    """A name such as Ana García López does not say where its surname starts."""
    surname, comma, given = line.name.partition(",")
    if not comma or not _words(surname):
        return _first_initial(line)
    return fold(_words(surname)[-1]), fold(given)[:1]


_TESTS: tuple[Callable[[Line], Hashable], ...] = (
    lambda line: line,
    lambda line: tuple(sorted(map(fold, _words(line.name)))),
    lambda line: line.position and (line.position, *_first_initial(line)),
    lambda line: surname_and_initials(line.name),
    _first_initial,
    _last_word,
)


def _is_spelt_out(word: str) -> bool:
    """Yi and Bo are names, where two other letters are likelier to be initials or a particle."""
    return not word.isupper() and (len(word) > 2 or bool(_SHORT_NAME.fullmatch(word)))


def _fit(one: str, other: str) -> bool:
    """Not if each spells out a name that the other lacks, as "Li, Wei" and "Li, Wen" do, or their initials differ."""
    (surname, initials), (other_surname, others) = surname_and_initials(one), surname_and_initials(other)
    if surname == other_surname and not (set(initials) <= set(others) or set(others) <= set(initials)):
        return False
    first, second = ({fold(word) for word in _words(name) if _is_spelt_out(word)} for name in (one, other))
    if one == other or not (first - second and second - first) or fold(one) == fold(other):
        return True
    return any(a.startswith(b) or b.startswith(a) for a in first - second for b in second - first)
