"""The decision that gives an organisation a parent. `queries.parents` reads it."""

from django.utils import timezone

from curation.actions.decide import Gesture, decision_action, record
from curation.actions.writing import require_role
from curation.errors import Refused, Stale
from curation.models import Cluster, Decision, Name, Role, Study
from curation.queries.clusters import live_clusters
from curation.queries.parents import ALWAYS, FIRST_YEAR, Ownerships


@decision_action
def set_parent(study: Study, gesture: Gesture, version: str, parent_version: str, year: int | None = None) -> Decision:
    """It holds from `year` until the organisation's next one starts. A blank parent says that it stands alone."""
    require_role(gesture.user, Role.CURATOR)
    child, parent = _organisation(version), _organisation(parent_version) if parent_version else None
    if child == parent:
        raise Refused("An organisation cannot be its own parent.")
    if year is not None and not FIRST_YEAR <= year <= timezone.now().year:
        raise Refused(f"The start is a year from {FIRST_YEAR} to {timezone.now().year}, or blank.")
    summary = f"“{child}” belongs to “{parent}”" if parent else f"“{child}” has no parent"
    summary += f" from {year}" if year else ""
    said = (child.pk, parent.pk if parent else None, year or ALWAYS)
    if any(each[:3] == said for each in Ownerships.current()):
        raise Refused(f"It is already decided that {summary}.")
    fields = {"about": _members(child), "credits": _members(parent) if parent else [], "value": str(year or "")}
    return record(study, gesture, kind=Decision.Kind.PARENT, summary=summary, **fields)


def _organisation(version: str) -> Cluster:
    cluster = live_clusters().filter(id__among=Cluster.ids_of([version])).select_related("anchor").first()
    if cluster is None or cluster.version != version:
        raise Stale("One of these organisations changed while you were looking at it, so nothing was saved.")
    if Name.sets_aside(cluster.anchor.mark, cluster.anchor.credits):
        raise Refused(f"“{cluster}” is marked as not one organisation, so it is in no family.")
    return cluster


def _members(cluster: Cluster) -> list[int]:
    return list(cluster.names.order_by("-uses", "id").values_list("id", flat=True))
