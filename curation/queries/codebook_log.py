"""The codebook's log, in words."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.db.models import QuerySet

from curation.models import Code, CodeChange


class Difference(NamedTuple):
    field: str
    removed: list[str]
    added: list[str]


def changes() -> QuerySet[CodeChange]:
    return CodeChange.objects.select_related("code", "question", "by").order_by("-id")


def described(log: Iterable[CodeChange]) -> list[tuple[CodeChange, Code | None, list[Difference]]]:
    """Each change, with the other code of a merge, and the wording that it removed and added."""
    codes = Code.objects.in_bulk()
    return [
        (
            change,
            codes.get(change.after.get("merged_into_id") or change.before.get("merged_into_id") or 0),
            list(_differences(change)),
        )
        for change in log
    ]


def _differences(change: CodeChange) -> Iterator[Difference]:
    for field, title in {
        "label": "Name",
        "definition": "Definition",
        "examples": "Examples",
        "aliases": "Aliases",
        "choices": "Choices",
        "required": "Coders",
        "asked_if": "Asked only after",
        "ahead_of": "Ahead of",
    }.items():
        before, after = (_lines(side.get(field)) for side in (change.before, change.after))
        removed, added = [line for line in before if line not in after], [line for line in after if line not in before]
        if removed or added:
            yield Difference(title, removed, added)
        elif before != after:
            yield Difference(f"Order of {title.lower()}", [], after)


def _lines(value: Any) -> list[str]:
    if isinstance(value, bool):
        return ["must answer"] * value
    if isinstance(value, dict):
        return [f"{key}: {choice}" for key, chosen in sorted(value.items()) for choice in chosen]
    lines = [value] if isinstance(value, str) and value else value or []
    return [each if isinstance(each, str) else each["label"] + " (retired)" * each["retired"] for each in lines]
