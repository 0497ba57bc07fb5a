"""Decisions of the Types queue, each of which can give many clusters their types."""

from collections.abc import Mapping, Sequence

from curation.actions.decide import Gesture, decision_action, record
from curation.errors import Refused, Stale
from curation.models import Cluster, Code, Decision, Study
from curation.queries.clusters import live_clusters
from curation.queries.doubts import members_by_cluster, selection_version
from curation.queries.types import predicted_clusters


@decision_action
def set_types(study: Study, gesture: Gesture, answers: Sequence[Mapping[str, str]]) -> Decision:
    """Each answer has a cluster's `version`, the type that it `was` shown with, and the `code` to give it."""
    by_version = {answer["version"]: answer for answer in answers}
    clusters = live_clusters().filter(id__among=Cluster.ids_of(by_version))
    if {(cluster.version, cluster.type) for cluster in clusters} != {(a["version"], a["was"]) for a in answers}:
        raise Stale("A cluster or its type changed while you were looking at it, so nothing was saved.")
    return _record(study, gesture, {cluster: by_version[cluster.version]["code"] for cluster in clusters})


@decision_action
def confirm_types(study: Study, gesture: Gesture, percent: int, version: str) -> Decision:
    clusters = predicted_clusters(percent)
    if selection_version(clusters) != version:
        raise Stale("Those clusters have changed since they were counted, so nothing was saved. Look again.")
    return _record(study, gesture, {cluster: cluster.type for cluster in clusters})


def _record(study: Study, gesture: Gesture, types: dict[Cluster, str]) -> Decision:
    labels = dict(Code.objects.filter(kind=Code.Kind.ORGANISATION, retired=False).values_list("key", "label"))
    if not types:
        raise Refused("There is no cluster to give a type.")
    if unknown := set(types.values()) - labels.keys():
        raise Refused(f"The codebook has no organisation type “{min(unknown)}”.")
    (cluster, key), *others = types.items()
    summary = f"Set the type of “{cluster}” to {labels[key].lower()}"
    summary += f", and those of {len(others):,} more cluster{'s' * (len(others) > 1)}" if others else ""
    members = members_by_cluster(Cluster.objects.filter(id__among=[cluster.pk for cluster in types]))
    bulk = [[key, members[cluster.pk]] for cluster, key in types.items()]
    return record(study, gesture, kind=Decision.Kind.TYPE, summary=summary, bulk=bulk)
