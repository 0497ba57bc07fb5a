"""Improve a pool's groups, and its predicted types, with what its names' links say."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from linking.names.grouping import TREE_FLOOR, Grouping
from linking.names.pool import Pool
from linking.names.type_model import TypeModel
from linking.registry.hierarchy import organisation_of
from linking.registry.knowledge import Entity, KnowledgeBase
from linking.registry.linker import Linked

_SURE_TO_MERGE = 0.7
_SURE_TO_PART = 0.85
# The similarity that the tree shows for a merge which rests on the registry.
_LEVEL = 0.8
# How well each of the default types fits each of ROR's. The name decides within what the registry allows.
_FITTING_TYPES = {
    "company": {"corporation": 1.0},
    "education": {"academic": 1.0, "hospital": 0.05},
    "government": {"government": 1.0, "foundation": 0.03},
    "healthcare": {"hospital": 1.0, "academic": 0.1},
    "facility": {"academic": 0.5, "government": 0.5, "hospital": 0.2, "partnership": 0.1, "foundation": 0.1},
    "nonprofit": {"foundation": 0.5, "professional_association": 0.5, "partnership": 0.3, "academic": 0.1},
}
_UNFITTING = 0.01


def type_probabilities(entity: Entity) -> dict[str, float]:
    """The probability of each likely organisation type, in the form of `TypeModel.predict`."""
    model = TypeModel.shipped()
    by_name = model.predict([entity.name])[0]
    fitting = [_FITTING_TYPES[kind] for kind in entity.types if kind in _FITTING_TYPES]
    if not fitting:
        return by_name
    odds = {key: (by_name.get(key, 0) + 0.05) * max(fit.get(key, _UNFITTING) for fit in fitting) for key in model.types}
    return {key: share for key, value in odds.items() if (share := round(value / sum(odds.values()), 2)) >= 0.02}


def regroup(
    pool: Pool,
    grouping: Grouping,
    links: Sequence[Linked],
    knowledge: KnowledgeBase,
    *,
    uses: Sequence[int],
    types: Sequence[str] | None = None,
) -> Grouping:
    """Merge groups that are one organisation, and move out names that are surely another.

    `links`, `uses` and the coded `types` have an entry for every name of the pool. Coded types never come to conflict.
    """
    coded = [""] * len(pool) if types is None else types
    order = np.lexsort((pool.rank, -np.asarray(uses, dtype=np.int64))).tolist()
    organisation = cache(partial(organisation_of, knowledge))
    beliefs: list[Counter[str]] = [Counter() for _ in order]
    members = defaultdict(list)
    for name in order:
        members[int(grouping.group[name])].append(name)
        if not (pool.placeholders[name] or pool.likely_joint[name]):
            for candidate in links[name].candidates:
                if candidate.score >= 0.01 and candidate.id in knowledge:
                    beliefs[name][organisation(candidate.id).id] += candidate.score  # type: ignore[assignment]

    pieces: list[tuple[str, list[int]]] = []
    for names in members.values():
        pieces += _pieces(names, beliefs, uses)
    position = np.argsort(order)
    heads: dict[str, list[tuple[int, set[str]]]] = defaultdict(list)
    group = np.arange(len(pool))
    for id, names in sorted(pieces, key=lambda piece: position[piece[1][0]]):
        own = {coded[name] for name in names} - {""}
        head, held = next((each for each in heads[id] if id and len(each[1] | own) <= 1), (names[0], own))
        held |= own
        if id and head == names[0]:
            heads[id].append((head, held))
        group[names] = head
    return _with_groups(grouping, group, position.tolist())


def _best(belief: Counter[str]) -> tuple[str, float]:
    return belief.most_common(1)[0] if belief else ("", 0)


def _pieces(names: list[int], beliefs: list[Counter[str]], uses: Sequence[int]) -> list[tuple[str, list[int]]]:
    """One group's names by organisation. A blank id stands for one that the registry does not know."""
    votes = Counter[str]()
    for name in names:
        id, score = _best(beliefs[name])
        votes[id if score >= _SURE_TO_MERGE else ""] += max(uses[name], 1)
    unlinked = votes.pop("", 0)
    main, support = _best(votes)
    if support < unlinked / 2:
        return [("", names)]
    pieces = defaultdict(list)
    for name in names:
        id, score = _best(beliefs[name])
        pieces[id if score >= _SURE_TO_PART else main].append(name)
    return list(pieces.items())


def _with_groups(old: Grouping, group: np.ndarray, position: list[int]) -> Grouping:
    """Build the tree again around the new groups, keeping every join of the old one that still fits."""
    joins = []
    for name, (parent, level, head) in enumerate(zip(old.joined_to.tolist(), old.level.tolist(), group, strict=True)):
        if parent >= 0:
            across, was_inside = head != group[parent], old.group[name] == old.group[parent]
            if across or was_inside:
                joins.append((across, -(TREE_FLOOR if across and was_inside else level), position[name], name, parent))
        if name != head and (parent < 0 or group[parent] != head or old.group[name] != old.group[parent]):
            joins.append((False, -_LEVEL, position[name], name, int(head)))
    joined_to, levels = np.full(len(group), -1, dtype=np.intp), np.zeros(len(group))
    sets, leader = DisjointSet(range(len(group))), list(range(len(group)))
    for _, level, _, a, b in sorted(joins):
        survivor, absorbed = sorted((leader[sets[a]], leader[sets[b]]), key=position.__getitem__)
        if sets.merge(a, b):
            joined_to[absorbed], levels[absorbed], leader[sets[a]] = survivor, -level, survivor
    return replace(old, group=group, joined_to=joined_to, level=levels)
