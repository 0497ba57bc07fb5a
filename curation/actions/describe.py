"""A cluster's canonical name, type, review and registry link: what a person said, else what its names imply."""

from collections import Counter, defaultdict
from collections.abc import Container, Mapping
from typing import NamedTuple

from curation.actions.recount import leading
from curation.models import Cluster, Decision, Placement
from curation.queries.codebook import merged_type_keys
from curation.queries.region import Region
from curation.queries.registry import SURE_TO_LINK, current_ids, has_registry, pooled
from linking.names.types import likeliest_type

Kind, Link = Decision.Kind, Cluster.Link
# A lone name is worth a person's look when another is at least this likely to be the same organisation.
WORTH_A_LOOK = 0.3


class StoredName(NamedTuple):
    id: int
    text: str
    uses: int
    verbatim: bool
    coded_type: str
    looks_like_placeholder: bool
    mark: str
    credits: list[int]
    cluster_id: int | None


class Described(NamedTuple):
    anchor_id: int
    live: bool
    canonical_name: str
    type: str
    type_source: str
    type_probability: float
    size: int
    parts: int
    uses: int
    review: str
    link: str
    registry_id: str


def describe(
    groups: list[list[int]], region: Region, names: Mapping[int, StoredName], set_aside: Container[int]
) -> list[Described]:
    said = _said(groups, region, names)
    predictions = region.placements.types(names)
    if merged := merged_type_keys():
        predictions = {name: _pooled(chances, merged) for name, chances in predictions.items()}
    links = _links(groups, region, names, said, set_aside)
    described = []
    for index, group in enumerate(groups):
        members, decided = [names[name] for name in group], said.get(index, {})
        anchor, chosen = members[0], decided.get("type", "")
        resembles = any(p >= WORTH_A_LOOK for _, p in region.placed[anchor.id].neighbours)
        open_question = anchor.id not in set_aside and (len(group) > 1 or resembles)
        described.append(
            Described(
                anchor.id,
                True,
                decided.get("name") or anchor.text,
                *_type(merged.get(chosen, chosen), members, predictions),
                len(group),
                len({region.placed[name].group for name in group}),
                sum(member.uses for member in members),
                decided.get("review") or ("waiting" if open_question else "needless"),
                *links[index],
            )
        )
    return described


def _links(
    groups: list[list[int]],
    region: Region,
    names: Mapping[int, StoredName],
    said: Mapping[int, dict[str, str]],
    set_aside: Container[int],
) -> list[tuple[str, str]]:
    """Each group's link and registry id. Decisions keep the id that was chosen, and successors are followed here."""
    if not has_registry():
        return [("", "")] * len(groups)
    placements = Placement.objects.filter(run_id=region.run_id, name_id__among=names)
    rows = list(placements.values_list("name_id", "records", "suspected_mark"))
    guesses = {name: records for name, records, _ in rows}
    # "Pharmacia/Pfizer" resembles a record, and is not it.
    seem_joint = {name for name, _, mark in rows if mark == "joint"}
    links = []
    for index, group in enumerate(groups):
        if group[0] in set_aside:
            links.append((Link.NONE, ""))
        elif (chosen := said.get(index, {}).get("link")) is not None:
            links.append((Link.CONFIRMED if chosen else Link.ABSENT, chosen))
        else:
            best = pooled((guesses.get(name, ()), names[name].uses) for name in group)
            sure = best and best[0].score >= SURE_TO_LINK and group[0] not in seem_joint
            links.append((Link.AUTOMATIC, best[0].record) if sure else (Link.DOUBTFUL, ""))
    current = current_ids({id for _, id in links if id}) | {"": ""}

    def in_this_release(link: Cluster.Link, id: str) -> tuple[str, str]:
        if id in current:
            return link.value, current[id]
        return (Link.WITHDRAWN.value, id) if link == Link.CONFIRMED else (Link.DOUBTFUL.value, "")

    return [in_this_release(*link) for link in links]


def _pooled(chances: Mapping[str, float], merged: Mapping[str, str]) -> dict[str, float]:
    pooled: dict[str, float] = defaultdict(float)
    for key, chance in chances.items():
        pooled[merged.get(key, key)] += chance
    return pooled


def _type(
    decided: str, members: list[StoredName], predictions: Mapping[int, dict[str, float]]
) -> tuple[str, str, float]:
    if decided:
        return decided, Cluster.TypeSource.DECIDED.value, 0
    votes: Counter[str] = Counter()
    for member in members:
        if member.coded_type:
            votes[member.coded_type] += member.uses
    if coded := leading(votes):
        return coded, Cluster.TypeSource.CODED.value, 0
    predicted, probability = likeliest_type((predictions.get(member.id, {}), member.uses) for member in members)
    return predicted, predicted and Cluster.TypeSource.PREDICTED.value, probability


def _said(groups: list[list[int]], region: Region, names: Mapping[int, StoredName]) -> dict[int, dict[str, str]]:
    group_of = {name: index for index, group in enumerate(groups) for name in group}
    said: dict[int, dict[str, str]] = defaultdict(dict)
    said_of_anchor = set()
    for _, decision in sorted(region.decisions.items()):
        for value, shown in decision.values:
            if shown[0] not in names:
                continue
            # What was said of a cluster stays with the larger part of the names that the person saw.
            shares: Counter[int] = Counter()
            for name in shown:
                if name in group_of:
                    shares[group_of[name]] += names[name].uses
            if not shares:
                continue
            index = shares.most_common(1)[0][0]
            # After a merge, what was said of the most used name outranks what was said of a part that joined it.
            if groups[index][0] in shown:
                said_of_anchor.add((index, decision.kind))
            elif decision.kind == Kind.DEFER or (index, decision.kind) in said_of_anchor:
                continue
            if decision.kind == Kind.RENAME:
                left = any(names[name].text == value and group_of.get(name) != index for name in shown)
                said[index]["name"] = "" if left else value
            elif decision.kind == Kind.TYPE:
                said[index]["type"] = value
            elif decision.kind == Kind.LINK:
                said[index]["link"] = value
            elif decision.kind == Kind.DEFER:
                said[index]["review"] = Cluster.Review.DEFERRED.value
            elif decision.kind == Kind.ACCEPT and set(shown).issuperset(groups[index]):
                said[index]["review"] = Cluster.Review.ACCEPTED.value
    return said
