"""Rebuild the shipped word statistics and model: python -m scripts.train_linker DATA_FOLDER

DATA_FOLDER holds names/ (the disclosure and sponsor pools with their gold files) and registry/ror-data.zip.
"""

import argparse
import csv
import json
import random
import string
import zipfile
from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from linking.names import thesis
from linking.names.bags import Indices, Values
from linking.names.candidates import candidate_pairs
from linking.names.features import feature_matrix
from linking.names.linker import COLUMNS, MODEL_FILE, Linker
from linking.names.normalise import preprocess, tidy
from linking.names.pairs import batches
from linking.names.pool import Pool
from linking.names.training import fit
from linking.names.words import STATISTICS_FILE, core_words

# The sponsors' gold merges acquisitions and university hospitals, which this product keeps apart.
SOURCE_IMPORTANCE = {"disclosure": 1.0, "sponsor": 0.15}
SLIPS = 1500
SLIP_IMPORTANCE = 0.15
RANDOM_PAIRS = 20_000
PRECISION = 0.3
THESIS_PAIRS = 1000
# What a slot's leftover pairs are assumed to be. The rest are unrelated names.
SLOT_SHARES = {"slip": 0.3, "variant": 0.2, "look-alike": 0.02, "random": 0.48}
SLOT_EXAMPLES = 10_000


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def count_words(registry: Path) -> dict[str, object]:
    """In how many organisations' names each word occurs, and which words mostly say where they are."""
    with zipfile.ZipFile(registry) as archive:
        records = json.loads(archive.read(next(name for name in archive.namelist() if name.endswith(".json"))))
    counts, located, brands = Counter[str](), Counter[str](), set[str]()
    for record in records:
        # A company has a record for each country, as "Acme (France)", and must count once.
        names = [name["value"].split(" (")[0] for name in record["names"] if "acronym" not in name["types"]]
        words = frozenset(word for name in names for word in core_words(preprocess(name).split()))
        if "company" in record["types"]:
            brand = {word for name in names for word in core_words(preprocess(name).split())[:1]}
            words -= brand & brands
            brands |= brand
        details = [location["geonames_details"] for location in record["locations"]]
        where = " ".join(f"{place['name']} {place.get('country_subdivision_name') or ''}" for place in details)
        counts.update(words)
        located.update(words.intersection(core_words(preprocess(where).split())))
    by_count = defaultdict(list)
    for word, count in sorted(counts.items()):
        if count >= 3 or word in brands:
            by_count[count].append(word)
    return {
        "organisations": len(records),
        "words_by_count": {count: " ".join(by_count[count]) for count in sorted(by_count)},
        "places": " ".join(sorted(word for word, count in located.items() if count >= max(2, 0.4 * counts[word]))),
    }


def mistype(name: str, rng: random.Random) -> str:
    at, letter = rng.randrange(len(name) - 1), rng.choice(string.ascii_lowercase)
    before, here, after = name[:at], name[at], name[at + 1 :]
    swapped = before + after[0] + here + after[1:]
    return tidy(
        rng.choice([before + after, before + letter + after, before + letter + here + after, swapped, name[:-1]])
    )


@dataclass
class Examples:
    """Labelled pairs from one pool. `owners` holds the gold organisation of each side, or -1."""

    source: str
    features: Values
    same: np.ndarray
    kind: np.ndarray
    importance: Values
    usage: Values
    owners: Indices
    entities: list[str]
    cores: list[set[str]]


