"""What context and graph add, on abbreviations and on AIDA: python -m benchmarks.registry_stages DATA [--part test]

Both sets come with their candidates. The links of the training part count as confirmed.
"""

import gzip
import json
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from linking.registry.disambiguation import Disambiguator, Question
from linking.registry.knowledge import Edge, Entity, KnowledgeBase


def read(data: Path, name: str) -> list[Any]:
    with gzip.open(data / "kb" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def report(label: str, questions: Sequence[Question], scores: Iterable[Any], gold: Sequence[int]) -> None:
    """The questions that have gold come first."""
    right = [each.rivals[score.argmax()] == meant for each, score, meant in zip(questions, scores, gold, strict=False)]
    print(f"  {label:<52} {fmean(right):.3f} (n = {len(right)})", flush=True)


def abbreviations(data: Path, part: str) -> None:
    rows, edges, acronyms = read(data, "abbreviations"), defaultdict(list), defaultdict(set)
    for source, kind, target in read(data, "mesh_edges"):
        edges[source].append(Edge(kind, target))
    for row in rows:
        for id in row["candidates"]:
            acronyms[id].add(row["mention"])
    knowledge = KnowledgeBase(
        Entity(
            id := each["id"],
            (each["name"], *each["names"]),
            tuple(sorted(acronyms[id])),
            each["description"],
            each["popularity"],
            edges=tuple(edges[id]),
        )
        for each in read(data, "mesh_entities")
    )
    position, asked = knowledge.position, [row for row in rows if row["split"] == part]
    gold = [position[row["gold"]] for row in asked]
    questions = [
        Question(row["mention"], row["text"], row["id"], tuple(position[id] for id in row["candidates"]))
        for row in asked
    ]
    others = [
        Question(id, "", row["id"], (position[id],))
        for row in asked
        for id in row["context_entities"]
        if id in position
    ]
    linker = Disambiguator(knowledge)
    print(f"Abbreviations, {part}: accuracy")
    untaught = linker.weigh(questions)
    report("popularity", questions, (each.prior for each in untaught), gold)
    report("+ context, from the knowledge base alone", questions, (each.total for each in untaught), gold)
    taught = linker.weigh(questions + others, [(row["gold"], row["text"]) for row in rows if row["split"] == "train"])
    report("+ confirmed links and their contexts", questions, (each.total - each.graph for each in taught), gold)
    report("+ graph", questions, (each.total for each in taught), gold)
    if part == "test":
        more = linker.weigh(questions + others, [(row["gold"], row["text"]) for row in rows if row["split"] != part])
        report("+ the development part's links", questions, (each.total for each in more), gold)


def aida(data: Path, part: str) -> None:
    knowledge = KnowledgeBase(
        Entity(
            str(each["id"]),
            (each["name"],),
            popularity=each["popularity"],
            edges=tuple(Edge("related", str(target)) for target in each["links"]),
        )
        for each in read(data, "aida_entities")
    )
    position, documents = knowledge.position, read(data, "aida_docs")
    asked = [(each["id"], mention) for each in documents if each["split"] == part for mention in each["mentions"]]
    gold = [position[str(mention["gold"])] for _, mention in asked]
    questions = [
        Question(mention["text"].lower(), "", str(id), tuple(position[str(each)] for each in mention["candidates"]))
        for id, mention in asked
    ]
    training = [each["mentions"] for each in documents if each["split"] == "train"]
    confirmed = [(str(id), "") for mentions in training for id in {mention["gold"] for mention in mentions}]
    linker = Disambiguator(knowledge)
    print(f"AIDA, {part}: accuracy")
    untaught = linker.weigh(questions)
    report("popularity", questions, (each.prior for each in untaught), gold)
    report("+ graph", questions, (each.total for each in untaught), gold)
    report("+ confirmed links", questions, (each.total for each in linker.weigh(questions, confirmed)), gold)

    long = list({each.name: each._replace(document="one") for each in questions if len(each.rivals) > 1}.values())[:200]
    start = time.process_time()
    linker.weigh(long)
    options = sum(len(each.rivals) for each in long)
    print(
        f"One document, {len(long)} ambiguous names, {options} candidates: {time.process_time() - start:.2f} s of CPU"
    )


if __name__ == "__main__":
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds kb/")
    parser.add_argument("--part", choices=["dev", "test"], default="dev")
    arguments = parser.parse_args()
    abbreviations(arguments.data, arguments.part)
    aida(arguments.data, arguments.part)
