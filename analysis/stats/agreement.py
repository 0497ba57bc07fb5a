"""Agreement coefficients from resampled tables.

A cell of a confusion table is the pair of labels that two coders gave. None means that the coder lacks the item.
"""

from collections.abc import Hashable, Iterable
from typing import TypedDict

import numpy as np

from analysis.stats.tallies import RESAMPLES, Table, Totals


class Figure(TypedDict):
    """`low` and `high` bound a 95% interval. Where there is no value, `undefined` says why."""

    value: float | None
    low: float | None
    high: float | None
    n: int
    unit: str
    undefined: str


def undefined(reason: str, unit: str, n: int = 0) -> Figure:
    return Figure(value=None, low=None, high=None, n=n, unit=unit, undefined=reason)


def pooled_f1(table: Table, unit: str, label: Hashable = None) -> Figure:
    """Twice the items that both coders gave, over the items that each gave. With `label`, of that label alone."""

    def counts(given: Hashable) -> bool:
        return given is not None and label in (None, given)

    given = _sum(totals for cell, totals in table.items() for each in cell if counts(each))
    if not given[0]:
        return undefined("Neither coder gave any.", unit)
    shared = _sum(totals for (a, b), totals in table.items() if a == b and counts(a))
    return _figure(_ratio(2 * shared, given), given[0], unit)


def cohen_kappa(table: Table, unit: str, if_empty: str) -> Figure:
    """Over the items that both coders labelled."""
    both = {cell: totals for cell, totals in table.items() if None not in cell}
    n = _sum(both.values())
    if not n[0]:
        return undefined(if_empty, unit)
    labels = {label for cell in both for label in cell}
    if len(labels) == 1:
        return undefined("Both coders used a single category throughout.", unit, int(n[0]))
    chance = _sum(
        _sum(totals for (a, _), totals in both.items() if a == label)
        * _sum(totals for (_, b), totals in both.items() if b == label)
        for label in labels
    )
    agreed = _sum(totals for (a, b), totals in both.items() if a == b)
    return _figure(_ratio(n * agreed - chance, n * n - chance), n[0], unit)


def concordance(table: Table, unit: str) -> Figure:
    """Lin's coefficient, which is kappa with squared differences as its weights. From sums over pairs of numbers."""
    if not table:
        return undefined("No two coders have both answered it.", unit)
    n = table["n"]
    chance = n * table["squares"] - 2 * table["a"] * table["b"]
    # A resample of one value alone leaves rounding error where there should be nothing.
    chance[chance <= 1e-12 * n * table["squares"]] = 0
    if not chance[0]:
        return undefined("Both coders gave one number throughout.", unit, int(n[0]))
    return _figure(1 - _ratio(n * table["distance"], chance), n[0], unit)


def krippendorff_alpha(table: Table, expected: float, unit: str) -> Figure:
    """From the cells "units", "values" and "distance". Resamples keep the whole sample's expected distance."""
    if not table:
        return undefined("Neither coder gave any relation.", unit)
    n = table["units"][0]
    if not expected:
        return undefined("Every subject was given the same relations, which is a single category.", unit, int(n))
    return _figure(1 - _ratio(table["distance"], table["values"]) / expected, n, unit)


def relabelled(table: Table, labels: dict[Hashable, Hashable], others: Hashable) -> Table:
    """The table with its labels replaced. A missing item stays missing."""
    labels = {None: None, **labels}
    merged: Table = {}
    for (a, b), totals in table.items():
        cell = labels.get(a, others), labels.get(b, others)
        merged[cell] = merged.get(cell, 0) + totals
    return merged


def _sum(parts: Iterable[Totals]) -> Totals:
    return sum(parts, np.zeros(RESAMPLES + 1))


def _ratio(above: Totals, below: Totals) -> Totals:
    return np.divide(above, below, out=np.full_like(above, np.nan), where=below != 0)


def _figure(values: Totals, n: float, unit: str) -> Figure:
    low = high = None
    resamples = values[1:][~np.isnan(values[1:])]
    # Resamples that never differ, as of one article or of perfect agreement, say nothing about the uncertainty.
    if resamples.size and np.ptp(resamples) > 1e-12:
        low, high = (round(float(bound), 10) for bound in np.percentile(resamples, [2.5, 97.5]))
    return Figure(value=round(float(values[0]), 10), low=low, high=high, n=int(n), unit=unit, undefined="")
