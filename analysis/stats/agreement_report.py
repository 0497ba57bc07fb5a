"""The Agreement page's figures, as plain data."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache
from itertools import combinations
from typing import Any

from analysis.stats.comparison import BlindCoding, Comparison, Sample

GROUPS = {"independent": "Independent coders", "assisted": "With suggestions", "model": "People and the model"}
TABLES = ("relationship", "organisation")


@dataclass(slots=True)
class CodedArticle:
    id: int
    # In order of coder's name.
    codings: list[BlindCoding]
    # The name that stands for each linked name.
    same: Mapping[int, int]


def build_report(
    articles: Iterable[CodedArticle], labels: Mapping[int, str], name_order: Callable[[Any], Any]
) -> tuple[dict[str, Any], dict[str, list[list[int | None]]]]:
    """The figures of each group, and for each confusion cell the articles behind it, each with one of its names."""
    pooled: dict[str, list[Comparison]] = defaultdict(list)
    by_pair: dict[str, dict[tuple[str, str], list[Comparison]]] = defaultdict(lambda: defaultdict(list))
    for article in articles:
        independent = [coding for coding in article.codings if not (coding.assisted or coding.by_model)]
        # Alpha takes three or more coders of one article together, not pair by pair.
        if len(independent) > 2:
            pooled["independent"].append(Comparison(article.id, independent, article.same))
        for a, b in combinations(article.codings, 2):
            group = "model" if a.by_model or b.by_model else "assisted" if a.assisted or b.assisted else "independent"
            comparison = Comparison(article.id, (a, b), article.same)
            by_pair[group][a.coder, b.coder].append(comparison)
            if group != "independent" or len(independent) == 2:
                pooled[group].append(comparison)

    groups = [group for group in GROUPS if group == "independent" or group in pooled]
    behind: dict[str, dict[int, int | None]] = defaultdict(dict)
    for group in groups:
        for comparison in pooled[group]:
            for cell, names in comparison.names.items():
                behind[cell_key(group, *cell)][comparison.article] = min(names, key=name_order)
    report = {group: _group(pooled[group], by_pair[group], labels) for group in groups}
    return report, {cell: [list(found) for found in each.items()] for cell, each in behind.items()}


def cell_key(group: str, table: str, a: int, b: int) -> str:
    return f"{group}:{table}:{max(a, b)}:{min(a, b)}"


def _group(
    comparisons: list[Comparison], pairs: Mapping[tuple[str, str], list[Comparison]], labels: Mapping[int, str]
) -> dict[str, Any]:
    whole = Sample(comparisons)

    # A study's only pair, or its only period, is the whole group again.
    @cache
    def summary(part: tuple[Comparison, ...]) -> dict[str, Any]:
        sample = whole if list(part) == comparisons else Sample(part)
        return {"articles": sample.articles, **sample.figures()}

    period, periods = _by_period(comparisons)
    return summary(tuple(comparisons)) | {
        "pairs": [{"coders": list(pair), **summary(tuple(part))} for pair, part in sorted(pairs.items())],
        "period": period,
        "periods": [{"start": day.isoformat(), **summary(tuple(part))} for day, part in sorted(periods.items())],
        "tables": {table: _table(whole, table, labels) for table in TABLES},
    }


def _table(sample: Sample, table: str, labels: Mapping[int, str]) -> dict[str, Any]:
    confusion = sample.confusion(table)
    used = {code for cell in confusion for code in cell if code}
    types: list[dict[str, Any]] = [{"id": code, "label": labels[code], **sample.of_label(table, code)} for code in used]
    return {
        "types": sorted(types, key=lambda each: (-each["after"]["n"], each["label"])),
        "confusion": [[*cell, count] for cell, count in sorted(confusion.items())],
    }


def _by_period(comparisons: Sequence[Comparison]) -> tuple[str, dict[date, list[Comparison]]]:
    """By the finest of day, week and month that makes few enough points to read."""
    starts: dict[str, Callable[[date], date]] = {
        "day": lambda day: day,
        "week": lambda day: day - timedelta(days=day.weekday()),
        "month": lambda day: day.replace(day=1),
    }
    days = {comparison.day for comparison in comparisons}
    period = next((name for name, start in starts.items() if len(set(map(start, days))) <= 20), "month")
    parts = defaultdict(list)
    for comparison in comparisons:
        parts[starts[period](comparison.day)].append(comparison)
    return period, parts
