"""A stored report's confusion tables, ready to show, and the articles behind a cell."""

from typing import Any, NamedTuple

from analysis.models import AgreementReport
from analysis.stats.agreement_report import cell_key
from curation.models import Article, Name
from curation.queries.sentences import Sentence, sentence_of


class Cell(NamedTuple):
    a: int
    b: int
    # "Consultant and Honorarium"
    title: str
    pairs: int
    # 0 for agreement, and up to 3 for the commonest confusions.
    heat: int


def cell_title(table: dict[str, Any], a: int, b: int) -> str | None:
    labels = {each["id"]: each["label"] for each in table["types"]}
    if a not in labels or (b and b not in labels):
        return None
    if a == b:
        return f"{labels[a]}, by both coders"
    return f"{labels[a]} against {labels[b]}" if b else f"{labels[a]}, by one coder only"


def confusion_table(table: dict[str, Any]) -> dict[str, Any]:
    """The lower triangle, since a cell does not tell which coder said what, and the commonest confusions."""
    counts = {frozenset((a, b)): count for a, b, count in table["confusion"]}
    most = max((count for a, b, count in table["confusion"] if b and a != b), default=1)

    def cell(a: int, b: int) -> Cell | None:
        if not (count := counts.get(frozenset((a, b)))):
            return None
        heat = 1 + (count >= most / 10) + (count >= most / 2) if b and a != b else 0
        return Cell(a, b, cell_title(table, a, b) or "", count, heat)

    types = table["types"]
    rows = [
        {
            "label": row["label"],
            "alone": cell(row["id"], 0),
            "cells": [cell(row["id"], column["id"]) for column in types[: index + 1]],
            "padding": len(types) - index - 1,
        }
        for index, row in enumerate(types)
    ]
    confused = [each for row in rows for each in row["cells"] if each and each.heat]
    return {"rows": rows, "commonest": sorted(confused, key=lambda each: -each.pairs)[:5]}


def articles_behind(group: str, table: str, a: int, b: int) -> list[list[int]]:
    """Pairs of article id and name id."""
    return AgreementReport.objects.values_list(f"behind__{cell_key(group, table, a, b)}", flat=True).first() or []


def sentences_behind(found: list[list[int]]) -> list[Sentence]:
    articles = Article.objects.in_bulk([article for article, _ in found])
    # Not only visible names: a correction may have taken the last use from a closed article's blind spelling.
    names = dict(Name.objects.filter(id__in=[name for _, name in found]).values_list("id", "text"))
    return [sentence_of(articles[article], *([names[name]] if name else [])) for article, name in found]
