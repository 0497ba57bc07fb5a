"""Answer the real Doubts queue from gold, and score the clusters after 50, 200 and 500 answers.

Each fifth of the gold organisations is answered in a study whose linker and doubts never learned from it. The five
sequences are then merged in the order's own terms, as one queue would have asked them.
"""

import csv
import heapq
import random
from collections import defaultdict
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from unittest.mock import patch

import django
from django.core.management import call_command
from django.db import transaction

from benchmarks.harness import Visitor, scratch_study
from benchmarks.linker_quality import NIH
from linking.names.linker import Linker
from linking.names.pool import Pool
from scripts.train_doubts import Gold, examples, held_out_linkers, train

REPORTED = (0, 50, 200, 500)
# Enough for the busiest fifth's share of the last report.
ANSWERS_A_FOLD = 220

Order = Callable[[tuple[Any, ...], dict[int, list[str]]], float]
ORDERS: dict[str, Order] = {
    "expected gain": lambda doubt, clusters: -doubt[0],
    "largest first": lambda doubt, clusters: -len(clusters[doubt[1]]) - len(clusters.get(doubt[2], ())),
    "random": lambda doubt, clusters: random.Random(str(doubt[3:])).random(),
}
RUNS = [(order, 0.0) for order in ORDERS] + [("expected gain", 0.05)]


@dataclass(frozen=True)
class Step:
    rank: float
    skipped: int
    jaccards: dict[str, float]


def load_pool(gold: Gold, folder: Path) -> None:
    with (folder / "pool.csv").open("w", encoding="utf-8", newline="") as file:
        rows = [
            (f"A{turn}", "-", "coder", "Funded the study", name) for name, n in gold.uses.items() for turn in range(n)
        ]
        csv.writer(file).writerows([("article_id", "statement", "coder", "relationship", "organisation"), *rows])
    call_command("load", folder / "pool.csv")


def answer_queue(visitor: Visitor, gold: Gold, entities: Collection[str], order: Order, slips: float) -> Iterator[Step]:
    """The state before any answer, then after each."""
    from curation.models import Cluster, Name
    from curation.queries.doubts import doubts_in_order

    ids = dict(Name.objects.values_list("text", "id"))
    text_of, rng = {pk: text for text, pk in ids.items()}, random.Random(0)
    members = {entity: {name for name, its in gold.entity_of.items() if its == entity} for entity in entities}
    skipped: set[tuple[int, int]] = set()
    rank = float("-inf")
    for _ in range(ANSWERS_A_FOLD + 1):
        clusters, cluster_of = defaultdict(list), {}
        for pk, cluster in Name.objects.values_list("id", "cluster_id"):
            cluster_of[text_of[pk]] = cluster or -pk
            clusters[cluster or -pk].append(text_of[pk])
        yield Step(
            rank, len(skipped), {e: _jaccard(e, names, clusters, cluster_of, gold) for e, names in members.items()}
        )

        near = {cluster_of[name] for names in members.values() for name in names}
        queue = doubts_in_order().values_list("gain", "cluster_id", "other_id", "name_id", "other_name_id")
        for doubt in sorted(queue, key=lambda doubt: order(doubt, clusters)):
            _, cluster, other, name, anchor = doubt
            second = clusters[other] if other else [text_of[name]]
            if not near.isdisjoint((cluster, other)) and (truth := gold.same(clusters[cluster], second, entities)):
                break
            skipped.add((name, anchor))
        else:
            return
        rank, answer = order(doubt, clusters), "same" if truth[1] != (rng.random() < slips) else "different"
        if other:
            anchors = dict(Cluster.objects.filter(pk__in=[cluster, other]).values_list("id", "anchor_id"))
            visitor.decide("doubted-merge", a=anchors[cluster], b=anchors[other], answer=answer)
        else:
            visitor.decide("doubted-member", a=name, b=anchor, answer=answer)


def _jaccard(
    entity: str, names: set[str], clusters: dict[int, list[str]], cluster_of: dict[str, int], gold: Gold
) -> float:
    touched = ({n for n in clusters[key] if (entity, n) not in gold.unsure} for key in {cluster_of[n] for n in names})
    return max(len(names & each) / len(names | each) for each in touched)


def report(label: str, gold: Gold, folds: list[list[Step]]) -> None:
    jaccards = {entity: value for steps in folds for entity, value in steps[0].jaccards.items()}
    merged, figures, skipped = list(heapq.merge(*(steps[1:] for steps in folds), key=lambda step: step.rank)), [], 0
    for count in REPORTED:
        for step in merged[:count]:
            jaccards |= step.jaccards
            skipped = max(skipped, step.skipped)
        weighted = [(jaccards[entity], entity != NIH) for entity in gold.entity_of.values()]
        everything, rest = [j for j, _ in weighted], [j for j, other in weighted if other]
        figures.append(
            f"{min(count, len(merged))}: {sum(everything) / len(everything):.3f} ({sum(rest) / len(rest):.3f}), "
            f"{skipped:,} skipped"
        )
    print(f"{label:<26}", " | ".join(figures), flush=True)


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        gold = Gold.read(data)
        pool, folds = Pool(sorted(gold.uses)), list(held_out_linkers(data))
        found = [each for entities, linker in folds for each in examples(gold, pool, linker, entities)]
        django.setup()
        load_pool(gold, folder)
        visitor, steps = Visitor(), defaultdict(list)
        for entities, linker in folds:
            weights = train(each for each in found if each.entity not in entities)
            with (
                patch.object(Linker, "shipped", return_value=linker),
                patch("linking.names.doubts.shipped_weights", return_value=weights),
            ):
                call_command("recluster")
                for order, slips in RUNS:
                    with transaction.atomic():
                        steps[order, slips].append(list(answer_queue(visitor, gold, entities, ORDERS[order], slips)))
                        transaction.set_rollback(True)
        print("Answers: weighted Jaccard (without NIH), and questions that a fifth's gold could not answer")
        for (order, slips), each in steps.items():
            report(f"{order}{f', {slips:.0%} wrong' if slips else ''}", gold, each)


if __name__ == "__main__":
    main()
