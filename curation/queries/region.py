"""A region is a set of names that no group of the model and no standing decision ties to a name outside it.

Its clusters can be worked out from it alone, so a decision costs as much as its region, not as much as the study.
"""

from collections.abc import Collection, Container, Iterable
from copy import copy
from dataclasses import dataclass, field
from datetime import datetime
from functools import cached_property, lru_cache
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast, Length

from curation.models import Decision, Mention, Name
from curation.prepared import prepared
from curation.queries.placements import Placements
from linking.names.resolver import Bonds, Placed, Ruling

_BY_PAIR = (Decision.Kind.SAME, Decision.Kind.ADJUDICATE)
# Characters of JSON. A decision with more is parsed once, not at every gesture that touches one of its names.
LARGE = 4_000


def ruling_of(decision: Decision, within: Container[int] | None = None) -> Ruling:
    """`within` leaves out the parts of a decision that lie elsewhere."""
    together = decision.together
    if within is not None and len(together) > 1:
        together = [names for names in together if names[0] in within]
    return Ruling(
        decision.pk, together, decision.apart, decision.kind in _BY_PAIR, decision.kind == Decision.Kind.ACCEPT
    )


def standing_decisions(names: Collection[int]) -> list[Decision]:
    """To read, never to save: a large bulk decision has only the parts that hold one of these names."""
    small, narrowed = [], []
    for pk, created_at, kind, characters in prepared(_mentioning, names):
        if characters < LARGE or kind not in (Decision.Kind.ACCEPT, Decision.Kind.TYPE):
            small.append(pk)
            continue
        whole, part_of = _parsed(pk, created_at)
        parts, decision = sorted({part_of[name] for name in names if name in part_of}), copy(whole)
        decision.together = whole.together and [whole.together[part] for part in parts]
        decision.bulk = whole.bulk and [whole.bulk[part] for part in parts]
        narrowed.append(decision)
    if not small:
        return narrowed
    return prepared(lambda ids: Decision.objects.filter(id__among=ids).defer("clusters_before"), small) + narrowed


def _mentioning(names: Collection[int]) -> "QuerySet[Decision, Any]":
    mentioned = Mention.objects.filter(name_id__among=names).values("decision_id")
    size = Length(Cast("together", TextField())) + Length(Cast("bulk", TextField()))
    return Decision.objects.standing().filter(id__in=mentioned).values_list("id", "created_at", "kind", size)


@lru_cache(32)
def _parsed(pk: int, created_at: datetime) -> tuple[Decision, dict[int, int]]:
    """With each name's part. A decision never changes, and its time tells it from that of a restored database."""
    decision = Decision.objects.defer("clusters_before").get(pk=pk)
    return decision, {name: part for part, (_, names) in enumerate(decision.values) for name in names}


def all_bonds() -> Bonds:
    return Bonds(map(ruling_of, Decision.objects.standing().only("kind", "together", "apart")))


@dataclass
class Region:
    placements: Placements
    placed: dict[int, Placed] = field(default_factory=dict)
    decisions: dict[int, Decision] = field(default_factory=dict)

    @classmethod
    def around(cls, names: Iterable[int], run_id: int | None) -> "Region":
        region = cls(Placements(run_id))
        region.extend(names)
        return region

    @classmethod
    def whole(cls, run_id: int | None) -> "Region":
        return cls.around(Name.objects.values_list("id", flat=True), run_id)

    def extend(self, names: Iterable[int]) -> None:
        wanted = set(names)
        while wanted := wanted - self.placed.keys():
            found = {name: Placed(name) for name in wanted}
            found |= self.placements.with_group_mates(wanted)
            self.placed |= found
            wanted = set()
            for decision in standing_decisions(self.placed.keys()):
                self.decisions[decision.pk] = decision
                # Being apart moves no name, and each part of a bulk decision stands by itself.
                for tied in decision.together or [names for _, names in decision.values]:
                    if not found.keys().isdisjoint(tied):
                        wanted.update(tied)
            self.__dict__.pop("bonds", None)

    def add(self, decision: Decision) -> None:
        self.decisions[decision.pk] = decision
        self.__dict__.pop("bonds", None)

    @property
    def run_id(self) -> int:
        return self.placements.run_id

    @property
    def rulings(self) -> list[Ruling]:
        return [ruling_of(decision, self.placed) for decision in self.decisions.values()]

    @cached_property
    def bonds(self) -> Bonds:
        return Bonds(self.rulings)
