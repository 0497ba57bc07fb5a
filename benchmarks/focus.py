"""Quality of the discourse tagger and the focus finder on the sets' test parts, and the speed of `find_focus`."""

import csv
import resource
import time
from collections.abc import Callable, Iterable, Sequence
from itertools import chain, islice
from pathlib import Path
from random import Random

from threadpoolctl import threadpool_limits

from benchmarks.harness import scratch_study, timed_command
from linking.text.discourse.model import TASKS, shipped
from linking.text.focus import RuleSet, TermList, read_terms, retrain
from linking.text.focus.training import Case, f_score
from scripts.focus_data import Record, records, term_list

TERMS = 50_000
SALTS = ("acetate", "citrate", "maleate", "sodium", "sulfate")


def judge_by(rules: RuleSet) -> Callable[[frozenset[str]], bool]:
    return lambda items: rules.judge(items).focus


JUDGES: dict[str, Callable[[frozenset[str]], bool]] = {
    "rules": judge_by(RuleSet.shipped()),
    "in title": lambda items: "title" in items,
    "all focus": lambda items: True,
}


def discourse(data: Path) -> None:
    for task, name in (("labels", "scidt"), ("sections", "structured_abstracts")):
        right = [
            TASKS[task][chances.argmax()] == label
            for record in records(data, f"discourse/{name}", "test")
            for chances, label in zip(
                shipped().probabilities(record["segments"], record.get("title", ""))[task],
                record["labels"],
                strict=True,
            )
        ]
        print(f"{name:<22} n {len(right):>6}  accuracy {sum(right) / len(right):.4f}")


def labelled(articles: Iterable[Record], terms: TermList) -> list[tuple[frozenset[str] | None, bool]]:
    """For each term that the set labels: its items, or None if it was not found, and whether it is a focus."""
    pairs = []
    for article in articles:
        found = {each.id: each.items for each in read_terms(article["title"], article["abstract"], terms)}
        pairs += [(found.get(entity["id"]), bool(entity["focus"])) for entity in article["entities"]]
    return pairs


def score(pairs: Sequence[tuple[frozenset[str] | None, bool]], judge: Callable[[frozenset[str]], bool]) -> float:
    return f_score([focus for _, focus in pairs], [items is not None and judge(items) for items, _ in pairs]) or 0


def focus(data: Path) -> None:
    pathogens = TermList((term["id"], name) for term in records(data, "focus/pathogen_names") for name in term["names"])
    for name in ("pathogens_mesh", "drugs_mesh", "pathogens_gold87", "drugs_cdr"):
        articles = records(data, f"focus/{name}", "test")
        pairs = labelled(articles, pathogens if name == "pathogens_gold87" else term_list(articles))
        scores = "  ".join(f"{label} {score(pairs, judge):.3f}" for label, judge in JUDGES.items())
        print(f"{name:<22} n {len(pairs):>6}  found {sum(items is not None for items, _ in pairs):>5}  F: {scores}")


def retraining(data: Path) -> None:
    """A study whose idea of a focus is not the indexers'."""
    train, test = (records(data, "focus/drugs_cdr", split) for split in ("train", "test"))
    answers: list[Case] = [(items, focus) for items, focus in labelled(train, term_list(train)) if items is not None]
    pairs = labelled(test, term_list(test))
    for count in (30, 100, 1000):
        start, samples = time.process_time(), [Random(seed).sample(answers, count) for seed in range(3)]
        scores = [score(pairs, judge_by(rules)) for rules in map(retrain, samples)]
        spent = (time.process_time() - start) / len(samples)
        print(f"retrained on {count:>4} of drugs_cdr: F {min(scores):.3f} to {max(scores):.3f}, {spent:.1f} s each")


def term_pairs(known: Iterable[Record]) -> list[tuple[str, str]]:
    """There are too few real terms, so they come again under other names."""
    named = [(term["id"], [*filter(None, [term.get("name")]), *term["names"]]) for term in known]
    again = ((f"{id_} {salt}", [f"{names[0]} {salt}"]) for salt in SALTS for id_, names in named)
    return [(id_, name) for id_, names in islice(chain(named, again), TERMS) for name in names]


def speed(data: Path, folder: Path, pairs: list[tuple[str, str]]) -> None:
    articles = [
        (record["id"], record["title"], " ".join(record["segments"]))
        for record in records(data, "discourse/structured_abstracts", "train")
    ]
    start = time.process_time()
    terms = TermList(pairs)
    print(f"{len(terms):,} terms with {len(pairs):,} names: ready in {time.process_time() - start:.1f} s")
    start = time.process_time()
    found = [
        RuleSet.shipped().judge(each.items) for _, *text in articles for each in read_terms(text[0], text[1], terms)
    ]
    rate = len(articles) / (time.process_time() - start)
    print(f"{len(articles):,} abstracts, {len(found):,} terms found: {rate:.0f} abstracts a second of CPU time")
    for name, header, rows in (
        ("abstracts", ("article_id", "title", "abstract"), articles),
        ("terms", ("id", "name"), pairs),
    ):
        with (folder / f"{name}.csv").open("w", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows([header, *rows])
    options = ("--terms", folder / "terms.csv", "--out", folder / "focus.csv")
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    timed_command("find_focus", "find_focus", folder / "abstracts.csv", *options)
    spent = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    print(f"find_focus, start-up included: {len(articles) / spent:.0f} abstracts a second of CPU time")


def main() -> None:
    with scratch_study(__doc__) as (data, folder), threadpool_limits(1):
        discourse(data)
        focus(data)
        retraining(data)
        mesh, pathogens = records(data, "kb/mesh_entities"), records(data, "focus/pathogen_names")
        print("\nChemicals, drugs and pathogens")
        drugs = [term for term in mesh if any(tree.startswith("D") for tree in term["trees"])]
        speed(data, folder, term_pairs(drugs + pathogens))
        print('\nAll of MeSH, with everyday words such as "patients"')
        speed(data, folder, term_pairs(mesh + pathogens))


if __name__ == "__main__":
    main()
