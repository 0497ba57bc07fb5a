"""A table in memory, and the conditions that pick its rows. A column is read when it is first needed."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import isnan
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from analysis.stats.variables import Value, VariableNames

Mask = NDArray[np.bool_]

IS, NOT, FROM, BELOW, KNOWN, UNKNOWN = TESTS = ("is", "not", "from", "below", "known", "unknown")


class Condition(NamedTuple):
    """A row whose value is unknown passes no test but UNKNOWN. Values are spelt as the exported file spells them."""

    test: str
    column: str
    values: Sequence[str] = ()


@dataclass
class Column:
    meaning: str
    read: Callable[[], Sequence[Value]]
    # A word that stands for an unknown value, as a blank does.
    missing: str | None = None
    # Whether people typed its cells, which could then hold anything.
    is_free: bool = False

    @cached_property
    def values(self) -> Sequence[Value]:
        return self.read()

    @cached_property
    def levels(self) -> dict[str, Value]:
        """The known values, by their spelling."""
        return {str(each): each for each in dict.fromkeys(self.values) if each not in (None, self.missing)}

    @cached_property
    def is_numeric(self) -> bool:
        return not any(isinstance(each, str) for each in self.levels.values())

    @cached_property
    def _position(self) -> dict[Value, int]:
        return {value: position for position, value in enumerate(self.levels.values())}

    @cached_property
    def _codes(self) -> NDArray[np.int64]:
        position = self._position.get
        return np.array([position(each, -1) for each in self.values], np.int64)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        return np.array(self.values, float) if self.is_numeric else np.full(len(self.values), np.nan)

    def counts(self, rows: Mask) -> dict[str, int]:
        """Of each known value that these rows have."""
        counts = np.bincount(self._codes[rows] + 1, minlength=len(self.levels) + 1)[1:]
        return {level: count for level, count in zip(self.levels, counts.tolist(), strict=True) if count}

    def passes(self, test: str, values: Sequence[str]) -> Mask:
        if test in (FROM, BELOW):
            return self.numbers >= float(values[0]) if test == FROM else self.numbers < float(values[0])
        if test in (KNOWN, UNKNOWN):
            return (self._codes >= 0) == (test == KNOWN)
        listed = np.isin(self._codes, [self._position[self.levels[each]] for each in values if each in self.levels])
        return listed if test == IS else ~listed & (self._codes >= 0)


class Counts(Column):
    """Whole numbers that are worked out as an array, with NaN where unknown. Most tests then need no list."""

    def __init__(self, meaning: str, count: Callable[[], NDArray[np.float64]]) -> None:
        super().__init__(meaning, lambda: [None if isnan(each) else int(each) for each in self.numbers.tolist()])
        self._count = count

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        return self._count()

    def passes(self, test: str, values: Sequence[str]) -> Mask:
        return np.isnan(self.numbers) == (test == UNKNOWN) if test in (KNOWN, UNKNOWN) else super().passes(test, values)


@dataclass
class Frame:
    size: int
    columns: dict[str, Column] = field(default_factory=dict)
    names: VariableNames = field(default_factory=VariableNames)

    def add(self, wanted: str, column: Column) -> str:
        """Returns the name that the column was given."""
        self.columns[name := self.names.claim(wanted)] = column
        return name

    def where(self, conditions: Iterable[Condition]) -> Mask:
        rows = np.ones(self.size, bool)
        for test, column, values in conditions:
            rows &= self.columns[column].passes(test, values)
        return rows
