"""Link names to a knowledge base: candidates, a score for each from the name alone, then context and graph."""

import io
import json
import zipfile
import zlib
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import islice
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array

from linking.names.placeholders import is_placeholder
from linking.registry.candidates import COLUMNS, AliasIndex
from linking.registry.features import Examiner, reasons
from linking.registry.knowledge import BadRegistry, Edge, Entity, KnowledgeBase
from linking.registry.scorer import Scorer

LEAST_SCORE = 0.6
# Raise it when names are turned into words or terms in another way: an older index is then built again on loading.
_INDEX_VERSION = 1
_NAMES_PER_BATCH = 2000


class Mention(NamedTuple):
    """`context` is the text around the name. Mentions that share a `document` are chosen together."""

    name: str
    context: str = ""
    document: str = ""


class Candidate(NamedTuple):
    """`score` is the probability that the mention means this entity."""

    id: str
    score: float
    reasons: tuple[str, ...] = ()


class Linked(NamedTuple):
    """Candidates, best first. `id` is the first one's, or None if the linker declines."""

    candidates: list[Candidate]
    id: str | None

    @property
    def score(self) -> float:
        return self.candidates[0].score if self.candidates else 0.0


class RegistryLinker:
    def __init__(self, knowledge: KnowledgeBase, index: AliasIndex | None = None) -> None:
        self.knowledge = knowledge
        self.index = index or AliasIndex.build(knowledge)
        self.scorer = Scorer.shipped()

    def to_bytes(self) -> bytes:
        """The knowledge base and its index, as JSON and arrays in one NumPy archive."""
        index, file = self.index, io.BytesIO()
        text = [_INDEX_VERSION, self.knowledge.release, self.knowledge.entities, index.aliases, index.owners]
        encoded = np.frombuffer(json.dumps(text, separators=(",", ":")).encode(), np.uint8)
        np.savez_compressed(file, text=encoded, columns=index.terms.indices, starts=index.terms.indptr)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, saved: bytes) -> "RegistryLinker":
        try:
            with np.load(io.BytesIO(saved), allow_pickle=False) as arrays:
                version, release, records, aliases, owners = json.loads(arrays["text"].tobytes())
                columns, starts = arrays["columns"], arrays["starts"]
        except (ValueError, KeyError, EOFError, zipfile.BadZipFile, zlib.error) as error:
            raise BadRegistry("The stored registry is damaged. Load the registry again.") from error
        entities = (
            Entity(id, tuple(names), tuple(acronyms), text, popularity, country, tuple(types), status,
                   tuple(map(Edge._make, edges)), tuple(places))
            for id, names, acronyms, text, popularity, country, types, status, edges, places in records
        )  # fmt: skip
        knowledge = KnowledgeBase(entities, release)
        if version != _INDEX_VERSION:
            return cls(knowledge)
        terms = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(aliases), COLUMNS))
        return cls(knowledge, AliasIndex(knowledge, aliases, owners, terms))

    @cached_property
    def _examiner(self) -> Examiner:
        return Examiner(self.index)

    def link(self, mentions: Sequence[Mention], confirmed: Iterable[tuple[str, str]] = ()) -> list[Linked]:
        """One result for each mention. `confirmed` gives an entity's id and a context in which it was meant."""
        names = sorted({mention.name for mention in mentions})
        by_name: dict[str, list[Candidate]] = {}
        for start in range(0, len(names), _NAMES_PER_BATCH):
            batch = names[start : start + _NAMES_PER_BATCH]
            by_name.update(zip(batch, self._by_name_alone(batch), strict=True))
        return [_decided(by_name[mention.name]) for mention in mentions]

    def _by_name_alone(self, names: Sequence[str]) -> list[list[Candidate]]:
        queries = [self.index.prepare("" if is_placeholder(name) else name) for name in names]
        found = [self.index.screen(matches) for matches in self.index.look_up(queries)]
        evidence = [
            [self._examiner.evidence(q, match) for match in each] for q, each in zip(queries, found, strict=True)
        ]
        rows = np.concatenate([self._examiner.rows(*each) for each in zip(found, evidence, strict=True)])
        name_of = np.repeat(np.arange(len(names)), [len(matches) for matches in found])
        scores = iter(self.scorer.probabilities(rows, name_of).tolist())
        return [
            [
                Candidate(self.knowledge.entities[match.entity].id, score, reasons(match, each))
                for match, each, score in zip(matches, examined, islice(scores, len(matches)), strict=True)
            ]
            for matches, examined in zip(found, evidence, strict=True)
        ]


def _decided(candidates: Iterable[Candidate]) -> Linked:
    ranked = sorted(candidates, key=lambda candidate: (-candidate.score, candidate.id))
    ranked = [Candidate(id, round(score, 4), why) for id, score, why in ranked]
    return Linked(ranked, ranked[0].id if ranked and ranked[0].score >= LEAST_SCORE else None)
