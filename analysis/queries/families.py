"""Rolling organisations up: those under one top record of the registry count as one."""

from collections import defaultdict
from dataclasses import dataclass, field

from curation.models import Cluster
from curation.queries.clusters import live_clusters
from curation.queries.registry import records

ROLLED_UP = "Organisations are rolled up to their registry parents."


@dataclass(frozen=True)
class Families:
    # For each member, the cluster that lends the family its id and type: the parent's, else the most used.
    heads: dict[int, int] = field(default_factory=dict)
    # By head, the name and id of the lowest record that the whole family is under.
    parents: dict[int, tuple[str, str]] = field(default_factory=dict)

    @classmethod
    def current(cls) -> "Families":
        linked = live_clusters().filter(link__in=[Cluster.Link.AUTOMATIC, Cluster.Link.CONFIRMED])
        clusters = list(linked.values_list("id", "registry_id", "canonical_name"))
        found = records().filter(identifier__among={id for _, id, _ in clusters})
        lines = {id: [id, *ancestors] for id, ancestors in found.values_list("identifier", "ancestors")}
        by_top = defaultdict(list)
        for cluster, id, name in clusters:
            if id in lines:
                by_top[lines[id][-1]].append((cluster, lines[id], name))

        heads, parents = dict[int, int](), {}
        for members in by_top.values():
            if len(members) > 1:
                parent = next(id for id in members[0][1] if all(id in line for _, line, _ in members))
                head, line, name = next((each for each in members if each[1][0] == parent), members[0])
                heads |= {cluster: head for cluster, _, _ in members}
                # A rare spelling that happens to be linked to the parent must not name the whole family.
                parents[head] = (name if line[0] == parent and head == members[0][0] else "", parent)
        unnamed = records().filter(identifier__among=[id for name, id in parents.values() if not name])
        names = dict(unnamed.values_list("identifier", "name"))
        return cls(heads, {head: (name or names.get(id, id), id) for head, (name, id) in parents.items()})

    def name(self, cluster: int, own: str) -> str:
        return self.parents[cluster][0] if cluster in self.parents else own
