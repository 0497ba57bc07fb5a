"""Counting an organisation as the head of its family. A curator's parent outranks the registry's."""

from collections import defaultdict
from collections.abc import Container
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from django.db import models

from curation.errors import Refused
from curation.models import Cluster, Decision
from curation.queries.clusters import live_clusters
from curation.queries.parents import TODAY, Ownerships, above
from curation.queries.registry import has_registry, records
from curation.queries.settled import Ids
from linking.registry.hierarchy import rolls_up


class Counting(models.TextChoices):
    AS_NAMED = "", "As named"
    AT_PUBLICATION = "publication", "By parent at publication"
    TODAY = "parents", "By parent today"


NO_FAMILIES = "Rolling organisations up needs a registry, or parents that a curator has given."
ROLLED_UP: dict[str, str] = {
    Counting.AS_NAMED: "",
    Counting.AT_PUBLICATION: "Organisations are rolled up to their parents in the year of publication.",
    Counting.TODAY: "Organisations are rolled up to their parents of today.",
}


def has_families() -> bool:
    return has_registry() or Decision.objects.standing().filter(kind=Decision.Kind.PARENT).exists()


def counting_named(word: str | None) -> str:
    """From a command's --roll-up."""
    if word and not has_families():
        raise Refused(NO_FAMILIES)
    return Counting.TODAY if word == "today" else Counting(word or "")


@dataclass(frozen=True)
class Families:
    counting: str = Counting.AS_NAMED
    ownerships: Ownerships = field(default_factory=lambda: Ownerships({}))
    # For each member of a registry's family, the cluster that lends it its id and type.
    registered: dict[int, int] = field(default_factory=dict)
    # For each such cluster, the name and id of the lowest record that the whole family is under.
    records: dict[int, tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def current(cls, counting: str) -> "Families":
        if not counting:
            return cls()
        ownerships = Ownerships.current()
        return cls(counting, ownerships, *_registry_families(ownerships.timelines))

    def heads(self, year: int | None) -> dict[int, int]:
        """The clusters that count as others in an article of this year."""
        parents = self.ownerships.parents(TODAY if self.counting == Counting.TODAY else year)
        for member, head in self.registered.items():
            if member not in self.ownerships.timelines and member not in above(head, parents):
                parents[member] = head
        return {member: [*above(member, parents)][-1] for member in parents}

    @cached_property
    def today(self) -> dict[int, int]:
        return self.heads(TODAY)

    def roll_up(self, cluster: Ids, year: Ids) -> Ids:
        """The head of each cluster in each year. A year of 0 is unknown."""
        starts = self.ownerships.starts if self.counting == Counting.AT_PUBLICATION else [TODAY]
        period = np.where(year > 0, np.searchsorted(starts, year, side="right"), 0)
        rolled = cluster.copy()
        for number in np.unique(period).tolist():
            if heads := self.heads(starts[number - 1] if number else None):
                head_of = np.arange(max(int(cluster.max()), *heads) + 1)
                head_of[list(heads)] = list(heads.values())
                rolled[period == number] = head_of[cluster[period == number]]
        return rolled

    def name(self, cluster: int, own: str) -> str:
        return self.records[cluster][0] if cluster in self.records else own


def _registry_families(decided: Container[int]) -> tuple[dict[int, int], dict[int, tuple[str, str]]]:
    """`decided` holds the clusters of whose parents a curator has spoken. The registry's line ends at them."""
    linked = live_clusters().filter(link__in=[Cluster.Link.AUTOMATIC, Cluster.Link.CONFIRMED])
    clusters = list(linked.values_list("id", "registry_id", "canonical_name"))
    found = records().filter(identifier__among={id for _, id, _ in clusters})
    ancestors = dict(found.values_list("identifier", "ancestors"))
    in_lines = records().filter(identifier__among={*ancestors, *(id for line in ancestors.values() for id in line)})
    about = {id: (name, types) for id, name, types in in_lines.values_list("identifier", "name", "types")}
    ends = {id for cluster, id, _ in clusters if cluster in decided}
    by_top = defaultdict(list)
    for cluster, id, name in clusters:
        if id in ancestors:
            line = [id]
            for ancestor in ancestors[id]:
                if line[-1] in ends or ancestor not in about or not rolls_up(*about[line[-1]], *about[ancestor]):
                    break
                line.append(ancestor)
            by_top[line[-1]].append((cluster, line, name))

    heads, named = dict[int, int](), {}
    for members in by_top.values():
        if len(members) > 1:
            parent = next(id for id in members[0][1] if all(id in line for _, line, _ in members))
            own = sorted((each for each in members if each[1][0] == parent), key=lambda each: each[0] not in decided)
            head, _, name = (own or members)[0]
            heads |= {cluster: head for cluster, _, _ in members}
            # A rare spelling that happens to be linked to the parent must not name the whole family.
            keeps_name = own and (head == members[0][0] or head in decided)
            named[head] = (name if keeps_name else about[parent][0], parent)
    return heads, named
