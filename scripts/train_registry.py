"""Train the registry linker's scorer on the development part of the funder names, and write it into the package.

python -m scripts.train_registry DATA
"""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from pathlib import Path
from zlib import crc32

import numpy as np
from threadpoolctl import threadpool_limits

from linking.registry.candidates import AliasIndex
from linking.registry.features import Examiner
from linking.registry.knowledge import KnowledgeBase
from linking.registry.reading import read_registry
from linking.registry.scorer import MODEL_FILE, Scorer
from linking.registry.wording import bare_name
from scripts.data_files import data_folder, read_rows

OWN_NAMES = 600
STRANGERS = 800
FAMOUS = 2.5
SMALL_REGISTRIES = (15, 15, 15, 15, 50, 50, 150)

# The features of one name's candidates, and which of them is right.
Example = tuple[np.ndarray, list[bool]]


def funder_gold(data: Path, part: str) -> dict[str, str]:
    """Each name's id, blank if it has none. A quarter is "test", and all names of one record are in one part."""
    gold = {row["name"]: row["registry_id"] for row in read_rows(data / "registry/funder_gold.csv")}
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


def famous_acronyms(index: AliasIndex) -> dict[str, str]:
    """The gold counts each spelling once, so it understates how often a bare acronym means its best-known holder."""
    holders = defaultdict(list)
    for position, entity in enumerate(index.knowledge):
        for acronym in entity.acronyms:
            holders[acronym].append((index.standing[position], entity.id))
    ranked = {acronym: sorted(each, reverse=True) for acronym, each in holders.items() if len(acronym) > 2}
    return {
        acronym: each[0][1]
        for acronym, each in ranked.items()
        if len(each) > 1 and each[0][0] > FAMOUS and each[0][0] - each[1][0] > 1
    }


def examples(index: AliasIndex, gold: Mapping[str, str], hidden: Mapping[str, str]) -> Iterator[Example]:
    """`hidden` gives names whose own record is kept from their candidates."""
    examiner, knowledge = Examiner(index), index.knowledge
    labels = dict.fromkeys(hidden, "") | dict(gold)
    queries = [index.prepare(name) for name in labels]
    for query, (name, id), found in zip(queries, labels.items(), index.find(queries), strict=True):
        matches = [match for match in found if name in gold or knowledge.entities[match.entity].id != hidden[name]]
        _, evidence, rows = examiner.examine(query, matches)
        cited = [each for match, each in zip(matches, evidence, strict=True) if match.entity >= len(knowledge)]
        # The gold has no id for a record that the registry only cites, so it cannot say whether that one is meant.
        if id or not any(each.alias_covered > 0.8 for each in cited):
            yield rows, [knowledge.entities[match.entity] is knowledge.current(id) for match in matches]


def small_registries(knowledge: KnowledgeBase, gold: Mapping[str, str]) -> Iterator[Example]:
    """Examples from short lists like a team's own, where a name has few rivals: gold names, and the records' own."""
    chance, ids = random.Random(0), sorted({id for id in gold.values() if knowledge.current(id) and id in knowledge})
    for size in SMALL_REGISTRIES:
        small = KnowledgeBase(knowledge[id]._replace(edges=()) for id in chance.sample(ids, size))
        own = [(bare_name(each, chance.choice(each.names + each.acronyms)), each.id) for each in small]
        labels = {name: id for name, id in gold.items() if id in small} | dict(own)
        others = dict.fromkeys(chance.sample(sorted(gold), 2 * size), "")
        yield from examples(AliasIndex.build(small), others | labels, {})


def train(index: AliasIndex, gold: Mapping[str, str]) -> Scorer:
    taught = own_names(index) | famous_acronyms(index) | dict(gold)
    rows, right = zip(*examples(index, taught, strangers(index)), *small_registries(index.knowledge, gold), strict=True)
    name_of = np.repeat(np.arange(len(rows)), [len(each) for each in rows])
    with threadpool_limits(1):
        return Scorer.fit(np.concatenate(rows), name_of, np.concatenate(right).astype(bool))


def main() -> None:
    data = data_folder(__doc__)
    index = AliasIndex.build(read_registry(data / "registry/ror-data.zip"))
    MODEL_FILE.write_text(train(index, funder_gold(data, "dev")).to_json(), encoding="utf-8")


if __name__ == "__main__":
    main()
