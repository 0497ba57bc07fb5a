"""Derive a region's marks and clusters from the run in use and the standing decisions. Nothing else writes them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from django.db.models import Max

from curation.actions.cluster_ids import inherit_ids
from curation.actions.describe import Described, StoredName, describe
from curation.actions.writing import insert_rows, update_rows
from curation.models import Cluster, Decision, Name
from curation.prepared import prepared
from curation.queries.region import Region
from linking.names.doubts import Outline
from linking.names.resolver import resolve


@dataclass
class Regrouping:
    # For each name that moved, its cluster before and after. None is no cluster.
    moves: dict[int, tuple[int | None, int | None]] = field(default_factory=dict)
    changed: bool = False
    # The anchor of each cluster that stood in the region, most used first.
    anchors_before: dict[int, int] = field(default_factory=dict)
    # Before and after, for each cluster that still stands.
    outlines: dict[int, tuple[Outline, Outline]] = field(default_factory=dict)
    remarked: bool = False


def regroup(region: Region, owed_ids: Iterable[Sequence[int]] = ()) -> Regrouping:
    stored = prepared(lambda ids: Name.objects.filter(id__among=ids).values_list(*StoredName._fields), region.placed)
    names = {row[0]: StoredName(*row) for row in stored}
    marks = _marks(region, names)
    set_aside = {name: mark for name, (mark, credits) in marks.items() if Name.sets_aside(mark, credits)}
    groups = [
        sorted(shown, key=lambda name: (-names[name].uses, not names[name].verbatim, names[name].text))
        for group in resolve(region.placed, region.rulings, set_aside)
        if (shown := [name for name in group if names[name].uses and marks[name][0] != Name.Mark.PLACEHOLDER])
    ]
    described = describe(groups, region, names, set_aside)

    rows = prepared(
        lambda ids: (
            Cluster.objects.filter(anchor_id__among=ids)
            .order_by("-uses", "-size", "id")
            .values_list("id", *Described._fields)
        ),
        names,
    )
    existing = {cluster: Described(*rest) for cluster, *rest in rows}
    ids = inherit_ids(
        groups,
        old_id={name.id: name.cluster_id for name in names.values() if name.cluster_id},
        uses={name.id: name.uses for name in names.values()},
        retired={cluster: row.anchor_id for cluster, row in existing.items() if not row.live},
        owed=owed_ids,
    )
    if unnumbered := sorted(set(range(len(groups))) - ids.keys(), key=lambda i: (-described[i].uses, groups[i][0])):
        # Clusters are never deleted, so the next number has never been used.
        last = Cluster.objects.aggregate(last=Max("id"))["last"] or 0
        ids |= {index: last + step for step, index in enumerate(unnumbered, 1)}
        insert_rows(Cluster, ["id", *Described._fields], [(ids[index], *described[index]) for index in unnumbered])

    wanted = {ids[index]: row for index, row in enumerate(described)}
    updates = [
        (*new, cluster)
        for cluster, old in existing.items()
        if (new := wanted.get(cluster, old._replace(live=False))) != old
    ]
    update_rows(Cluster, Described._fields, updates)

    cluster_of = {name: ids[index] for index, group in enumerate(groups) for name in group}
    moves = {n.id: (n.cluster_id, cluster_of.get(n.id)) for n in names.values() if n.cluster_id != cluster_of.get(n.id)}
    update_rows(Name, ["cluster"], [(after, name) for name, (_, after) in moves.items()])
    remarked = [(*marks[n.id], n.id) for n in names.values() if marks[n.id] != (n.mark, n.credits)]
    update_rows(Name, ["mark", "credits"], remarked)
    anchors = {cluster: row.anchor_id for cluster, row in existing.items() if row.live}
    outlines = {each: (_outline(existing[each]), _outline(wanted[each])) for each in anchors.keys() & wanted.keys()}
    return Regrouping(moves, bool(moves or updates or remarked), anchors, outlines, bool(remarked))


def _outline(row: Described) -> Outline:
    return Outline(row.anchor_id, row.size, row.uses, row.type, row.parts)


def _marks(region: Region, names: dict[int, StoredName]) -> dict[int, tuple[str, list[int]]]:
    marks: dict[int, tuple[str, list[int]]] = {
        name.id: (Name.Mark.PLACEHOLDER.value if name.looks_like_placeholder else "", []) for name in names.values()
    }
    for _, decision in sorted(region.decisions.items()):
        if decision.kind == Decision.Kind.MARK:
            marks |= {name: (decision.value, decision.credits) for name in decision.about if name in names}
    return marks
