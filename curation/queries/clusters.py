"""The Clusters queue, and a cluster among its neighbours."""

from collections.abc import Collection
from dataclasses import dataclass
from typing import NamedTuple

from django.db.models import Q, QuerySet

from curation.models import Cluster, Name, Placement, Study
from curation.prepared import prepared, prepared_first
from curation.queries.placements import Placements
from curation.queries.region import ruling_of, standing_decisions
from linking.names.doubts import levels
from linking.names.resolver import Bonds

NEAREST_LISTED = 12


def live_clusters() -> QuerySet[Cluster]:
    return Cluster.objects.filter(live=True).order_by("-uses", "id")


def standing_cluster(pk: int) -> QuerySet[Cluster]:
    """The cluster with this id or, for a retired id, the one that holds its most used name now."""
    successor = Cluster.objects.filter(pk=pk, live=False).values("anchor__cluster_id")
    return live_clusters().filter(Q(pk=pk) | Q(pk__in=successor))


def waiting_clusters() -> QuerySet[Cluster]:
    return live_clusters().filter(review=Cluster.Review.WAITING)


def next_cluster(own: Collection[int], taken: Collection[int]) -> int | None:
    # The waiting ones are picked here, because SQLite would otherwise walk the whole queue to find the person's own.
    held = prepared(lambda ids: Cluster.objects.filter(id__among=ids), set(own) - set(taken))
    if waiting := [each for each in held if each.live and each.review == Cluster.Review.WAITING]:
        return min(waiting, key=lambda each: (-each.uses, each.pk)).pk
    return prepared_first(lambda ids: waiting_clusters().exclude(id__among=ids).values_list("id", flat=True)[:1], taken)


class Member(NamedTuple):
    id: int
    text: str
    uses: int
    coded_type: str
    mark: str
    # The similarity down to which the tree must be cut for this name to be with the most used one.
    level: float
    # Whether a person put it with the most used name.
    bound: bool


@dataclass
class Neighbour:
    cluster: Cluster
    # The best-scored pair of names, and the level at which the tree joins the two clusters, if it does.
    probability: float = 0
    level: float = 0
    name: str = ""

    @property
    def closeness(self) -> float:
        return max(self.probability, self.level)


def surroundings(cluster: Cluster, study: Study) -> tuple[list[Member], list[Neighbour]]:
    """Members, least alike first, and the nearest clusters that nobody has called different."""
    names = list(cluster.names.values_list("id", "text", "uses", "coded_type", "mark"))
    ids = {row[0] for row in names}
    of_run = Placement.objects.filter(run_id=study.grouping_id or 0)
    known = Placements(study.grouping_id).known(ids)
    bonds = Bonds(ruling_of(decision, ids) for decision in standing_decisions(ids))

    level_of = levels(cluster.anchor_id, known)
    members = [
        Member(*row, level_of.get(row[0], 0), len(ids) > 1 and bonds.together(row[0], cluster.anchor_id))
        for row in names
    ]
    members.sort(key=lambda member: (member.id == cluster.anchor_id, member.level, member.uses, member.text))

    links = [(int(other), name, p, 0.0) for name, each in known.items() for other, p in each.neighbours]
    links += [(each.joined_to, name, 0, each.level) for name, each in known.items() if each.joined_to]
    joining = of_run.filter(joined_to__among=ids).values_list("name_id", "joined_to", "level")
    links += [(other, name, 0, level) for other, name, level in joining if name]
    links = [link for link in links if link[0] not in ids]
    outside = Name.objects.filter(id__among={link[0] for link in links}, cluster__isnull=False)
    owners = {
        name: (owner, text)
        for name, owner, text, mark, credits in outside.values_list("id", "cluster_id", "text", "mark", "credits")
        if not Name.sets_aside(mark, credits)
    }
    best: dict[int, tuple[float, float, str]] = {}
    different = set()
    for other, name, probability, level in links:
        if other in owners:
            owner, text = owners[other]
            old = best.get(owner, (0, 0, text))
            best[owner] = (max(old[0], probability), max(old[1], level), text if probability > old[0] else old[2])
            if bonds.apart(name, other) or bonds.apart(cluster.anchor_id, other):
                different.add(owner)
    # The tree's level is an average over all pairs, so it outranks one lucky pair.
    ranked = sorted(best.keys() - different, key=lambda owner: (-best[owner][1], -best[owner][0], owner))
    nearest = Cluster.objects.in_bulk(ranked[:NEAREST_LISTED])
    return members, [Neighbour(nearest[owner], *best[owner]) for owner in ranked[:NEAREST_LISTED]]
