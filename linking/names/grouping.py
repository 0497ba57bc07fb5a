"""Group a pool's names by organisation (thesis, 3.4). People's decisions are laid over the result elsewhere."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from linking.arrays import distinct
from linking.names.bags import Indices, Values
from linking.names.candidates import candidate_pairs
from linking.names.countries import MARK
from linking.names.hac import LINKAGES as LINKAGES
from linking.names.hac import Agglomeration
from linking.names.linker import Linker
from linking.names.pairs import batches
from linking.names.pool import Pool
from linking.names.rules import different_regions, different_subjects
from linking.names.sharing import Scored, share_with_slips, share_with_variants
from linking.names.words import KINDS

# The least average similarity at which clusters merge, by coded type. A type that is not listed is treated as "".
DEFAULT_THRESHOLDS: Mapping[str, float] = {
    "": 0.5,
    "corporation": 0.4,
    "academic": 0.5,
    "government": 0.5,
    "foundation": 0.5,
    "hospital": 0.6,
    "partnership": 0.6,
    "professional_association": 0.6,
    "other": 0.5,
}
TREE_FLOOR = 0.1
_NATIONAL_TYPES = frozenset({"academic", "government", "hospital", "professional_association"})
_NEGLIGIBLE = 0.05  # Most candidates score less. Leaving them unscored moves no average by more than this.
_NEIGHBOURS_PER_SIDE = 4
_LEAST_NEIGHBOUR = 0.1
_PAIRS_PER_REPORT = 50_000
_NAMES_AT_ONCE = 10_000

Progress = Callable[[str, float], None]


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each field has an entry for every name of the pool.

    `group` is the index of the most used name of its group. `joined_to` and `level` are the tree, built on below the
    thresholds down to `TREE_FLOOR`: the representative of an absorbed cluster points at that of the survivor, with
    the similarity at which they merged. A root has -1 and 0. `neighbours` are the best-scored names inside and
    outside the group, best first.
    """

    group: Indices
    joined_to: Indices
    level: Values
    neighbours: list[list[tuple[int, float]]]


def group_names(
    pool: Pool,
    linker: Linker,
    *,
    uses: Sequence[int],
    types: Sequence[str] | None = None,
    thresholds: Mapping[str, float] | None = None,
    linkage: str = "average",
    evidence: Iterable[tuple[int, int, float]] = (),
    progress: Progress | None = None,
    for_review: bool = True,
) -> Grouping:
    """`evidence` gives pairs a least probability. `progress` gets a stage and the share of the whole job done.

    Without `for_review`, the groups are the same, but the tree ends at the thresholds and there are no neighbours.
    """
    report = progress or (lambda stage, fraction: None)
    least = {**DEFAULT_THRESHOLDS, **(thresholds or {})}
    compared = _score(pool, linker, evidence, report)
    scored = share_with_variants(pool, share_with_slips(pool, _worth_keeping(compared)), compared[:2])
    scored = _worth_keeping(scored)

    by_precedence = pool.by_precedence(uses)
    item = np.argsort(by_precedence)
    coded = [""] * len(pool) if types is None else types
    countries = _home_countries(pool, coded)
    tree = Agglomeration(
        [coded[name] for name in by_precedence],
        _one_by_one(item, scored),
        [countries[name] for name in by_precedence],
        item[_rivals(pool, *compared[:2])].tolist(),
        linkage,
    )
    tree.merge_down_to(lambda key: least.get(key, least[""]), lambda: report("Clustering", 0.85))
    group = by_precedence[[tree.representative(each) for each in item.tolist()]]
    neighbours: list[list[tuple[int, float]]] = [[] for _ in pool.names]
    if for_review:
        tree.merge_down_to(lambda key: TREE_FLOOR, lambda: report("Clustering", 0.9))
        neighbours = _neighbours(pool, group, scored)
    parent = np.array(tree.joined_to, dtype=np.intp)[item]
    report("Clustering", 1)
    return Grouping(group, np.where(parent < 0, -1, by_precedence[parent]), np.array(tree.level)[item], neighbours)


