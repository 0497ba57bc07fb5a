"""Any run's clusters as arrays by name id: the model alone, a cut of its tree, and either with decisions laid over."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet

from curation.models import Name, Placement, Run, Study
from curation.queries.gold import ShownNames
from curation.queries.region import all_bonds
from linking.names.evaluation import Labels
from linking.names.resolver import Placed, resolve
from linking.names.tuning import Tree

PLACEMENT_COLUMNS = ("name_id", "group", "joined_to", "level")


def reclusters() -> QuerySet[Run]:
    return Run.objects.filter(kind=Run.Kind.RECLUSTER, published=True).order_by("-id")


class Clusterings:
    """A name that a run has not placed stands alone in it, as it does in the study."""

    def __init__(self, names: ShownNames) -> None:
        self.names, self.in_use = names, Study.get().grouping_id
        rows = list(Name.objects.values_list("id", "cluster_id", "coded_type"))
        self._cluster_of = {name: cluster for name, cluster, _ in rows}
        self.coded_types = {name: key for name, _, key in rows if key and name in names.texts}
        self._size = max(self._cluster_of, default=0) + 1
        self._shown = np.zeros(self._size, dtype=bool)
        self._shown[list(names.texts)] = True

    def precedence(self, label: int) -> str:
        """Ties go by the cluster ids as text, so that the figures can be repeated from the exported clusters."""
        return str(self._cluster_of[label])

    def placements(self, run: Run) -> list[Any]:
        return list(Placement.objects.filter(run=run).values_list(*PLACEMENT_COLUMNS))

    def shown(self, labels: Labels) -> Labels:
        return np.where(self._shown, labels, -1)

    def groups(self, placements: Iterable[Sequence[Any]]) -> Labels:
        labels = np.arange(self._size)
        for name, group, _, _ in placements:
            labels[name] = group
        return self.shown(labels)

    def tree(self, placements: Iterable[Sequence[Any]]) -> Tree:
        """Of all names, since one that has lost its uses may still link others. Pass its cuts through `shown`."""
        tree = Tree(np.arange(self._size), np.zeros(self._size))
        for name, _, joined_to, level in placements:
            tree.joined_to[name], tree.level[name] = joined_to or name, level
        return tree

    def curated(self, run: Run) -> Labels:
        if run.pk != self.in_use:
            return self.with_decisions(run, self.groups(self.placements(run)))
        labels, first = np.arange(self._size), dict[int, int]()
        for name, cluster in self._cluster_of.items():
            labels[name] = first.setdefault(cluster, name) if cluster else name
        return self.shown(labels)

    def with_decisions(self, run: Run, groups: Labels) -> Labels:
        """Only the groups that a decision or a mark touches need resolving."""
        rulings, set_aside, mentioned = self._decided
        groups = np.where(groups < 0, np.arange(self._size), groups)
        touched = np.flatnonzero(np.isin(groups, groups[mentioned])).tolist()
        stored = Placement.objects.filter(run=run, name_id__among=touched).values_list("name_id", "uses", "neighbours")
        known = {name: (uses, neighbours) for name, uses, neighbours in stored}
        group_of, group_uses = groups.tolist(), Counter[int]()
        for name, (uses, _) in known.items():
            group_uses[group_of[name]] += uses
        placed = {name: Placed(group_of[name], group_uses[group_of[name]], *known.get(name, ())) for name in touched}
        for names in resolve(placed, rulings, set_aside):
            groups[names] = names if set_aside.get(names[0]) == Name.Mark.PLACEHOLDER else names[0]
        return self.shown(groups)

    @cached_property
    def _decided(self) -> tuple[list[Any], dict[int, str], list[int]]:
        rulings = all_bonds().rulings
        marks = Name.objects.exclude(mark="").values_list("id", "mark", "credits")
        set_aside = {name: mark for name, mark, credits in marks if Name.sets_aside(mark, credits)}
        mentioned = {name for ruling in rulings for names in (*ruling.together, *ruling.apart) for name in names}
        return rulings, set_aside, [*mentioned, *set_aside]
