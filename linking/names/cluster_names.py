"""Cluster a plain list of names, with no database: the same grouping as a study that has no dyads or decisions."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from linking.names import thesis
from linking.names.grouping import group_names
from linking.names.linker import Linker
from linking.names.normalise import tidy
from linking.names.pool import Pool
from linking.names.type_model import TypeModel
from linking.names.types import likeliest_type
from linking.registry.grouping import regroup, type_probabilities
from linking.registry.linker import Mention, RegistryLinker


@dataclass(frozen=True)
class Clustered:
    """`cluster` and `canonical_name` are blank for a placeholder or a blank name. A `type` not given is predicted."""

    name: str
    cluster: str
    canonical_name: str
    type: str


def cluster_names(
    names: Sequence[str],
    counts: Sequence[int] | None = None,
    types: Sequence[str] | None = None,
    *,
    method: Literal["default", "thesis"] = "default",
    registry: RegistryLinker | None = None,
) -> list[Clustered]:
    """One result for each name given. Clusters are numbered from "1", most used first."""
    tidied = [tidy(name) for name in names]
    uses = Counter[str]()
    votes = defaultdict[str, Counter[str]](Counter)
    row_counts = [1] * len(names) if counts is None else counts
    row_types = [""] * len(names) if types is None else types
    for name, count, key in zip(tidied, row_counts, row_types, strict=True):
        uses[name] += count
        if key:
            votes[name][key] += count
    coded = {name: max(sorted(keys), key=keys.__getitem__) for name, keys in votes.items()}

    pool = Pool(sorted(uses))
    pool_uses, pool_types = [uses[name] for name in pool.names], [coded.get(name, "") for name in pool.names]
    registered: dict[str, dict[str, float]] = {}
    if method == "thesis":
        groups = thesis.group_names(pool, uses=pool_uses, types=pool_types)
    else:
        grouping = group_names(pool, Linker.shipped(), uses=pool_uses, types=pool_types, for_review=False)
        if registry:
            links, knowledge = registry.link([Mention(name) for name in pool.names]), registry.knowledge
            grouping = regroup(pool, grouping, links, knowledge, uses=pool_uses, types=pool_types)
            linked = {name: link.id for name, link in zip(pool.names, links, strict=True) if link.id}
            registered = {name: type_probabilities(knowledge[id]) for name, id in linked.items()}
        groups = grouping.group
    canonical = {
        name: pool.names[group]
        for name, group, placeholder in zip(pool.names, groups, pool.placeholders, strict=True)
        if not placeholder
    }
    totals = Counter[str]()
    for name, head in canonical.items():
        totals[head] += uses[name]
    ranked = sorted(totals, key=lambda head: (-totals[head], head))
    numbers = {head: str(number) for number, head in enumerate(ranked, start=1)}
    cluster_types = {canonical[name]: key for name, key in coded.items() if name in canonical}
    if method != "thesis":
        predictions = defaultdict(list)
        for name, probabilities in zip(canonical, TypeModel.shipped().predict(list(canonical)), strict=True):
            predictions[canonical[name]].append((registered.get(name, probabilities), uses[name]))
        cluster_types = {head: likeliest_type(each)[0] for head, each in predictions.items()} | cluster_types
    heads = [canonical.get(name, "") for name in tidied]
    return [
        Clustered(name, numbers.get(head, ""), head, cluster_types.get(head, ""))
        for name, head in zip(names, heads, strict=True)
    ]
