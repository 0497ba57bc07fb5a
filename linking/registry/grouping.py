"""Improve a pool's groups, and its predicted types, with what its names' links say."""

from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, lru_cache, partial
from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import DisjointSet

from linking.names.grouping import TREE_FLOOR, Grouping
from linking.names.pool import Pool
from linking.names.type_model import TypeModel
from linking.registry.hierarchy import may_belong, organisation_of
from linking.registry.knowledge import Entity, KnowledgeBase
from linking.registry.linker import LEAST_SCORE, Linked

_SURE_TO_MERGE = LEAST_SCORE
_SURE_TO_PART = 0.93
_NEGLIGIBLE = 0.02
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


@lru_cache(maxsize=20_000)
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
    order = pool.by_precedence(uses).tolist()
    organisation = cache(partial(organisation_of, knowledge))
    members = defaultdict(list)
    for name in order:
        members[int(grouping.group[name])].append(name)
    unusable = pool.placeholders | pool.likely_joint
    beliefs = [_Belief() if skip else _belief(link, organisation) for link, skip in zip(links, unusable, strict=True)]
    pieces = [piece for names in members.values() for piece in _pieces(pool, names, beliefs, uses, knowledge)]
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


class _Belief(NamedTuple):
    """The organisation that a name plainly is, how surely, and all that it may be or mention."""

    id: str = ""
    score: float = 0
    possible: frozenset[str] = frozenset()


def _belief(link: Linked, organisation: Callable[[str], Entity]) -> _Belief:
    plain: dict[str, float] = defaultdict(float)
    possible = set()
    for candidate in (*link.candidates, *link.cited):
        if candidate.score >= _NEGLIGIBLE:
            id = organisation(candidate.id).id
            plain[id] += candidate.score * candidate.is_plain
            possible.add(id)
    best = max(plain, key=plain.__getitem__, default="")
    return _Belief(best, plain.get(best, 0), frozenset(possible))


def _pieces(
    pool: Pool, names: list[int], beliefs: list[_Belief], uses: Sequence[int], knowledge: KnowledgeBase
) -> list[tuple[str, list[int]]]:
    """One group's names by organisation. A blank id stands for one that the registry does not know."""
    votes = Counter[str]()
    for name in names:
        if beliefs[name].score >= _SURE_TO_MERGE:
            votes[beliefs[name].id] += max(uses[name], 1)
    if not votes:
        return [("", names)]
    main, support = votes.most_common(1)[0]
    # One stray member must not carry off a group that the registry does not know.
    unknown = [name for name in names if main not in beliefs[name].possible and beliefs[name].score < _SURE_TO_MERGE]
    if support < sum(max(uses[name], 1) for name in unknown):
        return [("", names)]
    pieces = defaultdict(list)
    for name in names:
        id, score, possible = beliefs[name]
        # An acronym may have a meaning that the registry lacks, and that its group shows.
        parts = (
            " " in pool.names[name]
            and score >= _SURE_TO_PART
            and main not in possible
            and not may_belong(knowledge[id], knowledge[main])
        )
        pieces[id if parts else main].append(name)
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
