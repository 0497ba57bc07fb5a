"""Train the registry linker's scorer on the development part of the funder names, and write it into the package.

python -m scripts.train_registry DATA
"""

import csv
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from zlib import crc32

import numpy as np
from threadpoolctl import threadpool_limits

from linking.registry.candidates import AliasIndex
from linking.registry.features import Examiner
from linking.registry.reading import read_registry
from linking.registry.scorer import MODEL_FILE, Scorer
from linking.registry.wording import bare_name

OWN_NAMES = 600
STRANGERS = 800


def funder_gold(data: Path, part: str) -> dict[str, str]:
    """Each name's id, blank if it has none. A quarter is "test", and all names of one record are in one part."""
    with (data / "registry/funder_gold.csv").open(encoding="utf-8", newline="") as file:
        gold = {row["name"]: row["registry_id"] for row in csv.DictReader(file)}
    return {name: id for name, id in gold.items() if (crc32((id or name).encode()) % 4 == 0) == (part == "test")}


def own_names(index: AliasIndex) -> dict[str, str]:
    """Names of records that are no funders, each with its id.

    Every id in the gold is a funder's. From that alone the scorer would learn to refuse an obscure record its own name.
    """
    holders = Counter(index.aliases)
    distinct = [
        entity
        for position, entity in enumerate(index.knowledge)
        if entity.status == "active" and "funder" not in entity.types
        if any(holders[alias] == 1 for alias in index.aliases_of[position][:1])
    ]
    chosen = sorted(distinct, key=lambda entity: crc32(entity.id.encode()))[:OWN_NAMES]
    return {bare_name(entity): entity.id for entity in chosen}


def strangers(index: AliasIndex) -> dict[str, str]:
    """Companies without relatives. With its own record hidden, each is a name that should be declined."""
    alone = [entity for entity in index.knowledge if "company" in entity.types and not entity.edges]
    chosen = sorted(alone, key=lambda entity: crc32(entity.name.encode()))[:STRANGERS]
    return {bare_name(entity): entity.id for entity in chosen}


def examples(index: AliasIndex, gold: Mapping[str, str]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The arguments of `Scorer.fit`, from the gold and from the registry itself."""
    hidden = {name: id for name, id in strangers(index).items() if name not in gold}
    gold = own_names(index) | dict.fromkeys(hidden, "") | dict(gold)
    examiner, knowledge = Examiner(index), index.knowledge
    queries = [index.prepare(name) for name in gold]
    rows, name_of, right = [], [], []
    for number, (query, (name, id), matches) in enumerate(zip(queries, gold.items(), index.find(queries), strict=True)):
        matches = [match for match in matches if knowledge.entities[match.entity].id != hidden.get(name)]
        examined = examiner.examine(query, matches)
        cited = [each for match, each in zip(matches, examined.evidence, strict=True) if match.entity >= len(knowledge)]
        # The gold has no id for a record that the registry only cites, so it cannot say whether that one is meant.
        if not id and any(each.alias_covered > 0.8 for each in cited):
            continue
        rows.append(examined.rows)
        name_of += [number] * len(matches)
        right += [knowledge.entities[match.entity] is knowledge.current(id) for match in matches]
    return np.concatenate(rows), np.array(name_of), np.array(right)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds registry/")
    data = parser.parse_args().data
    index = AliasIndex.build(read_registry(data / "registry/ror-data.zip"))
    with threadpool_limits(1):
        scorer = Scorer.fit(*examples(index, funder_gold(data, "dev")))
    MODEL_FILE.write_text(scorer.to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
