"""Line up the codings of one article, tie by tie, and name what they disagree on."""

from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import NamedTuple

Pair = tuple[int, int]


class Tie(NamedTuple):
    """A relation as ids. No author means the study; no name, an unnamed organisation."""

    author: int | None
    relationship: int
    name: int | None
    organisation_type: int | None


def pair(a: int, b: int) -> Pair:
    return (a, b) if a < b else (b, a)


def _same_organisation(a: Tie, b: Tie, linked: Container[Pair]) -> bool:
    return a.name == b.name or (a.name is not None and b.name is not None and pair(a.name, b.name) in linked)


@dataclass(slots=True)
class Row:
    """One tie as each coding gives it, or None where it does not."""

    cells: list[Tie | None]
    names_differ: bool = False

    @property
    def ties(self) -> list[Tie]:
        return [tie for tie in self.cells if tie]

    @property
    def found_by_all(self) -> bool:
        return None not in self.cells and not self.names_differ

    @property
    def relationships_differ(self) -> bool:
        return len({tie.relationship for tie in self.ties}) > 1

    @property
    def organisation_types(self) -> set[int]:
        # A coder who gave no type contradicts nobody.
        return {tie.organisation_type for tie in self.ties if tie.organisation_type}

    @property
    def agreed(self) -> bool:
        return self.found_by_all and not self.relationships_differ and len(self.organisation_types) < 2


Likeness = Callable[[Tie, Tie], float]


def align(
    sides: Sequence[Iterable[Tie]], linked: Container[Pair], likeness: Callable[[int, int], float] | None = None
) -> list[Row]:
    """Match ties one to one, surest matches first.

    `linked` holds the article's dyads. With `likeness`, names left over for one subject and relationship type are
    paired too, best first, so that a person sees them side by side.
    """
    passes: list[Likeness] = [
        lambda a, b: a.relationship == b.relationship and a.name == b.name,
        lambda a, b: a.relationship == b.relationship and _same_organisation(a, b, linked),
        lambda a, b: a.name == b.name,
        lambda a, b: _same_organisation(a, b, linked),
    ]
    if likeness:
        passes.append(
            lambda a, b: 1 + likeness(a.name, b.name) if a.relationship == b.relationship and a.name and b.name else 0
        )
    rows: list[Row] = []
    for index, side in enumerate(sides):
        unmatched = set(side)
        open_rows: dict[int | None, list[Row]] = defaultdict(list)
        for row in rows:
            row.cells.append(next((tie for tie in row.cells if tie in unmatched), None))
            if tie := row.cells[-1]:
                unmatched.remove(tie)
            else:
                open_rows[row.ties[0].author].append(row)
        by_author = defaultdict(list)
        for tie in sorted(unmatched, key=lambda tie: [value or 0 for value in tie]):
            by_author[tie.author].append(tie)
        for author, ties in by_author.items():
            for score in passes if author in open_rows else ():
                _match(open_rows[author], ties, score, linked)
            rows += [Row([*[None] * index, tie]) for tie in ties]
    return rows


def _match(rows: list[Row], ties: list[Tie], score: Likeness, linked: Container[Pair]) -> None:
    """Fill the last cell of rows from `ties`, which loses those that found a place."""
    offers = [
        (-best, index, tie)
        for index, row in enumerate(rows)
        if row.cells[-1] is None
        for tie in ties
        if (best := max(score(other, tie) for other in row.ties))
    ]
    for _, index, tie in sorted(offers, key=lambda offer: offer[:2]):
        row = rows[index]
        if row.cells[-1] is None and tie in ties:
            row.names_differ |= not any(_same_organisation(other, tie, linked) for other in row.ties)
            row.cells[-1] = tie
            ties.remove(tie)


def side_letters(count: int) -> list[str]:
    return [chr(ord("A") + index) if index < 26 else str(index + 1) for index in range(count)]


def differing_names(sides: Sequence[Iterable[Tie]]) -> Iterator[tuple[set[int], set[int]]]:
    """For each two sides, subject and relationship type: the names that only one gave, and only the other."""
    slots: list[dict[tuple[int | None, int], set[int]]] = [defaultdict(set) for _ in sides]
    for names, side in zip(slots, sides, strict=True):
        for tie in side:
            if tie.name:
                names[tie.author, tie.relationship].add(tie.name)
    for first, second in combinations(slots, 2):
        for key in first.keys() & second.keys():
            if (left := first[key] - second[key]) and (right := second[key] - first[key]):
                yield left, right
