"""Cross-validated pair F1 on the public gold, beside the thesis's: python -m benchmarks.pair_quality DATA_FOLDER

It prints the table of docs/models.md. Each pair is scored by models that never saw its organisation.
"""

import argparse
from collections.abc import Collection
from pathlib import Path

import numpy as np

from linking.names import comparison
from linking.names.candidates import candidate_pairs
from linking.names.linker import Linker
from linking.names.normalise import tidy
from linking.names.pool import Pool
from linking.names.validation import UNKNOWN, Labelled
from scripts.data_files import read_rows
from scripts.linker_examples import gather_all
from scripts.train_linker import train

NIH = "National Institutes of Health"


class Gold:
    """A gold cluster is exhaustive, so it settles every pair of the pool with a member, bar its unsure names."""

    def __init__(self, folder: Path) -> None:
        self.pool = Pool(sorted({tidy(row["name"]) for row in read_rows(folder / "names/disclosure_names.csv")}))
        index = {name: place for place, name in enumerate(self.pool.names)}
        rows = read_rows(folder / "names/disclosure_gold.csv")
        self.entities = sorted({row["entity"] for row in rows})
        self.organisations = np.full(len(self.pool), UNKNOWN)
        self.unsure = set()
        for row in rows:
            name, entity = index[tidy(row["name"])], self.entities.index(row["entity"])
            if row["role"] == "member":
                self.organisations[name] = entity
            elif row["role"] == "unsure":
                self.unsure.add((entity, name))

    def settled(self, pairs: Collection[tuple[int, int]], without: Collection[int]) -> Labelled:
        owner = self.organisations.tolist()
        rows = {
            (min(a, b), max(a, b), owner[a] == owner[b])
            for a, b in pairs
            if a != b and max(owner[a], owner[b]) != UNKNOWN and self.unsure.isdisjoint([(owner[a], b), (owner[b], a)])
        }
        labelled = Labelled.of(rows, self.organisations)
        return labelled.only(labelled.clear_of(without))

    def random_pairs(self, without: Collection[int]) -> Labelled:
        """A gold name drawn at random, with another of its cluster or with any name of the pool."""
        rng, owner = np.random.default_rng(0), self.organisations
        drawn = rng.choice(np.flatnonzero(owner != UNKNOWN), 3 * comparison.MOST_PAIRS).tolist()
        mates = [(name, int(rng.choice(np.flatnonzero(owner == owner[name])))) for name in drawn[:2500]]
        same = self.settled(mates, without).sample(comparison.MOST_OF_A_KIND, rng)
        others = self.settled([(name, int(rng.integers(len(owner)))) for name in drawn], without)
        different = others.only(~others.same).sample(comparison.MOST_PAIRS - len(same), rng)
        return Labelled.of(same.rows() + different.rows(), owner)

    def look_alike_pairs(self, without: Collection[int]) -> Labelled:
        left, right = candidate_pairs(self.pool)
        pairs = self.settled(list(zip(left.tolist(), right.tolist(), strict=True)), without)
        return pairs.sample(comparison.MOST_PAIRS, np.random.default_rng(0))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder
    gold, sources = Gold(folder), gather_all(folder)
    cores = dict(zip(sources[0].entities, sources[0].cores, strict=True))

    def without(held_out: Collection[int]) -> Linker:
        return train(sources, held_out={core for entity in held_out for core in cores[gold.entities[entity]]})

    samples = {}
    for suffix, left_out in [("", []), (", no NIH", [gold.entities.index(NIH)])]:
        samples[f"Random{suffix}"] = gold.random_pairs(left_out)
        samples[f"Look-alike{suffix}"] = gold.look_alike_pairs(left_out)
    reports = [comparison.compare(gold.pool, pairs, without) for pairs in samples.values()]
    rows = [["Mean F1 ± standard deviation over folds", *samples], ["---"] * (len(samples) + 1)]
    rows.append(["Pairs (of them the same)", *(f"{each['pairs']:,} ({each['same']:,})" for each in reports)])
    for models in zip(*(report["models"] for report in reports), strict=True):
        rows.append([models[0]["name"], *(f"{m['mean']['f1']:.3f} ± {m['deviation']['f1']:.2f}" for m in models)])
        if models[0]["name"] == comparison.LINKER:
            both = (f"{model['mean']['precision']:.3f}, {model['mean']['recall']:.3f}" for model in models)
            rows.append(["Its precision, recall", *both])
    for row in rows:
        print("|", " | ".join(row), "|")


if __name__ == "__main__":
    main()
