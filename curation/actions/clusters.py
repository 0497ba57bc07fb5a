"""Decisions of the Clusters queue. Each takes `seen`, the ids of the members that the person had on screen."""

from collections.abc import Collection, Sequence

from curation.actions.decide import Gesture, decision_action, quoted, record
from curation.errors import Refused, Stale
from curation.models import Cluster, Code, Decision, Name, Study
from curation.queries.visible import visible_names
from linking.names.normalise import tidy

Kind = Decision.Kind
LONGEST_NAME = 1_000


def _members(cluster: Cluster) -> list[Name]:
    return list(cluster.names.only("text", "mark", "credits", "cluster_id").order_by("-uses", "id"))


def _as_seen(seen: Collection[int]) -> tuple[Cluster, list[Name]]:
    cluster = Cluster.objects.filter(names__id=min(seen, default=0)).first()
    members = _members(cluster) if cluster else []
    if cluster is None or set(_ids(members)) != set(seen):
        raise Stale("This cluster changed while you were looking at it, so nothing was saved. Here it is as it stands.")
    return cluster, members


def _others_as_seen(versions: Collection[str], cluster: Cluster) -> list[Cluster]:
    others = list(Cluster.objects.filter(id__among=Cluster.ids_of(versions), live=True).order_by("-uses", "id"))
    if {other.version for other in others} != set(versions):
        raise Stale("The other cluster changed while you were looking at it, so nothing was saved.")
    if not others or cluster in others:
        raise Refused("Choose another cluster first.")
    return others


def _ids(names: Sequence[Name]) -> list[int]:
    return [name.pk for name in names]


def _divide(members: list[Name], chosen: Collection[int]) -> tuple[list[Name], list[Name]]:
    leaving, staying = [n for n in members if n.pk in chosen], [n for n in members if n.pk not in chosen]
    if not leaving or len(leaving) != len(set(chosen)):
        raise Refused("Choose names of this cluster first.")
    if not staying:
        raise Refused("At least one name must stay in the cluster.")
    return leaving, staying


@decision_action
def accept(study: Study, gesture: Gesture, seen: Collection[int]) -> Decision:
    cluster, members = _as_seen(seen)
    summary = f"Accepted “{cluster}” with {len(members)} name{'s' * (len(members) > 1)}"
    return record(study, gesture, kind=Kind.ACCEPT, summary=summary, together=[_ids(members)])


@decision_action
def defer(study: Study, gesture: Gesture, seen: Collection[int]) -> Decision:
    cluster, members = _as_seen(seen)
    return record(study, gesture, kind=Kind.DEFER, summary=f"Deferred “{cluster}”", about=_ids(members))


@decision_action
def eject(study: Study, gesture: Gesture, seen: Collection[int], name: int) -> Decision:
    cluster, members = _as_seen(seen)
    leaving, staying = _divide(members, [name])
    summary = f"Ejected {quoted(leaving)} from “{cluster}”"
    return record(study, gesture, kind=Kind.EJECT, summary=summary, apart=[_ids(staying), _ids(leaving)])


@decision_action
def split(study: Study, gesture: Gesture, seen: Collection[int], names: Collection[int]) -> Decision:
    cluster, members = _as_seen(seen)
    leaving, staying = _divide(members, names)
    summary = f"Split {quoted(leaving)} from “{cluster}”"
    sides = [_ids(staying), _ids(leaving)]
    return record(study, gesture, kind=Kind.SPLIT, summary=summary, together=sides[1:], apart=sides)


@decision_action
def merge(study: Study, gesture: Gesture, seen: Collection[int], versions: Collection[str]) -> Decision:
    cluster, _ = _as_seen(seen)
    others = _others_as_seen(versions, cluster)
    names = list(Name.objects.filter(cluster__in=[cluster, *others]).order_by("-uses", "id"))
    marks = {name.mark if Name.sets_aside(name.mark, name.credits) else "": name for name in names}
    if len(marks) > 1:
        marked = marks[max(marks)]
        raise Refused(f"“{marked}” is marked {marked.mark}, so it joins no organisation. Change its mark first.")
    summary = f"Merged {quoted(others)} with “{cluster}”"
    return record(study, gesture, kind=Kind.MERGE, summary=summary, together=[_ids(names)])


@decision_action
def keep_apart(study: Study, gesture: Gesture, seen: Collection[int], version: str) -> Decision:
    cluster, members = _as_seen(seen)
    [other] = _others_as_seen([version], cluster)
    summary = f"“{cluster}” and “{other}” are different organisations"
    return record(study, gesture, kind=Kind.DIFFERENT, summary=summary, apart=[_ids(members), _ids(_members(other))])


@decision_action
def rename(study: Study, gesture: Gesture, seen: Collection[int], was: str, name: str) -> Decision:
    cluster, members = _as_seen(seen)
    name = tidy(name)
    if not 0 < len(name) <= LONGEST_NAME:
        raise Refused(f"A name needs 1 to {LONGEST_NAME:,} characters.")
    if cluster.canonical_name != was:
        raise Stale(f"Someone renamed this cluster to “{cluster}” meanwhile, so “{name}” was not saved.")
    summary = f"Renamed “{cluster}” to “{name}”"
    return record(study, gesture, kind=Kind.RENAME, summary=summary, about=_ids(members), value=name)


@decision_action
def set_type(study: Study, gesture: Gesture, seen: Collection[int], was: str, code: str) -> Decision:
    cluster, members = _as_seen(seen)
    chosen = Code.objects.filter(kind=Code.Kind.ORGANISATION, key=code, retired=False).first()
    if chosen is None:
        raise Refused(f"The codebook has no organisation type “{code}”.")
    if cluster.type != was:
        raise Stale(f"The type of this cluster changed meanwhile, so “{chosen}” was not saved.")
    summary = f"Set the type of “{cluster}” to {chosen.label.lower()}"
    return record(study, gesture, kind=Kind.TYPE, summary=summary, about=_ids(members), value=code)


@decision_action
def mark_name(
    study: Study, gesture: Gesture, name_id: int, was: str, mark: str, credits: Sequence[int] = ()
) -> Decision:
    name = visible_names().filter(pk=name_id).first()
    credited = list(visible_names().filter(id__among=credits))
    allowed = mark == Name.Mark.JOINT or not credits or (mark == Name.Mark.AMBIGUOUS and list(credits) == [name_id])
    if name is None or mark not in Name.Mark.values or len(credited) != len(credits) or not allowed:
        raise Refused("That mark cannot be given.")
    if name.mark != was:
        raise Stale(f"The mark of “{name}” changed meanwhile, so nothing was saved.")
    summary = f"Marked “{name}” as {Name.Mark(mark).label.lower()}"
    if credits:
        summary += f", crediting {quoted(credited)}" if mark == Name.Mark.JOINT else ", with its cluster as the default"
    return record(study, gesture, kind=Kind.MARK, summary=summary, about=[name_id], value=mark, credits=list(credits))
