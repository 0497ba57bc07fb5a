"""How far two coders agree on one question, from the pairs of answers that each article gives."""

from collections import Counter
from collections.abc import Hashable, Sequence
from statistics import median
from typing import Any

from analysis.stats.agreement import cohen_kappa, concordance
from analysis.stats.tallies import resampled_tables

Pairs = Sequence[tuple[str, str]]
KAPPA, CONCORDANCE = "Cohen’s kappa", "Lin’s concordance"


def answer_agreement(articles: Sequence[Pairs], is_number: bool, unit: str) -> dict[str, Any]:
    """The figure, its name, and the share of pairs that are the same. Articles are resampled, in the order given."""
    pairs = [pair for each in articles for pair in each]
    if is_number:
        # Around the middle, or the squares of large numbers would swallow their differences.
        middle = median(float(a) for a, _ in pairs) if pairs else 0
        tallies = [_moments([(float(a) - middle, float(b) - middle) for a, b in each]) for each in articles]
        figure = concordance(resampled_tables(tallies)[""], unit)
    else:
        tallies = [{("", pair): count for pair, count in Counter(each).items()} for each in articles]
        figure = cohen_kappa(resampled_tables(tallies)[""], unit, "No two coders have both answered it.")
    same = sum(a == b for a, b in pairs) / len(pairs) if pairs else None
    return {"measure": CONCORDANCE if is_number else KAPPA, "articles": len(articles), "same": same, **figure}


def _moments(pairs: Sequence[tuple[float, float]]) -> dict[tuple[Hashable, Hashable], float]:
    sums = {
        "n": len(pairs),
        "a": sum(a for a, _ in pairs),
        "b": sum(b for _, b in pairs),
        "squares": sum(a * a + b * b for a, b in pairs),
        "distance": sum((a - b) ** 2 for a, b in pairs),
    }
    return {("", cell): total for cell, total in sums.items()}
