"""A gold file's entities become finished gold clusters. One whose name the gold already has is added to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from curation.actions.gold import MEMBER, present_scope
from curation.formats.batch import GoldRecord
from curation.formats.problems import Problems, counted, quoted
from curation.models import Code, GoldCluster, GoldStep
from curation.queries.gold import GoldState, live_gold, owners


@dataclass
class _Entity:
    origin: str
    stored: GoldState | None
    type: str = ""
    # In the end, only the roles and the type that differ from what is stored.
    roles: dict[str, str] = field(default_factory=dict)


class GoldPlan:
    def __init__(self, records: Sequence[GoldRecord], types: Mapping[str, Code], problems: Problems) -> None:
        states = live_gold() if records else []
        by_label = {state.label: state for state in reversed(states)}
        self._entities: dict[str, _Entity] = {}
        for place, label, spelling, name, role in records:
            entity = self._entities.setdefault(label, _Entity(place.origin, by_label.get(label)))
            key = types[spelling].key if spelling else entity.type
            if entity.type not in ("", key):
                problems.add(place, "type", f"{quoted(label)} has the type {quoted(entity.type)} in an earlier row.")
            entity.type = key
            if (earlier := entity.roles.setdefault(name, role)) != role:
                problems.add(place, "role", f"{quoted(name)} has the role {earlier} in an earlier row of this entity.")
        self.overruled = sum(self._keep_changes(entity) for entity in self._entities.values())
        self._check_one_cluster_each(records, states, problems)
        self.new = sum(entity.stored is None for entity in self._entities.values())
        self.changed = {k: e for k, e in sorted(self._entities.items()) if e.roles or e.type or e.stored is None}

    @property
    def counts(self) -> dict[str, int]:
        changed = len(self.changed)
        return {"new": self.new, "updated": changed - self.new, "unchanged": len(self._entities) - changed}

    @property
    def notes(self) -> list[str]:
        kept = f"The gold keeps {counted(self.overruled, 'role')} set in the workbench, where the files differ."
        return [kept] if self.overruled else []

    def publish(self) -> None:
        """After the batch's own names are counted, since the file vouches for those too."""
        if not self.changed:
            return
        scope, entities = present_scope(), self.changed.values()
        new = [GoldCluster(origin=GoldCluster.Origin.LOADED, source=e.origin) for e in entities if e.stored is None]
        clusters = iter(GoldCluster.objects.bulk_create(new))
        GoldStep.objects.bulk_create(
            GoldStep(cluster_id=e.stored.id, label=label if e.type else "", type=e.type, roles=e.roles)
            if e.stored
            else GoldStep(cluster=next(clusters), live=True, label=label, type=e.type, roles=e.roles, scope=scope)
            for label, e in self.changed.items()
        )

    @staticmethod
    def _keep_changes(entity: _Entity) -> int:
        """Returns how many of the file's roles give way to a person's."""
        if not (stored := entity.stored):
            return 0
        differing = {name: role for name, role in entity.roles.items() if stored.roles.get(name) != role}
        entity.roles = {name: role for name, role in differing.items() if name not in stored.by_hand}
        entity.type = "" if stored.type else entity.type
        return len(differing) - len(entity.roles)

    def _check_one_cluster_each(
        self, records: Sequence[GoldRecord], states: list[GoldState], problems: Problems
    ) -> None:
        owner = {name: state.label for name, state in owners(states).items()}
        for label, entity in self._entities.items():
            for name in entity.roles:
                if owner.get(name) == label:
                    del owner[name]
        for place, label, _, name, _ in records:
            if self._entities[label].roles.get(name) == MEMBER and (other := owner.setdefault(name, label)) != label:
                message = f"{quoted(name)} is already a member of {quoted(other)}."
                problems.add(place, "name", f"{message} A name belongs to one gold cluster at most.")
