"""Decisions of the Doubts queue."""

from curation.actions.decide import Gesture, decision_action, record
from curation.errors import Refused, Stale
from curation.models import Cluster, Decision, Name, Placement, Study
from curation.queries.doubts import confident_clusters, members_by_cluster, selection_version
from curation.queries.visible import visible_names

Kind = Decision.Kind
_CHANGED = "These clusters changed while you were looking at them, so nothing was saved."


def _pair(a: int, b: int, answer: str) -> tuple[Name, Cluster, Name, Cluster]:
    if answer not in (Kind.SAME, Kind.DIFFERENT, Kind.UNSURE) or a == b:
        raise Refused("That is no answer to a doubt.")
    names = visible_names().select_related("cluster").in_bulk([a, b])
    ordinary = [name for name in names.values() if not Name.sets_aside(name.mark, name.credits)]
    if len(ordinary) < 2 or not (first := names[a].cluster) or not (second := names[b].cluster):
        raise Stale(_CHANGED)
    return names[a], first, names[b], second


@decision_action
def answer_merge(study: Study, gesture: Gesture, a: int, b: int, answer: str) -> Decision:
    """Are the clusters with these anchors one organisation? The person saw only their leading names."""
    _, first, _, second = _pair(a, b, answer)
    if (first.anchor_id, second.anchor_id) != (a, b):
        raise Stale(_CHANGED)
    both = f"“{first}” and “{second}”"
    if answer == Kind.SAME:
        leaders = _leaders(study, first, second)
        return record(study, gesture, kind=Kind.MERGE, summary=f"Merged “{first}” with “{second}”", together=[leaders])
    if answer == Kind.DIFFERENT:
        return record(study, gesture, kind=answer, summary=f"{both} are different organisations", apart=[[b], [a]])
    return record(study, gesture, kind=answer, summary=f"Unsure about {both}", about=[b, a])


def _leaders(study: Study, *clusters: Cluster) -> list[int]:
    """The fewest names that bring both clusters along. The others stay free, so each can still be doubted."""
    members = Name.objects.filter(cluster__in=clusters).order_by("-uses", "id")
    cluster_of = dict(members.values_list("id", "cluster_id"))
    placements = Placement.objects.filter(run_id=study.grouping_id or 0, name_id__among=cluster_of)
    core_of = dict(placements.values_list("name_id", "group"))
    anchors = {cluster.anchor_id for cluster in clusters}
    return [
        name
        for name, cluster in cluster_of.items()
        if name in anchors or core_of.get(name, name) == name or cluster_of.get(core_of[name]) != cluster
    ]


@decision_action
def answer_member(study: Study, gesture: Gesture, a: int, b: int, answer: str) -> Decision:
    """Does name `a` belong in the cluster whose anchor is `b`?"""
    name, cluster, _, anchored = _pair(a, b, answer)
    if cluster != anchored or cluster.anchor_id != b:
        raise Stale(_CHANGED)
    if answer == Kind.SAME:
        return record(study, gesture, kind=answer, summary=f"“{name}” belongs in “{cluster}”", together=[[b, a]])
    if answer == Kind.DIFFERENT:
        staying = list(cluster.names.exclude(pk=a).order_by("-uses", "id").values_list("id", flat=True))
        summary = f"Ejected “{name}” from “{cluster}”"
        return record(study, gesture, kind=Kind.EJECT, summary=summary, apart=[staying, [a]])
    return record(study, gesture, kind=answer, summary=f"Unsure about “{name}” in “{cluster}”", about=[b, a])


@decision_action
def accept_confident(study: Study, gesture: Gesture, percent: int, version: str) -> Decision:
    """Accept, as one decision, every waiting cluster in which each name is at least this likely to belong."""
    clusters = confident_clusters(percent)
    if selection_version(clusters) != version:
        raise Stale("Those clusters have changed since they were counted, so nothing was saved. Look again.")
    together = list(members_by_cluster(clusters).values())
    if not together:
        raise Refused(f"No waiting cluster reaches {percent}%.")
    summary = f"Accepted {len(together):,} cluster{'s' * (len(together) > 1)} whose names are at least {percent}% sure"
    return record(study, gesture, kind=Kind.ACCEPT, summary=summary, together=together)
