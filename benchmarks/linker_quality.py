"""Cross-validated quality of clusters and dyads: python -m benchmarks.linker_quality DATA_FOLDER

Each gold organisation is scored on a clustering of the whole pool by a model that never saw it.
"""

import argparse
import random
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean

from linking.names.dyads import Slot, propose_dyads
from linking.names.grouping import group_names
from linking.names.linker import Linker
from linking.names.normalise import tidy
from linking.names.pool import Pool
from scripts.train_linker import Examples, gather_all, read_rows, train

FOLDS = 5
NIH = "National Institutes of Health"

Dyad = tuple[str, frozenset[str]]


@dataclass(frozen=True)
class Outcome:
    """A gold cluster beside the predicted cluster that fits it best."""

    entity: str
    members: set[str]
    predicted: set[str]

    @property
    def jaccard(self) -> float:
        return len(self.members & self.predicted) / len(self.members | self.predicted)


def cross_validate(folder: Path, sources: Sequence[Examples], target: Examples) -> list[Outcome]:
    uses = Counter[str]()
    for row in read_rows(folder / "names" / f"{target.source}_names.csv"):
        uses[tidy(row["name"])] += int(row["count"])
    gold = defaultdict[tuple[str, str], set[str]](set)
    for row in read_rows(folder / "names" / f"{target.source}_gold.csv"):
        gold[row["entity"], row["role"]].add(tidy(row["name"]))
    pool = Pool(list(uses))
    shuffled = random.Random(0).sample(range(len(target.entities)), len(target.entities))

    outcomes = []
    for fold in (shuffled[start::FOLDS] for start in range(FOLDS)):
        linker = train(sources, held_out={core for entity in fold for core in target.cores[entity]})
        group_of = dict(zip(pool.names, group_names(pool, linker, uses=list(uses.values())).group, strict=True))
        groups = defaultdict(set)
        for name, group in group_of.items():
            groups[group].add(name)
        for entity in (target.entities[number] for number in fold):
            members, unsure = gold[entity, "member"], gold[entity, "unsure"]
            touched = [Outcome(entity, members, groups[group_of[name]] - unsure) for name in sorted(members)]
            outcomes.append(max(touched, key=lambda outcome: outcome.jaccard))
    return outcomes


def report_clusters(label: str, outcomes: Sequence[Outcome]) -> None:
    weighted = fmean([each.jaccard for each in outcomes], [len(each.members) for each in outcomes])
    several = [each.jaccard for each in outcomes if len(each.members) > 1]
    purity = sum(len(each.members & each.predicted) for each in outcomes) / sum(
        len(each.predicted) for each in outcomes
    )
    print(
        f"{label}: purity {purity:.3f}, weighted Jaccard {weighted:.3f} (n = {len(outcomes)}), "
        f"mean Jaccard {fmean(several):.3f} (n = {len(several)} with several names)"
    )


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


def report_dyads(folder: Path, sources: Sequence[Examples]) -> None:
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
    target = sources[0]
    fold_of = {core: entity % FOLDS for entity, cores in enumerate(target.cores) for core in cores}
    held_out = [
        proposal
        for fold in range(FOLDS)
        for proposal in propose_dyads(pool, train(sources, {core for core in fold_of if fold_of[core] == fold}), slots)
        if fold == fold_of.get(pool.core_texts[proposal.a], fold_of.get(pool.core_texts[proposal.b], 0))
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
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_folder", type=Path)
    folder = parser.parse_args().data_folder
    sources = gather_all(folder)
    disclosures, sponsors = sources
    outcomes = cross_validate(folder, sources, disclosures)
    report_clusters("Disclosure names", outcomes)
    report_clusters("Disclosure names without NIH", [each for each in outcomes if each.entity != NIH])
    report_clusters("Trial sponsors", cross_validate(folder, sources, sponsors))
    report_dyads(folder, sources)


if __name__ == "__main__":
    main()
