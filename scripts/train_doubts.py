"""Rebuild the weights that turn a doubt's features into a probability: python -m scripts.train_doubts DATA_FOLDER

Run it after the linker changes. It learns from the errors that a linker makes on organisations that it never saw.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.linker_quality import folds
from linking.names import doubts
from linking.names.doubts import Candidate, Known, Outline
from linking.names.grouping import group_names
from linking.names.linker import Linker
from linking.names.links import cross_links
from linking.names.normalise import tidy
from linking.names.pool import Pool
from linking.names.type_model import TypeModel
from linking.names.types import likeliest_type
from scripts.data_files import data_folder, read_rows, read_uses
from scripts.linker_examples import gather_all

# No organisation, however large, gives more examples' worth than this.
MOST_SAY = 150

Weights = dict[str, dict[str, float]]


@dataclass(frozen=True)
class Gold:
    """The pool's uses, and the gold file's members and unsure names, by text."""

    uses: Counter[str]
    entity_of: dict[str, str]
    unsure: set[tuple[str, str]]

    @classmethod
    def read(cls, folder: Path) -> "Gold":
        uses = read_uses(folder / "names" / "disclosure_names.csv")
        rows = read_rows(folder / "names" / "disclosure_gold.csv")
        members = {tidy(row["name"]): row["entity"] for row in rows if row["role"] == "member"}
        return cls(uses, members, {(row["entity"], tidy(row["name"])) for row in rows if row["role"] == "unsure"})

    def entity(self, names: Collection[str]) -> str:
        """The gold organisation that most of these names belong to, if there is one."""
        for entity, count in Counter(filter(None, map(self.entity_of.get, names))).most_common(1):
            if 2 * count > sum((entity, name) not in self.unsure for name in names):
                return entity
        return ""

    def same(self, first: Collection[str], second: Collection[str], among: Collection[str]) -> tuple[str, bool] | None:
        """An organisation of `among` that one side is, and whether the other is too. None where gold cannot say."""
        for own, other in ((first, second), (second, first)):
            if (entity := self.entity(own)) in among:
                doubtful = 2 * sum((entity, name) in self.unsure for name in other) >= len(other)
                return None if doubtful else (entity, self.entity(other) == entity)
        return None


@dataclass(frozen=True)
class Example:
    candidate: Candidate
    entity: str
    is_error: bool


def held_out_linkers(folder: Path) -> list[tuple[set[str], Linker]]:
    return [(set(fold.entities["disclosure"]), fold.linker) for fold in folds(gather_all(folder))]


def examples(gold: Gold, pool: Pool, linker: Linker, entities: Collection[str]) -> Iterator[Example]:
    uses = [gold.uses[name] for name in pool.names]
    grouping = group_names(pool, linker, uses=uses)
    links, _ = cross_links(pool, linker, grouping, uses)
    types = TypeModel.shipped().predict(pool.names)
    cluster_of = dict(enumerate(grouping.group.tolist()))
    clusters: dict[int, dict[int, Known]] = defaultdict(dict)
    for name, (parent, level) in enumerate(zip(grouping.joined_to.tolist(), grouping.level.tolist(), strict=True)):
        clusters[cluster_of[name]][name] = Known(uses[name], parent, level, grouping.neighbours[name], links[name])
    outlines = {
        key: Outline(
            key, len(known), sum(uses[n] for n in known), likeliest_type((types[n], uses[n]) for n in known)[0]
        )
        for key, known in clusters.items()
    }
    texts = {key: [pool.names[name] for name in known] for key, known in clusters.items()}
    for key, known in clusters.items():
        merges = [each for each in doubts.merge_candidates(key, known, cluster_of, outlines) if each.cluster == key]
        for each in [*merges, *doubts.member_candidates(key, known, outlines[key])]:
            other = [pool.names[each.name]] if each.other is None else texts[each.other]
            if answer := gold.same(texts[key], other, entities):
                yield Example(each, answer[0], answer[1] != (each.other is None))


def train(given: Iterable[Example]) -> Weights:
    by_kind = defaultdict(list)
    for example in given:
        by_kind["member" if example.candidate.other is None else "merge"].append(example)
    return {kind: _fit(each) for kind, each in sorted(by_kind.items())}


def _fit(given: Sequence[Example]) -> dict[str, float]:
    counts = Counter(example.entity for example in given)
    model = LogisticRegression(C=1, max_iter=1000).fit(
        np.array([list(example.candidate.features.values()) for example in given], dtype=float),
        [example.is_error for example in given],
        sample_weight=[min(1, MOST_SAY / counts[example.entity]) for example in given],
    )
    names = ["intercept", *given[0].candidate.features]
    return dict(zip(names, np.r_[model.intercept_, model.coef_[0]].round(3).tolist(), strict=True))


def main() -> None:
    folder = data_folder(__doc__)
    gold = Gold.read(folder)
    pool = Pool(sorted(gold.uses))
    found = [each for entities, linker in held_out_linkers(folder) for each in examples(gold, pool, linker, entities)]
    doubts.MODEL_FILE.write_text(json.dumps(train(found), indent=1) + "\n", encoding="utf-8")
    print(f"Learned from {len(found):,} doubts, of which {sum(each.is_error for each in found):,} were errors.")


if __name__ == "__main__":
    main()
