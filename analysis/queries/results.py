"""The figures of the Results page. Each count is of the rows of the article table that pass some conditions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from analysis.queries.article_table import (
    ANALYSED,
    CODING,
    FLOW,
    MAYBE_ELSEWHERE,
    PREDICTED,
    VERSION,
    ArticleTable,
    Variable,
)
from analysis.queries.tie_counts import ENDINGS, UNTYPED_TIES
from analysis.queries.unknowns import DISPUTED, EXCLUDED, NO_STATEMENT, NOT_CODED, TOO_EARLY
from analysis.stats.frame import BELOW, FROM, IS, KNOWN, NOT, UNKNOWN, Condition
from analysis.stats.proportions import Estimate, TwoByTwo, proportion
from curation.models import Article, Question
from curation.models.questions import EXCLUDE
from curation.queries.questions import choices_added_later

# A number with more values than this is grouped by quartile. Decades of years still come one by one.
MOST_NUMBERS = 60
IS_ANALYSED = Condition(IS, FLOW, [ANALYSED])


class Cell(NamedTuple):
    n: int
    conditions: Sequence[Condition]


@dataclass(frozen=True)
class Split:
    """A variable read as yes or no."""

    variable: Variable
    column: str
    # Yes is one of these values, or else a number of at least `least`.
    values: Sequence[str] = ()
    least: str = "1"
    # For ties: the column that counts all that either coder gave.
    upper: str = ""

    @classmethod
    def of_ties(cls, variable: Variable, counting: str) -> "Split":
        endings = ENDINGS[counting]
        return cls(variable, variable.column + endings.lower, upper=variable.column + endings.upper)

    @property
    def yes(self) -> Condition:
        return Condition(IS, self.column, self.values) if self.values else Condition(FROM, self.column, [self.least])

    @property
    def no(self) -> Condition:
        return self.yes._replace(test=NOT if self.values else BELOW)

    @property
    def unknown(self) -> Condition:
        return Condition(UNKNOWN, self.column)

    @property
    def at_most(self) -> "Split":
        return replace(self, column=self.upper or self.column)

    @property
    def labels(self) -> tuple[str, str]:
        if self.variable.definition:
            return "Yes", "No"
        if not self.values:
            return f"{self.least} or more", f"Below {self.least}"
        return " or ".join(self.variable.choices.get(each, each) for each in self.values), "Any other"


class Share(NamedTuple):
    part: Cell
    estimate: Estimate


class Prevalence(NamedTuple):
    label: str
    known: Cell
    agreed: Share
    # From all that either coder gave.
    either: Share
    unknown: Cell
    # The mean among the articles with a tie.
    organisations: float | None


class Crossing(NamedTuple):
    # Exposed, unexposed, unknown and all; in each, with the outcome, without it, unknown and all.
    cells: list[list[Cell]]
    risks: list[Estimate]
    table: TwoByTwo


class Results:
    """`only` narrows every figure but the flow."""

    def __init__(self, table: ArticleTable, counting: str = "", only: Sequence[Condition] = ()) -> None:
        self.table, self.counting, self.only = table, counting, only
        self._base = [IS_ANALYSED, *only]

    def count(self, *conditions: Condition) -> Cell:
        return Cell(int(self.table.where(conditions).sum()), conditions)

    def cell(self, *conditions: Condition) -> Cell:
        return self.count(*self._base, *conditions)

    @cached_property
    def disputed(self) -> Cell:
        return self.cell(Condition(IS, CODING, [Article.Status.DISPUTED]))

    def flow(self) -> list[tuple[str, int, Cell]]:
        """Each step's label, depth and articles. A step that no article takes is left out, but for the main ones."""

        def step(value: str, *more: Condition) -> Cell:
            return self.count(Condition(IS, FLOW, [value]), *more)

        exclude = next(each for each in self.table.variables.values() if each.question == EXCLUDE)
        unsettled = Condition(IS, exclude.why, [DISPUTED])
        steps = [
            ("Loaded", 0, self.count()),
            ("No statement found", 1, step(NO_STATEMENT)),
            ("Not yet coded", 0, step(NOT_CODED)),
            ("Excluded", 0, step(EXCLUDED)),
            *(
                (label, 2, step(EXCLUDED, Condition(IS, exclude.column, [key])))
                for key, label in exclude.choices.items()
            ),
            ("Reason disputed", 2, step(EXCLUDED, unsettled)),
            ("Analysed", 0, step(ANALYSED)),
            ("Still to adjudicate", 2, step(ANALYSED, Condition(IS, CODING, [Article.Status.DISPUTED]))),
            ("Excluded by only one coder so far", 2, step(ANALYSED, unsettled)),
        ]
        if self.only:
            steps.append(("Left by the filter, and in the figures", 0, self.cell()))
        return [(label, depth, cell) for label, depth, cell in steps if cell.n or not depth]

    def prevalence(self, variable: Variable, label: str, *group: Condition) -> Prevalence:
        split = Split.of_ties(variable, self.counting)
        known = self.cell(*group, Condition(KNOWN, split.column))
        bounds = (self.cell(*group, each.yes) for each in (split, split.at_most))
        agreed, either = (Share(part, proportion(part.n, known.n)) for part in bounds)
        counts = self.table.columns[variable.column + ENDINGS[self.counting].organisations].numbers
        mean = float(counts[self.table.where(agreed.part.conditions)].mean()) if agreed.part.n else None
        return Prevalence(label, known, agreed, either, self.cell(*group, split.unknown), mean)

    def reasons(self, variable: Variable) -> list[tuple[str, Cell]]:
        """Why it is unknown in some analysed articles."""
        if not variable.why:
            return []
        found = self.table.columns[variable.why].counts(self.table.where(self._base))
        said = {TOO_EARLY: "coded before one of its types or questions existed"} if variable.definition else {}
        return [(said.get(why, why), self.cell(Condition(IS, variable.why, [why]))) for why in sorted(found)]

    def predicted(self, variable: Variable) -> Cell | None:
        name = variable.column + PREDICTED
        return self.cell(Condition(FROM, name, ["1"])) if variable.definition and variable.definition.types else None

    def untyped(self, variable: Variable) -> Cell | None:
        """The articles that count as having no such tie, though one's organisation could be of the type."""
        if not (variable.definition and variable.definition.types):
            return None
        name = variable.column
        return self.cell(Condition(BELOW, name, ["1"]), Condition(FROM, name + UNTYPED_TIES, ["1"]))

    def lacked_choices(self, variable: Variable) -> list[tuple[str, Cell]]:
        """For each choice that was added later, the articles that were given another answer before it existed."""
        if not (variable.question and variable.choices):
            return []
        name, added = variable.column, choices_added_later(Question.objects.get(key=variable.question))
        cells = [
            (label, self.cell(Condition(NOT, name, [key]), Condition(BELOW, VERSION, [str(added[key])])))
            for key, label in variable.choices.items()
            if key in added
        ]
        return [(label, cell) for label, cell in cells if cell.n]

    def maybe_elsewhere(self) -> Cell:
        return self.count(IS_ANALYSED, Condition(IS, MAYBE_ELSEWHERE, ["1"]))

    def levels(self, variable: Variable) -> dict[str, int]:
        """Its values and their counts: in the question's order, or rising, or else the commonest first."""
        column = self.table.columns[variable.column]
        counts = column.counts(self.table.where(self._base))
        if variable.choices:
            return {choice: counts.get(choice, 0) for choice in variable.choices}
        key = float if column.is_numeric else lambda level: (-counts[level], level)
        return {level: counts[level] for level in sorted(counts, key=key)}

    def numbers(self, variable: Variable) -> np.ndarray:
        rows = self.table.where([*self._base, Condition(KNOWN, variable.column)])
        return self.table.columns[variable.column].numbers[rows]

    def groups(self, variable: Variable) -> list[tuple[str, list[Condition]]]:
        """They hold every analysed article once."""
        name, levels = variable.column, self.levels(variable)
        if self.table.columns[name].is_numeric and len(levels) > MOST_NUMBERS:
            quartiles = np.quantile(self.numbers(variable), [0, 0.25, 0.5, 0.75], method="higher")
            cuts = [spelt(each) for each in np.unique(quartiles)]
            groups = [
                (f"{low} to under {high}", [Condition(FROM, name, [low]), Condition(BELOW, name, [high])])
                for low, high in pairwise(cuts)
            ]
            groups.append((f"{cuts[-1]} or more", [Condition(FROM, name, cuts[-1:])]))
        else:
            present = (level for level, count in levels.items() if count)
            groups = [(variable.choices.get(level, level), [Condition(IS, name, [level])]) for level in present]
        unknown = Condition(UNKNOWN, name)
        return groups + [(f"{variable.label} unknown", [unknown])] * bool(self.cell(unknown).n)

    def crossing(self, exposure: Split, outcome: Split) -> Crossing:
        rows, columns = ([[each.yes], [each.no], [each.unknown], []] for each in (exposure, outcome))
        cells = [[self.cell(*row, *column) for column in columns] for row in rows]
        a, b, c, d = (cell.n for row in cells[:2] for cell in row[:2])
        return Crossing(cells, [proportion(a, a + b), proportion(c, c + d)], TwoByTwo(a, b, c, d))


def spelt(number: float) -> str:
    return np.format_float_positional(number, trim="-")
