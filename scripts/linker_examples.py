"""The labelled pairs from which the shipped linker learns."""

import random
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from linking.names.bags import Indices, Values
from linking.names.candidates import candidate_pairs
from linking.names.features import COLUMNS, feature_matrix
from linking.names.normalise import tidy
from linking.names.pairs import batches
from linking.names.pool import Pool
from scripts.data_files import Record, read_ror_records, read_rows, read_uses
from scripts.linker_variants import invent

IMPORTANCE = {"disclosure": 1.0, "sponsor": 0.15, "funder": 0.25, "invented": 0.5}
_RANDOM_PAIRS = 3000
_FULL_SAY = 6  # An organisation's pairs grow with the square of its names. Past this size, they count for less.
_HUGE = 300
_LEAST_IMPORTANCE = 0.25  # Lesser pairs are sampled, which saves most of the time.


@dataclass
class Examples:
    """Labelled pairs from one pool. `owners` holds each side's place in `entities` and `cores`, or -1."""

    source: str
    features: Values
    same: np.ndarray
    kind: np.ndarray
    importance: Values
    usage: Values
    owners: Indices
    texts: np.ndarray
    entities: list[str]
    cores: list[set[str]]

    def without(self, held_out: Collection[str]) -> np.ndarray:
        """The pairs that have none of these core names, nor any other name of an organisation that has one."""
        unseen = set(held_out)
        hidden = [entity for entity, cores in enumerate(self.cores) if not cores.isdisjoint(unseen)]
        named = np.array([not unseen.isdisjoint(pair) for pair in self.texts.tolist()])
        return (self.importance > 0) & ~(named | np.isin(self.owners, hidden).any(axis=1))


def _features(pool: Pool, left: Indices, right: Indices) -> Values:
    return np.vstack([feature_matrix(batch) for batch in batches(pool, left, right)])


def _labelled(
    source: str,
    uses: Mapping[str, int],
    members: Mapping[str, str],
    unsettled: Collection[tuple[str, str]],
    whole: bool,
) -> Examples:
    """Candidate pairs, and some at random. `whole` gold clusters also settle pairs with unlabelled names."""
    pool, rng = Pool(sorted(uses)), np.random.default_rng(0)
    entities = sorted(set(members.values()))
    number = {entity: position for position, entity in enumerate(entities)}
    owner = np.array([number.get(members.get(name, ""), -1) for name in pool.names])
    cores: list[set[str]] = [set() for _ in entities]
    for name in np.flatnonzero(owner >= 0):
        cores[owner[name]].add(pool.core_texts[name])

    found = np.column_stack(candidate_pairs(pool))
    drawn = np.column_stack(
        [rng.choice(np.flatnonzero(owner >= 0), _RANDOM_PAIRS), rng.choice(len(pool), _RANDOM_PAIRS)]
    )
    pairs = np.vstack([found, drawn[owner[drawn[:, 0]] != owner[drawn[:, 1]]]])
    at_random = np.arange(len(pairs)) >= len(found)
    size = np.r_[np.bincount(owner[owner >= 0]), 1][owner[pairs]].max(axis=1)
    importance = np.where(at_random, _LEAST_IMPORTANCE, IMPORTANCE[source] * np.minimum(1, _FULL_SAY / size))
    importance *= np.where((size > _HUGE) & ~at_random, 0.3, 1)
    labelled = (np.any if whole else np.all)(owner[pairs] >= 0, axis=1)
    rows = np.flatnonzero(labelled & (rng.random(len(pairs)) < importance / _LEAST_IMPORTANCE))

    def settled(a: int, b: int) -> bool:
        return (members.get(pool.names[a], ""), pool.names[b] if whole else members[pool.names[b]]) not in unsettled

    rows = rows[[settled(a, b) and settled(b, a) for a, b in pairs[rows].tolist()]]
    pairs = pairs[rows]
    same = owner[pairs[:, 0]] == owner[pairs[:, 1]]
    counts = np.array([uses[name] for name in pool.names])
    return Examples(
        source,
        _features(pool, *pairs.T),
        same,
        np.select([same, at_random[rows]], ["variant", "random"], "look-alike"),
        np.maximum(importance[rows], _LEAST_IMPORTANCE),
        np.sqrt(counts[pairs].prod(axis=1)) * (source == "disclosure"),
        owner[pairs],
        pool.core_texts[pairs],
        entities,
        cores,
    )


