"""The Registry queue's decision. `describe` turns it into a cluster's link."""

from curation.actions.decide import Gesture, decision_action, record
from curation.actions.writing import require_role
from curation.errors import Refused, Stale
from curation.models import Cluster, Decision, Role, Study
from curation.queries.clusters import live_clusters
from curation.queries.registry import records


@decision_action
def link_cluster(study: Study, gesture: Gesture, version: str, was: str, registry_id: str) -> Decision:
    """A blank id says that it is not in the registry. `was` is the `link_version` that the person saw."""
    require_role(gesture.user, Role.CURATOR)
    cluster = live_clusters().filter(id__among=Cluster.ids_of([version])).first()
    if cluster is None or (cluster.version, cluster.link_version) != (version, was):
        raise Stale("This cluster or its link changed while you were looking at it, so nothing was saved.")
    if study.registry_id is None:
        raise Refused("The study has no registry. An admin can load one.")
    if not cluster.link:
        raise Refused(f"“{cluster}” is marked as not one organisation, so it takes no link.")
    summary = f"“{cluster}” is not in the registry"
    if registry_id:
        chosen = records().filter(identifier=registry_id).exclude(status="withdrawn").first()
        if chosen is None:
            raise Refused("The registry has no such record, or has withdrawn it.")
        summary = f"Linked “{cluster}” to {chosen} ({registry_id})"
    members = list(cluster.names.order_by("-uses", "id").values_list("id", flat=True))
    return record(study, gesture, kind=Decision.Kind.LINK, summary=summary, about=members, value=registry_id)
