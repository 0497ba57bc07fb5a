"""What the Results page is asked to show, read from its address, and the addresses of its cells."""

import math
from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.urls import reverse
from django.utils.http import urlencode

from analysis.queries.article_table import ANSWERS, FIELDS, MAYBE_ELSEWHERE, TIES, ArticleTable, Variable
from analysis.queries.results import Cell, Results, Split, spelt
from analysis.queries.unknowns import OPTIONAL
from analysis.stats.frame import BELOW, FROM, IS, TESTS, Condition
from curation.errors import Refused
from curation.views.access import SignedInRequest
from curation.views.parameters import text

# A number with more values than this is split at a threshold.
FEW_NUMBERS = 7
MOST_TICKS = 300


class Picker(NamedTuple):
    """A variable, and which of its values count as yes. Their parameters hold its name, so they suit no other."""

    role: str
    split: Split
    # Each value's spelling, label and count. Empty for ties, and for a threshold.
    ticks: list[tuple[str, str, int]]

    @property
    def parameter(self) -> str:
        return f"{self.role}.{self.split.variable.column}"


class Choices:
    def __init__(self, request: SignedInRequest, table: ArticleTable) -> None:
        self._request, self.table = request, table
        if (counting := text(request, "roll_up")) not in table.reader.countings:
            raise Refused(f"This study has no way to roll up to “{counting[:200]}”.")
        self._everything = Results(table, counting)
        self.without_elsewhere = text(request, "elsewhere") == "out"
        self.only = self._picker("only", self._variable("only", self.describing))
        narrowing = [Condition(IS, MAYBE_ELSEWHERE, ["0"])] * self.without_elsewhere
        self.results = Results(table, counting, narrowing + ([self.only.split.yes] if self.only else []))
        self.definition = self._variable("tie", self.ties, self._usual_tie)
        self.by = self._variable("by", self.describing, [table.variables.get("year"), *self._telling])

    def _of_kind(self, *kinds: str) -> list[Variable]:
        return [each for kind in kinds for each in self.table.variables.values() if each.kind == kind]

    @cached_property
    def ties(self) -> list[Variable]:
        return self._of_kind(TIES)

    @cached_property
    def describing(self) -> list[Variable]:
        return self._of_kind(ANSWERS, FIELDS)

    @property
    def everything(self) -> list[Variable]:
        return self.ties + self.describing

    @property
    def _usual_tie(self) -> list[Variable | None]:
        return [self.table.variables.get("industry_tie"), *self.ties]

    @property
    def _telling(self) -> list[Variable]:
        """The study's own choice questions, which are its likeliest outcomes."""
        return [each for each in self.describing if each.choices and each.question not in OPTIONAL]

    @cached_property
    def exposure(self) -> Picker | None:
        return self._picker("exposure", self._variable("exposure", self.everything, self._usual_tie))

    @cached_property
    def outcome(self) -> Picker | None:
        return self._picker("outcome", self._variable("outcome", self.everything, self._telling))

    def _variable(self, role: str, among: list[Variable], usual: Iterable[Variable | None] = ()) -> Variable | None:
        if role not in self._request.GET:
            return next((each for each in usual if each in among), None)
        name = text(self._request, role)
        if name and self.table.variables.get(name) not in among:
            raise Refused(f"This study has no field, question or definition “{name[:200]}” that fits here.")
        return self.table.variables.get(name)

    def _picker(self, role: str, variable: Variable | None) -> Picker | None:
        if variable is None:
            return None
        if variable.definition:
            return Picker(role, Split.of_ties(variable, self._everything.counting), [])
        name, levels = variable.column, self._everything.levels(variable)
        parameter = f"{role}.{name}"
        least = text(self._request, f"{parameter}.from")
        values = list(dict.fromkeys(filter(None, self._request.GET.getlist(parameter))))
        is_numeric = self.table.columns[name].is_numeric and not variable.choices
        if is_numeric and not values and (least or len(levels) > FEW_NUMBERS):
            least = (
                _number(least)
                if least
                else spelt(np.quantile(self._everything.numbers(variable), 0.5, method="higher"))
            )
            return Picker(role, Split(variable, name, least=least), [])
        if strange := [each for each in values if each not in levels and each not in self.table.columns[name].levels]:
            raise Refused(f"“{variable.label}” has no value “{strange[0][:200]}”.")
        usual = [each for each in levels if each.casefold() == "yes"] or list(levels)[:: -1 if is_numeric else 1][:1]
        offered = dict.fromkeys([*list(levels)[:MOST_TICKS], *values])
        ticks = [(each, variable.choices.get(each, each), levels.get(each, 0)) for each in offered]
        return Picker(role, Split(variable, name, values or usual), ticks)

    @property
    def outside_subgroup(self) -> list[tuple[str, Cell]]:
        """Why it is unknown whether some articles belong to it."""
        return self._everything.reasons(self.only.split.variable) if self.only else []

    @property
    def description(self) -> str:
        """What narrows the figures, for one that leaves the page."""
        parts = ["Statements that seem to point to forms elsewhere are left out."] * self.without_elsewhere
        if self.only:
            parts.append(f"Only where {self.only.split.variable.label} is {self.only.split.labels[0]}.")
        return " ".join(parts)


def _number(given: str) -> str:
    try:
        if math.isfinite(number := float(given)):
            return spelt(number)
    except ValueError:
        pass
    raise Refused(f"“{given[:200]}” is not a number.")


def address_of(conditions: Iterable[Condition]) -> str:
    """Each condition is numbered, since a cell may have two on one column."""
    parameters = {f"{test}.{column}.{n}": list(values) or [""] for n, (test, column, values) in enumerate(conditions)}
    return f"{reverse('result_articles')}?{urlencode(parameters, doseq=True)}"


def conditions_in(request: SignedInRequest, table: ArticleTable) -> list[Condition]:
    conditions = []
    for parameter, values in request.GET.lists():
        if "." in parameter:
            test, column, *_ = parameter.split(".")
            if test not in TESTS or column not in table.columns:
                raise Refused(f"The article table cannot be narrowed by “{parameter[:200]}”.")
            given = [_number(values[0])] if test in (FROM, BELOW) else list(filter(None, values))
            conditions.append(Condition(test, column, given))
    return conditions
