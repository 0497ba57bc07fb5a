"""Cross-validated quality of clusters and dyads: python -m benchmarks.linker_quality DATA_FOLDER

Each gold organisation is scored on a clustering of the whole pool by a model that never saw it.
"""

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

import numpy as np

from linking.names.candidates import candidate_pairs
from linking.names.dyads import Slot, propose_dyads
from linking.names.grouping import Grouping, group_names
from linking.names.linker import Linker
from linking.names.normalise import tidy
from linking.names.pool import Pool
from scripts.data_files import data_folder, read_rows, read_uses
from scripts.linker_examples import Examples, gather_all
from scripts.train_linker import train

FOLDS = 5
BANDS = (0.05, 0.15, 0.31, 0.5, 0.7, 0.9)
NIH = "National Institutes of Health"

Dyad = tuple[str, frozenset[str]]


@dataclass(frozen=True)
class Fold:
    """A linker, the organisations of each gold file that it never saw, and their core names."""

    cores: set[str]
    entities: dict[str, list[str]]
    linker: Linker


@dataclass(frozen=True)
class Outcome:
    """A gold cluster, and the predicted clusters that hold its members."""

    entity: str
    members: set[str]
    touched: list[set[str]]

    @property
    def best(self) -> set[str]:
        return max(self.touched, key=lambda cluster: len(self.members & cluster) / len(self.members | cluster))


def folds(sources: Sequence[Examples]) -> list[Fold]:
    orders = [random.Random(0).sample(range(len(each.entities)), len(each.entities)) for each in sources[:2]]
    found = []
    for start in range(FOLDS):
        chosen = [(each, order[start::FOLDS]) for each, order in zip(sources, orders, strict=False)]
        cores = {core for each, numbers in chosen for number in numbers for core in each.cores[number]}
        entities = {each.source: [each.entities[number] for number in numbers] for each, numbers in chosen}
        found.append(Fold(cores, entities, train(sources, cores)))
    return found


def cross_validate(
    folder: Path, source: str, trained: Sequence[Fold], grouper: Callable[..., Grouping] = group_names
) -> list[Outcome]:
    uses = read_uses(folder / "names" / f"{source}_names.csv")
    gold = defaultdict[tuple[str, str], set[str]](set)
    for row in read_rows(folder / "names" / f"{source}_gold.csv"):
        gold[row["entity"], row["role"]].add(tidy(row["name"]))
    pool, outcomes = Pool(list(uses)), []
    for fold in trained:
        group_of = dict(zip(pool.names, grouper(pool, fold.linker, uses=list(uses.values())).group, strict=True))
        groups = defaultdict(set)
        for name, group in group_of.items():
            groups[group].add(name)
        for entity in fold.entities[source]:
            members, unsure = gold[entity, "member"], gold[entity, "unsure"]
            touched = sorted({group_of[name] for name in members})
            outcomes.append(Outcome(entity, members, [groups[group] - unsure for group in touched]))
    return outcomes


def report_clusters(label: str, outcomes: Sequence[Outcome]) -> None:
    sizes = [len(each.members) for each in outcomes]
    jaccards = [len(each.members & each.best) / len(each.members | each.best) for each in outcomes]
    several = [jaccard for jaccard, size in zip(jaccards, sizes, strict=True) if size > 1]
    purity = sum(len(each.members & each.best) for each in outcomes) / sum(len(each.best) for each in outcomes)
    overlaps = [(len(each.members & cluster), each.members, cluster) for each in outcomes for cluster in each.touched]
    precision = sum(shared**2 / len(cluster) for shared, _, cluster in overlaps) / sum(sizes)
    recall = sum(shared**2 / len(members) for shared, members, _ in overlaps) / sum(sizes)
    print(
        f"{label}: weighted Jaccard {fmean(jaccards, sizes):.3f}, purity {purity:.3f} (n = {len(outcomes)}), "
        f"mean Jaccard {fmean(several):.3f} (n = {len(several)} with several names), "
        f"B-cubed F1 {2 * precision * recall / (precision + recall):.3f} at precision {precision:.3f}"
    )