def gather(folder: Path, source: str) -> Examples:
    """Candidate pairs that the gold settles, unrelated pairs drawn at random, and names with an invented slip."""
    rng = random.Random(source)
    uses = Counter[str]()
    for row in read_rows(folder / f"{source}_names.csv"):
        uses[tidy(row["name"])] += int(row["count"])
    gold = read_rows(folder / f"{source}_gold.csv")
    entities = sorted({row["entity"] for row in gold})
    number = {entity: position for position, entity in enumerate(entities)}
    real = sorted(uses)
    typed = [name for name in real if len(name) > 3]
    originals = rng.choices(typed, [uses[name] for name in typed], k=SLIPS)
    slips = {slip: name for name in originals if (slip := mistype(name, rng)) not in uses}
    pool = Pool([*real, *slips])
    index = {name: position for position, name in enumerate(pool.names)}

    owner, unsure = np.full(len(pool), -1), set()
    cores: list[set[str]] = [set() for _ in entities]
    for row in gold:
        name, entity = index[tidy(row["name"])], number[row["entity"]]
        if row["role"] == "member":
            owner[name] = entity
            cores[entity].add(pool.core_texts[name])
        elif row["role"] == "unsure":
            unsure.add((entity, name))
    members = np.flatnonzero(owner >= 0).tolist()

    def settled(a: int, b: int) -> bool:
        labelled = max(a, b) < len(real) and max(owner[a], owner[b]) >= 0
        return labelled and a != b and (owner[a], b) not in unsure and (owner[b], a) not in unsure

    left, right = candidate_pairs(pool)
    found = [pair for pair in zip(left.tolist(), right.tolist(), strict=True) if settled(*pair)]
    pairs = [(a, b, "variant" if owner[a] == owner[b] else "look-alike") for a, b in found]
    drawn = [(rng.choice(members), rng.randrange(len(real))) for _ in range(RANDOM_PAIRS)]
    pairs += [(a, b, "random") for a, b in drawn if settled(a, b) and owner[a] != owner[b]]
    pairs += [(index[name], index[slip], "slip") for slip, name in slips.items()]
    left, right, kind = map(np.array, zip(*pairs, strict=True))

    # An organisation's pairs grow with the square of its names. Unchecked, the largest would be the whole lesson.
    sizes = np.r_[np.bincount(owner[members]), 1]
    size = np.maximum(sizes[owner[left]], sizes[owner[right]])
    importance = np.where(kind == "slip", SLIP_IMPORTANCE, np.sqrt(np.minimum(1, 5 / size)) * np.minimum(1, 100 / size))
    features = np.vstack([feature_matrix(batch) for batch in batches(pool, left, right)])
    # Across a whole pool, very short names, or short ones with a letter replaced, are often two companies.
    risky = features[:, [COLUMNS.index("one_letter_replaced"), COLUMNS.index("slip_in_first_letter")]].any(axis=1)
    discount = np.where((kind == "slip") & (risky | (pool.lengths[left] < 5)), 0.02, 1)
    counts = np.array([uses[name] or 1 for name in pool.names])
    return Examples(
        source,
        features,
        np.isin(kind, ["variant", "slip"]).astype(float),
        kind,
        importance * discount * SOURCE_IMPORTANCE[source],
        np.where(kind == "slip", 1 / discount, np.sqrt(counts[left] * counts[right])),
        np.column_stack([owner[left], owner[right]]),
        entities,
        cores,
    )


def train(sources: Sequence[Examples], held_out: Collection[str] = ()) -> Linker:
    """Fit both heads, leaving out every organisation, of any source, that has a core name among `held_out`."""
    kept = []
    for examples in sources:
        hidden = [entity for entity, cores in enumerate(examples.cores) if not cores.isdisjoint(held_out)]
        kept.append(~np.isin(examples.owners, hidden).any(axis=1))
    features, same, kind, importance, usage = (
        np.concatenate([getattr(examples, field)[rows] for examples, rows in zip(sources, kept, strict=True)])
        for field in ("features", "same", "kind", "importance", "usage")
    )
    weights = fit(features, same, prior=np.zeros(len(COLUMNS)), precision=PRECISION, importance=importance)

    in_slot = importance * usage
    for name, share in SLOT_SHARES.items():
        in_slot[kind == name] *= SLOT_EXAMPLES * share / in_slot[kind == name].sum()
    slot_weights = fit(features, same, prior=weights, precision=1, importance=in_slot)
    return Linker(weights, (slot_weights - weights).round(4))


def gather_all(data_folder: Path) -> list[Examples]:
    return [gather(data_folder / "names", source) for source in SOURCE_IMPORTANCE]


def train_thesis(folder: Path) -> dict[str, float]:
    """As its section 4.1: 1,000 pairs of one organisation's names, balanced by 1,000 pairs drawn at random."""
    rng = random.Random(0)
    pool = Pool(sorted({tidy(row["name"]) for row in read_rows(folder / "disclosure_names.csv")}))
    index = {name: position for position, name in enumerate(pool.names)}
    gold = read_rows(folder / "disclosure_gold.csv")
    owner = {index[tidy(row["name"])]: row["entity"] for row in gold if row["role"] == "member"}
    members = defaultdict(list)
    for name, entity in owner.items():
        members[entity].append(name)
    several = [names for names in members.values() if len(names) > 1]
    same = [rng.sample(names, 2) for names in rng.choices(several, list(map(len, several)), k=THESIS_PAIRS)]
    drawn = zip(
        rng.choices(list(owner), k=2 * THESIS_PAIRS), rng.sample(range(len(pool)), 2 * THESIS_PAIRS), strict=True
    )
    different = [[a, b] for a, b in drawn if owner[a] != owner.get(b)][:THESIS_PAIRS]
    features = thesis.feature_matrix(pool, *np.array(same + different).T)
    model = LogisticRegression(max_iter=1000).fit(features, [1] * len(same) + [0] * len(different))
    weights = np.r_[model.intercept_, model.coef_[0]].round(4).tolist()
    return dict(zip(("intercept", *thesis.FEATURES), weights, strict=True))


def write_json(path: Path, data: object) -> None:
    path.write_text(json.dumps(data, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")
    print(f"Wrote {path}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder
    write_json(STATISTICS_FILE, count_words(folder / "registry" / "ror-data.zip"))
    write_json(thesis.MODEL_FILE, train_thesis(folder / "names"))
    write_json(MODEL_FILE, train(gather_all(folder)).to_data())


if __name__ == "__main__":
    main()