def gather(folder: Path, source: str) -> Examples:
    gold = read_rows(folder / f"{source}_gold.csv")
    members = {tidy(row["name"]): row["entity"] for row in gold if row["role"] == "member"}
    unsure = {(row["entity"], tidy(row["name"])) for row in gold if row["role"] == "unsure"}
    return _labelled(source, read_uses(folder / f"{source}_names.csv"), members, unsure, whole=True)


def _gather_sponsors(folder: Path) -> Examples:
    """Their gold merges acquisitions and university hospitals, and misses some plain variants. Those do not count."""
    examples = gather(folder, "sponsor")
    has = dict(zip(COLUMNS, examples.features.T, strict=True))
    one_hospital = (has["short_only_clinical"] + has["long_only_clinical"] > 0) & (has["shared_clinical"] == 0)
    too_wide = (has["different_kinds"] > 0) | (has["short_name_unmatched"] > 0.6) | one_hospital
    branch = (has["contained"] > 0) & (has["shared_brand"] > 0.6) & (has["long_only_brand"] < 0.4)
    missed = (has["same_core"] + has["same_words"] + has["one_slip_in_long_name"] >= 1) | branch
    examples.importance[np.where(examples.same, too_wide, missed)] = 0
    return examples


def _gather_funders(folder: Path, records: Sequence[Record]) -> Examples:
    """Their labels are exact records, so a unit and its parent, which this product joins, are left unsettled."""
    above = {
        record["id"]: {link["id"] for link in record["relationships"] if link["type"] in ("parent", "successor")}
        for record in records
    }
    gold = read_rows(folder / "funder_gold.csv")
    members = {tidy(row["name"]): row["registry_id"] for row in gold if row["registry_id"] in above}
    family = set()
    for record in set(members.values()):
        generation = {record}
        for _ in range(3):
            generation = {parent for child in generation for parent in above.get(child, ())} - {record}
            family |= {(record, ancestor) for ancestor in generation}
    return _labelled("funder", read_uses(folder / "funder_names.csv"), members, family, whole=False)


def _gather_invented(folder: Path) -> Examples:
    uses = read_uses(folder / "disclosure_names.csv")
    invented = invent(Pool(list(uses)), list(uses.values()), random.Random(0))
    variants = [each for each in invented if each.second not in uses and each.first != each.second]
    pool = Pool(sorted({*uses, *(name for each in variants for name in (each.first, each.second))}))
    index = {name: position for position, name in enumerate(pool.names)}
    pairs = np.array([(index[each.first], index[each.second]) for each in variants])
    features, kind = _features(pool, *pairs.T), np.array([each.kind for each in variants])
    # Across a whole pool, very short names, or short ones with a letter replaced, are often two companies.
    risky = features[:, [COLUMNS.index("one_letter_replaced"), COLUMNS.index("slip_in_first_letter")]].any(axis=1)
    discount = np.where((kind == "slip") & (risky | (pool.lengths[pairs[:, 0]] < 5)), 0.02, 1)
    same, nobody = np.array([each.same for each in variants]), np.full(pairs.shape, -1)
    importance = IMPORTANCE["invented"] * discount
    return Examples("invented", features, same, kind, importance, 1 / discount, nobody, pool.core_texts[pairs], [], [])


def gather_all(data_folder: Path) -> list[Examples]:
    """The disclosures' examples come first, then the sponsors'."""
    names, registry = data_folder / "names", data_folder / "registry"
    funders = _gather_funders(registry, read_ror_records(registry / "ror-data.zip"))
    return [gather(names, "disclosure"), _gather_sponsors(names), funders, _gather_invented(names)]
