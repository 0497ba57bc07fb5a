"""Compare coders' ties article by article, and give the agreement of any set of articles."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import combinations
from typing import Any

from analysis.stats import masi
from analysis.stats.agreement import Figure, cohen_kappa, krippendorff_alpha, pooled_f1, relabelled
from analysis.stats.tallies import resampled_tables

STAGES = ("before", "after")
MEASURES = {
    "f1": "Pooled F1",
    "tie_f1": "Pooled F1, ignoring relationship type",
    "alpha": "Krippendorff’s alpha, MASI distance",
    "declares": "Cohen’s kappa: declares anything",
    "relationship": "Cohen’s kappa: relationship type",
    "organisation": "Cohen’s kappa: organisation type",
}
_NONE: frozenset = frozenset()

# Author, relationship, name and organisation type, as ids.
Tie = tuple[int | None, int, int | None, int | None]
# The labels that two coders gave, and the name that they are about.
Match = tuple[int | None, int | None, int | None]


@dataclass(slots=True)
class BlindCoding:
    coder: str
    day: date
    assisted: bool
    by_model: bool
    ties: Sequence[Tie]


class _Reading:
    """One coding's ties, with each name replaced by the one that stands for it."""

    def __init__(self, ties: Sequence[Tie], same: Mapping[Any, int]) -> None:
        subjects = defaultdict(set)
        self.types: dict[int | None, list[int]] = defaultdict(list)
        for author, relationship, name, organisation_type in ties:
            name = same.get(name, name)
            subjects[author].add((relationship, name))
            if organisation_type and name:
                self.types[name].append(organisation_type)
        self.subjects = {author: frozenset(relations) for author, relations in subjects.items()}


def _relationship_matches(a: frozenset, b: frozenset) -> Iterator[Match]:
    """Pair one subject's relations one to one: those that are equal, then those that name one organisation."""
    for relationship, name in a & b:
        yield relationship, relationship, name
    if a != b:
        spare = defaultdict(list)
        for relationship, name in sorted(b - a, key=lambda relation: relation[0]):
            spare[name].append(relationship)
        for relationship, name in sorted(a - b, key=lambda relation: relation[0]):
            yield relationship, spare[name].pop(0) if spare[name] else None, name
        yield from ((None, relationship, name) for name, left in spare.items() for relationship in left)


def _usual(types: list[int]) -> int:
    return max(sorted(set(types)), key=types.count)


class Comparison:
    """Two or more codings of one article, each compared with every other, before and after name linking."""

    def __init__(self, article: int, codings: Sequence[BlindCoding], same: Mapping[Any, int]) -> None:
        self.article, self.day = article, max(coding.day for coding in codings)
        self.tally: dict[tuple[Hashable, Hashable], float] = defaultdict(float)
        self.values: dict[str, list[frozenset]] = {stage: [] for stage in STAGES}
        # For each table and unordered cell after linking, the names behind it.
        self.names: dict[tuple[str, int, int], set[int | None]] = defaultdict(set)
        for stage, names in zip(STAGES, ({}, same), strict=True):
            readings = [_Reading(coding.ties, names) for coding in codings]
            self._count_subjects(stage, readings)
            for a, b in combinations(readings, 2):
                self._count_pair(stage, a, b)

    def _count_subjects(self, stage: str, readings: list[_Reading]) -> None:
        subjects = {author for reading in readings for author in reading.subjects}
        if not subjects:
            return
        distance = 0.0
        for author in subjects:
            values = [reading.subjects.get(author, _NONE) for reading in readings]
            self.values[stage] += values
            for a, b in combinations(values, 2):
                distance += masi.distance(a, b)
        table = (stage, "alpha")
        self.tally[table, "units"] = len(subjects)
        self.tally[table, "values"] = len(subjects) * len(readings)
        self.tally[table, "distance"] = 2 * distance / (len(readings) - 1)

    def _count_pair(self, stage: str, a: _Reading, b: _Reading) -> None:
        self.tally[(stage, "declares"), (bool(a.subjects), bool(b.subjects))] += 1
        relationships: list[Match] = []
        for author in a.subjects.keys() | b.subjects.keys():
            relationships += _relationship_matches(a.subjects.get(author, _NONE), b.subjects.get(author, _NONE))
        types = [(_usual(a.types[name]), _usual(b.types[name]), name) for name in a.types.keys() & b.types.keys()]
        for table, matches in (("relationship", relationships), ("organisation", types)):
            for first, second, name in matches:
                self.tally[(stage, table), (first, second)] += 1
                if stage == "after":
                    self.names[(table, *unordered(first, second))].add(name)


def unordered(a: int | None, b: int | None) -> tuple[int, int]:
    """A cell that does not tell which coder said what. 0 stands for a tie that one of them lacks."""
    a, b = a or 0, b or 0
    return (a, b) if a > b else (b, a)


class Sample:
    """Comparisons, resampled by article. Their order decides the intervals, so it must not depend on row order."""

    def __init__(self, comparisons: Sequence[Comparison]) -> None:
        self.comparisons = comparisons
        tallies: dict[int, Counter] = defaultdict(Counter)
        for comparison in comparisons:
            tallies[comparison.article].update(comparison.tally)
        self.articles = len(tallies)
        self.tables = resampled_tables(list(tallies.values()))

    def figures(self) -> dict[str, dict[str, Figure]]:
        return {stage: self._figures(stage) for stage in STAGES}

    def _figures(self, stage: str) -> dict[str, Figure]:
        ties, subjects, declares, types = (
            self.tables[stage, table] for table in ("relationship", "alpha", "declares", "organisation")
        )
        expected = masi.expected_distance(Counter(value for each in self.comparisons for value in each.values[stage]))
        figures = {
            "f1": pooled_f1(ties, "relations"),
            "tie_f1": pooled_f1(relabelled(ties, {}, True), "relations"),
            "alpha": krippendorff_alpha(subjects, expected, "subjects"),
            "declares": cohen_kappa(declares, "pairs of codings", ""),
            "relationship": cohen_kappa(ties, "ties found by both", "The coders found no tie in common."),
            "organisation": cohen_kappa(types, "organisations", "No organisation was given a type by both coders."),
        }
        for figure in figures.values() if not self.articles else ():
            figure["undefined"] = "No closed article has blind codings by two people who worked without suggestions."
        return figures

    def of_label(self, table: str, label: int) -> dict[str, Figure]:
        """One type against all the others."""
        unit = "relations" if table == "relationship" else "labels"
        figures = {stage: pooled_f1(self.tables[stage, table], unit, label) for stage in STAGES}
        against_others = relabelled(self.tables["after", table], {label: True}, False)
        unit = "ties found by both" if table == "relationship" else "organisations"
        return figures | {"kappa": cohen_kappa(against_others, unit, "The coders found no tie in common.")}

    def confusion(self, table: str) -> Counter[tuple[int, int]]:
        counts: Counter[tuple[int, int]] = Counter()
        for cell, totals in self.tables["after", table].items():
            counts[unordered(*cell)] += int(totals[0])
        return counts
