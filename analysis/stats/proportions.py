"""Proportions and two-by-two tables, with 95% intervals. A figure that does not exist says why."""

from math import exp, sqrt
from statistics import NormalDist
from typing import NamedTuple

_Z = NormalDist().inv_cdf(0.975)


class Estimate(NamedTuple):
    value: float | None = None
    low: float | None = None
    high: float | None = None
    # Why the value, or only its interval, is missing.
    undefined: str = ""


def proportion(part: int, whole: int) -> Estimate:
    """With Wilson's score interval, uncorrected."""
    if not whole:
        return Estimate(undefined="no article is known")
    centre, spread = part + _Z**2 / 2, _Z * sqrt(part * (whole - part) / whole + _Z**2 / 4)
    low = (centre - spread) / (whole + _Z**2) if part else 0.0
    high = (centre + spread) / (whole + _Z**2) if part < whole else 1.0
    return Estimate(part / whole, low, high)


def _ratio(value: float, variance_of_log: float) -> Estimate:
    factor = exp(_Z * sqrt(variance_of_log))
    return Estimate(value, value / factor, value * factor)


class TwoByTwo(NamedTuple):
    """The exposed with and without the outcome, then the unexposed with and without it."""

    a: float
    b: float
    c: float
    d: float

    def _empty_margin(self) -> str:
        a, b, c, d = self
        margins = {
            "no article is exposed": a + b,
            "no article is unexposed": c + d,
            "no article has the outcome": a + c,
            "every article has the outcome": b + d,
        }
        return next((reason for reason, total in margins.items() if not total), "")

    def risk_ratio(self) -> Estimate:
        """With Katz's interval."""
        a, b, c, d = self
        if reason := self._empty_margin():
            return Estimate(undefined=reason)
        if not c:
            return Estimate(undefined="no unexposed article has the outcome")
        if not a:
            return Estimate(0.0, undefined="no exposed article has the outcome")
        return _ratio(a * (c + d) / (c * (a + b)), b / (a * (a + b)) + d / (c * (c + d)))

    def odds_ratio(self) -> Estimate:
        """The sample odds ratio, with Woolf's interval."""
        a, b, c, d = self
        if reason := self._empty_margin():
            return Estimate(undefined=reason)
        if 0 in self:
            return Estimate(0.0 if b and c else None, undefined="a cell is empty")
        return _ratio(a * d / (b * c), 1 / a + 1 / b + 1 / c + 1 / d)

    def corrected(self) -> "TwoByTwo | None":
        """Haldane and Anscombe's half in each cell, where an empty cell is all that stands in the way."""
        return TwoByTwo(*(cell + 0.5 for cell in self)) if 0 in self and not self._empty_margin() else None