def report_calibration(folder: Path, trained: Sequence[Fold]) -> None:
    """On the candidate pairs that the gold settles. Each organisation counts by its names, not by its pairs."""
    pool = Pool(list(read_uses(folder / "names" / "disclosure_names.csv")))
    gold = read_rows(folder / "names" / "disclosure_gold.csv")
    role = {(row["entity"], tidy(row["name"])): row["role"] for row in gold}
    owner = {name: entity for (entity, name), kind in role.items() if kind == "member" and entity != NIH}
    sizes = Counter(owner.values())
    left, right = candidate_pairs(pool)
    settled = [
        (a, b, entity, role.get((entity, pool.names[b])) == "member")
        for a, b in zip(np.r_[left, right].tolist(), np.r_[right, left].tolist(), strict=True)
        if (entity := owner.get(pool.names[a])) and role.get((entity, pool.names[b])) != "unsure"
    ]
    columns = []
    for fold in trained:
        first, second, entities, same = zip(
            *(row for row in settled if row[2] in fold.entities["disclosure"]), strict=True
        )
        # A pair of members is listed from both ends.
        weight = np.array([min(1, 6 / sizes[entity]) for entity in entities]) / (1 + np.array(same))
        columns.append([fold.linker.probabilities(pool, first, second), same, weight])
    said, truth, weight = np.hstack(columns)
    band, error = np.digitize(said, BANDS), 0.0
    for rows in (band == number for number in np.unique(band)):
        expected, found = (np.average(values[rows], weights=weight[rows]) for values in (said, truth))
        error += abs(expected - found) * weight[rows].sum() / weight.sum()
        print(f"Calibration: said {expected:.2f}, true {found:.2f} (n = {rows.sum()})")
    print(f"Calibration: expected error {error:.3f}")


def read_slots(folder: Path) -> tuple[Pool, list[str], list[Slot]]:
    """The corpus's names, its article ids, and the slots in which the real and the simulated coder differ."""
    coded = defaultdict[tuple[str, str, str], tuple[set[str], set[str]]](lambda: (set(), set()))
    for side, path in enumerate([folder / "corpus" / "codings.csv", folder / "simulated" / "second_coder.csv"]):
        for row in read_rows(path):
            if name := tidy(row["organisation"]):
                coded[row["article_id"], row["author_id"], row["relationship"]][side].add(name)
    pool = Pool(sorted({name for first, second in coded.values() for name in first | second}))
    index = {name: position for position, name in enumerate(pool.names)}
    articles = {article: number for number, article in enumerate(dict.fromkeys(key[0] for key in coded))}
    slots = [
        Slot(articles[key[0]], *(tuple(sorted(index[name] for name in only)) for only in (a - b, b - a)))
        for key, (a, b) in coded.items()
        if a - b and b - a
    ]
    return pool, list(articles), slots


def as_dyads(rows: Sequence[tuple[str, str, str]]) -> set[Dyad]:
    """Pairs that differ only in letter case are not counted."""
    dyads = {(article, frozenset([tidy(a).lower(), tidy(b).lower()])) for article, a, b in rows}
    return {dyad for dyad in dyads if len(dyad[1]) == 2}


def report_dyads(folder: Path, trained: Sequence[Fold]) -> None:
    pool, articles, slots = read_slots(folder)
    rows = read_rows(folder / "simulated" / "true_dyads.csv")
    truth = as_dyads([(row["article_id"], row["name_a"], row["name_b"]) for row in rows])
    possible = as_dyads(
        [
            (articles[slot.article], pool.names[a], pool.names[b])
            for slot in slots
            for a in slot.left
            for b in slot.right
        ]
    )
    print(f"Dyads (simulated): {len(truth)} true, {len(truth & possible) / len(truth):.3f} of them within a slot")

    # The simulation respells some names as other names of their gold cluster, so these need held-out models too.
    fold_of = {core: number for number, fold in enumerate(trained) for core in fold.cores}
    held_out = [
        proposal
        for number, fold in enumerate(trained)
        for proposal in propose_dyads(pool, fold.linker, slots)
        if number == fold_of.get(pool.core_texts[proposal.a], fold_of.get(pool.core_texts[proposal.b], 0))
    ]
    for label, proposals in {
        "cross-validated": held_out,
        "shipped": propose_dyads(pool, Linker.shipped(), slots),
    }.items():
        found, doubtful = (
            as_dyads(
                [(articles[p.article], pool.names[p.a], pool.names[p.b]) for p in proposals if p.confident == sure]
            )
            for sure in (True, False)
        )
        print(
            f"Dyads, {label}: precision {len(found & truth) / len(found):.3f} (n = {len(found)}), "
            f"recall {len(found & truth) / len(truth):.3f}; "
            f"{len(doubtful)} doubtful, {len(doubtful & truth)} of them true"
        )


def main() -> None:
    folder = data_folder(__doc__)
    trained = folds(gather_all(folder))
    outcomes = cross_validate(folder, "disclosure", trained)
    report_clusters("Disclosure names", outcomes)
    report_clusters("Disclosure names without NIH", [each for each in outcomes if each.entity != NIH])
    report_clusters("Trial sponsors", cross_validate(folder, "sponsor", trained))
    report_calibration(folder, trained)
    report_dyads(folder, trained)


if __name__ == "__main__":
    main()