def _one_by_one(item: Indices, scored: Scored) -> Iterator[tuple[int, int, float]]:
    """Never all as Python numbers at once: a large study has millions."""
    left, right, probability = scored
    for start in range(0, len(left), _PAIRS_PER_REPORT):
        part = slice(start, start + _PAIRS_PER_REPORT)
        yield from zip(item[left[part]].tolist(), item[right[part]].tolist(), probability[part].tolist(), strict=True)


def _home_countries(pool: Pool, types: Sequence[str]) -> list[frozenset[str]]:
    """The countries that each name gives, unless it may be a company, whose national branches are one organisation."""
    public = pool.institutional | pool.abbreviates_institution
    return [
        frozenset(word for word in core if word.startswith(MARK))
        if key in _NATIONAL_TYPES or (seems_public and key != "corporation")
        else frozenset()
        for core, key, seems_public in zip(pool.cores, types, public, strict=True)
    ]


def _rivals(pool: Pool, left: Indices, right: Indices) -> Indices:
    """Pairs that a vaguer name, such as "Northern Society", must not bring together. One row for each."""
    society = pool.holds_any(KINDS["society"])
    regional = pool.institutional & (pool.parts.segments.sizes == 1)
    found = [np.empty((0, 2), dtype=np.intp)]
    for chosen, differ in ((society, different_subjects), (regional, different_regions)):
        for pairs in batches(pool, *np.array([left, right])[:, chosen[left] & chosen[right]]):
            found.append(np.column_stack([pairs.short, pairs.long])[differ(pairs)])
    return np.vstack(found)


def _score(pool: Pool, linker: Linker, evidence: Iterable[tuple[int, int, float]], report: Progress) -> Scored:
    report("Finding similar names", 0)
    left, right = candidate_pairs(pool, lambda: report("Finding similar names", 0.1))
    usable = [
        (a, b, least) for a, b, least in evidence if a != b and not (pool.placeholders[a] or pool.placeholders[b])
    ]
    known = np.array([min(a, b) * len(pool) + max(a, b) for a, b, _ in usable], dtype=np.intp)
    keys = distinct(np.r_[left * len(pool) + right, known])
    left, right = np.divmod(keys, max(len(pool), 1))

    probability = np.zeros(len(keys))
    for start in range(0, len(keys), _PAIRS_PER_REPORT):
        report("Scoring pairs", 0.25 + 0.6 * start / len(keys))
        part = slice(start, start + _PAIRS_PER_REPORT)
        probability[part] = linker.probabilities(pool, left[part], right[part])
    np.maximum.at(probability, np.searchsorted(keys, known), [least for _, _, least in usable])
    return left, right, probability


def _worth_keeping(scored: Scored) -> Scored:
    left, right, probability = scored
    kept = probability >= _NEGLIGIBLE
    return left[kept], right[kept], probability[kept]


def _neighbours(pool: Pool, group: Indices, scored: Scored) -> list[list[tuple[int, float]]]:
    left, right, scores = scored
    neighbours: list[list[tuple[int, float]]] = [[] for _ in pool.names]
    likely = scores >= _LEAST_NEIGHBOUR
    for start in range(0, len(pool), _NAMES_AT_ONCE):
        forth, back = (likely & (start <= end) & (end < start + _NAMES_AT_ONCE) for end in (left, right))
        name, other = np.r_[left[forth], right[back]], np.r_[right[forth], left[back]]
        probability, side = np.r_[scores[forth], scores[back]], 2 * name + (group[name] == group[other])
        order = np.lexsort((pool.rank[other], -probability, side))
        place = np.arange(len(order)) - np.searchsorted(side[order], side[order])
        best = order[place < _NEIGHBOURS_PER_SIDE]
        best = best[np.lexsort((pool.rank[other[best]], -probability[best]))]
        for a, b, score in zip(name[best].tolist(), other[best].tolist(), probability[best].tolist(), strict=True):
            neighbours[a].append((b, score))
    return neighbours
