"""The codebook's log, in words."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from django.db.models import QuerySet

from curation.models import Code, CodeChange


class Difference(NamedTuple):
    field: str
    removed: list[str]
    added: list[str]


def changes() -> QuerySet[CodeChange]:
    return CodeChange.objects.select_related("code", "by").order_by("-id")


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
    }.items():
        before, after = (_lines(side.get(field)) for side in (change.before, change.after))
        removed, added = [line for line in before if line not in after], [line for line in after if line not in before]
        if removed or added:
            yield Difference(title, removed, added)


def _lines(value: str | list[str] | None) -> list[str]:
    return [value] if isinstance(value, str) and value else list(value or [])
