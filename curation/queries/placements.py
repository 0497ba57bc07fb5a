"""What a run says of names. A run never changes, so a job can read this before it takes the study's lock."""

from collections import defaultdict
from collections.abc import Collection
from typing import Any

from django.db.models import QuerySet

from curation.models import Placement
from curation.prepared import prepared
from linking.names.doubts import Known
from linking.names.resolver import Placed


class Placements:
    """Reads each row once. A name that came after the run is left out of every answer."""

    def __init__(self, run_id: int | None) -> None:
        self.run_id = run_id or 0
        self._group_of: dict[int, int] = {}
        self._groups: dict[int, dict[int, Placed]] = defaultdict(dict)
        self._types: dict[int, dict[str, float]] = {}
        self._known: dict[int, Known] = {}

    def with_group_mates(self, names: Collection[int]) -> dict[int, Placed]:
        if unread := _lacking(names, self._group_of):
            for name, *row in prepared(_group_mates, self.run_id, unread):
                placed = Placed._make(row)
                self._group_of[name], self._groups[placed.group][name] = placed.group, placed
        groups = dict.fromkeys(self._group_of[name] for name in names if name in self._group_of)
        return {name: placed for group in groups for name, placed in self._groups[group].items()}

    def types(self, names: Collection[int]) -> dict[int, dict[str, float]]:
        if unread := _lacking(names, self._types):
            rows = prepared(lambda run, ids: _rows(run, ids).values_list("name_id", "types"), self.run_id, unread)
            self._types.update(rows)
        return {name: self._types[name] for name in names if name in self._types}

    def known(self, names: Collection[int]) -> dict[int, Known]:
        if unread := _lacking(names, self._known):
            rows = prepared(
                lambda run, ids: _rows(run, ids).values_list("name_id", *Known._fields), self.run_id, unread
            )
            self._known.update((row[0], Known._make(row[1:])) for row in rows)
        return {name: self._known[name] for name in sorted(names) if name in self._known}


def _lacking(names: Collection[int], read: Collection[int]) -> list[int]:
    return [name for name in names if name not in read]


def _rows(run_id: int, names: Collection[int]) -> QuerySet[Placement]:
    return Placement.objects.filter(run_id=run_id, name_id__among=names)


def _group_mates(run_id: int, names: Collection[int]) -> "QuerySet[Placement, Any]":
    mates = Placement.objects.filter(run_id=run_id, group__in=_rows(run_id, names).values("group"))
    return mates.values_list("name_id", *Placed._fields)
