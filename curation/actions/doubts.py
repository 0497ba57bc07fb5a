"""Keep the doubts in step with the clusters, so that one answer changes the related questions at once."""

import json
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping
from itertools import chain, product
from types import MappingProxyType

from django.db.models import Q, TextField
from django.db.models.functions import Cast

from curation.actions.regroup import Regrouping
from curation.actions.writing import insert_rows
from curation.models import Cluster, Decision, Doubt, Name, Study
from curation.queries.placements import Placements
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
# Names in a cluster, and a share of them.
VERY_LARGE, A_FEW = 300, 0.1


def refresh_doubts(
    study: Study, region: Region, clusters: Collection[int], steady: Mapping[int, set[int]] = MappingProxyType({})
) -> None:
    """`region` holds every name of these clusters.

    `steady` gives the names that came or went for those that keep most of their doubts: see `steady_clusters`.
    """
    if not clusters or study.grouping is None:
        return
    run, afresh, answers = region.placements, set(clusters) - steady.keys(), _Answers(region)
    stale = [row[0] for row in _stored(steady) if answers.closes(*row[1:])] + [row[0] for row in _stored(afresh)]
    candidates = _all_candidates(run, afresh)
    for cluster, moved in steady.items():
        if moved:
            linked = moved | {int(link[0]) for each in run.known(moved).values() for link in each.links}
            others = set(_ordinary(id__among=linked).values()) - afresh - {cluster}
            stale += [
                pk
                for pk, own, other, name, _ in _stored([cluster])
                if ({own, other} & others if other else name in linked)
            ]
            candidates = chain(candidates, _some_candidates(run, cluster, others, linked))

    wordings = study.grouping.wordings
    rows = {
        each[:4]: (
            *each[:4],
            member_reason(each) if each.reason is None else wordings[each.reason],
            round(p, 4),
            round(p * each.stake, 4),
        )
        for each in candidates
        if (p := chance_of_error(each)) >= LEAST_DOUBT and not answers.closes(*each[:4])
    }
    if stale:
        Doubt.objects.filter(id__among=stale).delete()
    insert_rows(Doubt, ["cluster", "other", "name", "other_name", "reasons", "probability", "gain"], rows.values())


def steady_clusters(regrouping: Regrouping) -> dict[int, set[int]]:
    """After a decision that overrides none, and so can only close the doubts of a cluster that it leaves as it was.

    A very large cluster that gains or loses a few names counts too. Its thousands of other doubts would barely move.
    """
    moved = defaultdict(set)
    for name, move in regrouping.moves.items():
        for cluster in move:
            moved[cluster].add(name)

    def is_steady(old: Outline, new: Outline, changes: int) -> bool:
        if old.size < VERY_LARGE or not changes:
            return old == new and not changes
        alike = (old.anchor_id, old.type, old.parts.bit_length()) == (new.anchor_id, new.type, new.parts.bit_length())
        return alike and changes <= A_FEW * old.size

    outlines = {} if regrouping.remarked else regrouping.outlines
    return {cluster: moved[cluster] for cluster, both in outlines.items() if is_steady(*both, len(moved[cluster]))}


class _Answers:
    """The questions that the region's decisions leave no doubt about."""

    def __init__(self, region: Region) -> None:
        closed = [sides for decision in region.decisions.values() if (sides := _closes(decision))]
        cluster_of = (
            _ordinary(id__among={name for sides in closed for side in sides for name in side}) if closed else {}
        )
        self._clusters = {
            frozenset(pair) for sides in closed for pair in product(*({*map(cluster_of.get, side)} for side in sides))
        }
        self._unsure = {frozenset(d.about) for d in region.decisions.values() if d.kind == Decision.Kind.UNSURE}
        self._bonds = region.bonds

    def closes(self, cluster: int, other: int | None, name: int, other_name: int) -> bool:
        if other:
            return {cluster, other} in self._clusters
        return self._bonds.together(name, other_name) or {name, other_name} in self._unsure


def _all_candidates(run: Placements, clusters: Collection[int]) -> Iterator[Candidate]:
    if not clusters:
        return
    cluster_of = _ordinary(cluster_id__among=clusters)
    members: dict[int, dict[int, Known]] = defaultdict(dict)
    for name, each in run.known(cluster_of).items():
        members[cluster_of[name]][name] = each
    around = {int(link[0]) for known in members.values() for each in known.values() for link in each.links}
    cluster_of |= _ordinary(id__among=around - cluster_of.keys())
    outlines = _outlines(set(cluster_of.values()))
    for cluster, known in members.items():
        # Where both sides are being refreshed, the smaller finds it.
        yield from merge_candidates(cluster, known, cluster_of, outlines, found_elsewhere=members)
        yield from member_candidates(cluster, known, outlines[cluster])


def _some_candidates(run: Placements, cluster: int, others: set[int], names: Collection[int]) -> Iterator[Candidate]:
    cluster_of, outlines = _ordinary(cluster_id__among=others), _outlines(others | {cluster})
    known = run.known(_ordinary(cluster_id__among=[cluster]))
    yield from merge_candidates(cluster, known, cluster_of, outlines)
    yield from member_candidates(cluster, known, outlines[cluster], names)


def _stored(clusters: Collection[int]) -> list[tuple[int, int, int | None, int, int]]:
    doubts = Doubt.objects.filter(Q(cluster_id__among=clusters) | Q(other_id__among=clusters))
    return list(doubts.values_list("id", "cluster_id", "other_id", "name_id", "other_name_id")) if clusters else []


def _outlines(clusters: Collection[int]) -> dict[int, Outline]:
    rows = Cluster.objects.filter(id__among=clusters).values_list("id", *Outline._fields)
    return {row[0]: Outline._make(row[1:]) for row in rows}


def _ordinary(**where: Collection[int]) -> dict[int, int]:
    """The cluster of each name that is one organisation."""
    # As text, since only a marked name's credits need parsing.
    rows = Name.objects.filter(**where).values_list("id", "cluster_id", "mark", Cast("credits", TextField()))
    return {
        name: cluster
        for name, cluster, mark, credits in rows
        if cluster and not (mark and Name.sets_aside(mark, json.loads(credits)))
    }


def _closes(decision: Decision) -> list[list[int]]:
    """The two sides whose clusters this decision leaves no question about."""
    return [[name] for name in decision.about] if decision.kind == Decision.Kind.UNSURE else decision.apart
