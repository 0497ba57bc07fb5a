"""Keep the doubts in step with the clusters, so that one answer changes the related questions at once."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import product

from django.db.models import Q

from curation.actions.writing import insert_rows
from curation.models import Cluster, Decision, Doubt, Name, Study
from curation.queries.region import Region
from linking.names.doubts import (
    Candidate,
    Known,
    Outline,
    chance_of_error,
    member_candidates,
    member_reason,
    merge_candidates,
)

LEAST_DOUBT = 0.02


def refresh_doubts(study: Study, region: Region, clusters: Collection[int]) -> None:
    """`region` holds every name of these clusters."""
    if not clusters or study.grouping is None:
        return
    Doubt.objects.filter(Q(cluster_id__among=clusters) | Q(other_id__among=clusters)).delete()
    cluster_of = _ordinary(cluster_id__among=clusters)
    members: dict[int, dict[int, Known]] = defaultdict(dict)
    for name, known in region.placements.known(cluster_of).items():
        members[cluster_of[name]][name] = known

    closed = [sides for decision in region.decisions.values() if (sides := _closes(decision))]
    around = {int(link[0]) for known in members.values() for each in known.values() for link in each.links}
    around.update(name for sides in closed for side in sides for name in side)
    cluster_of |= _ordinary(id__among=around - cluster_of.keys())
    outlined = Cluster.objects.filter(id__among=set(cluster_of.values())).values_list("id", *Outline._fields)
    outlines = {row[0]: Outline._make(row[1:]) for row in outlined}
    answered = {
        frozenset(pair) for sides in closed for pair in product(*({cluster_of.get(n) for n in side} for side in sides))
    }
    unsure = {frozenset(d.about) for d in region.decisions.values() if d.kind == Decision.Kind.UNSURE}

    def still_open(cluster: int, known: dict[int, Known]) -> Iterable[Candidate]:
        for each in merge_candidates(cluster, known, cluster_of, outlines):
            # Where both sides are being refreshed, the smaller stores it.
            if (each.cluster == cluster or each.cluster not in members) and {each.cluster, each.other} not in answered:
                yield each
        for each in member_candidates(cluster, known, outlines[cluster]):
            if not region.bonds.together(each.name, each.other_name) and {each.name, each.other_name} not in unsure:
                yield each

    wordings = study.grouping.wordings
    rows = [
        (
            *each[:4],
            member_reason(each) if each.reason is None else wordings[each.reason],
            round(p, 4),
            round(p * each.stake, 4),
        )
        for cluster, known in members.items()
        for each in still_open(cluster, known)
        if (p := chance_of_error(each)) >= LEAST_DOUBT
    ]
    insert_rows(Doubt, ["cluster", "other", "name", "other_name", "reasons", "probability", "gain"], rows)


def _ordinary(**where: Collection[int]) -> dict[int, int]:
    """The cluster of each name that is one organisation."""
    rows = Name.objects.filter(**where).values_list("id", "cluster_id", "mark", "credits")
    return {name: cluster for name, cluster, mark, credits in rows if cluster and not Name.sets_aside(mark, credits)}


def _closes(decision: Decision) -> list[list[int]]:
    """The two sides whose clusters this decision leaves no question about."""
    return [[name] for name in decision.about] if decision.kind == Decision.Kind.UNSURE else decision.apart
