"""Link names to a knowledge base: candidates, a score for each from the name alone, then context and graph."""

import inspect
import io
import json
import math
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from linking.names import countries, normalise, words
from linking.names.placeholders import is_placeholder
from linking.registry import candidates, wording
from linking.registry.candidates import COLUMNS, AliasIndex
from linking.registry.disambiguation import Disambiguator, Question, Weighing
from linking.registry.evidence import SAME_COUNTRY, SAME_PLACE, reasons
from linking.registry.features import EQUAL_FIT, NAMES_ANOTHER, Examiner
from linking.registry.hierarchy import organisation_of
from linking.registry.joint import Meaning, is_partner, other_parts
from linking.registry.knowledge import BadRegistry, Edge, Entity, KnowledgeBase
from linking.registry.scorer import Scorer

LEAST_SCORE = 0.6
_NAMES_PER_BATCH = 2000
_LEAST_PLAUSIBLE = 0.4
_TO_HEAD_OFFICE = 0.8
_ONE_OF_TWO = 0.5
# In log-odds.
_MOST_FROM_GRAPH = 0.5
_WORTH_SAYING = 0.3


@cache
def _index_version() -> int:
    """It changes with the code that turns names into terms. An index saved by other code is built again on loading."""
    modules = (normalise, countries, words, wording, candidates)
    return zlib.crc32("".join(map(inspect.getsource, modules)).encode())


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
    # The name holds little beside this entity's own words.
    is_plain: bool = True


class Linked(NamedTuple):
    """Candidates, best first. `id` is the first one's, or None if the linker declines.

    `cited` are candidates that the registry only cites. They are never linked to, but can show a sub-unit.
    """

    candidates: list[Candidate]
    id: str | None
    cited: Sequence[Candidate] = ()

    @property
    def score(self) -> float:
        return self.candidates[0].score if self.candidates else 0.0


class _Reading(NamedTuple):
    """What a name says by itself. The first `rivals` candidates fit it equally well, and wholly if `is_whole`."""

    candidates: list[Candidate]
    rivals: int
    is_whole: bool


class RegistryLinker:
    def __init__(self, knowledge: KnowledgeBase, index: AliasIndex | None = None) -> None:
        self.knowledge = knowledge
        self.index = index or AliasIndex.build(knowledge)
        self.scorer = Scorer.shipped()

    def to_bytes(self) -> bytes:
        """The knowledge base and its index, as JSON and arrays in one NumPy archive."""
        index, file = self.index, io.BytesIO()
        text = [_index_version(), self.knowledge.release, self.knowledge.entities, index.aliases, index.owners]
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
        if version != _index_version():
            return cls(knowledge)
        terms = csr_array((np.ones(len(columns), np.float32), columns, starts), shape=(len(aliases), COLUMNS))
        return cls(knowledge, AliasIndex(knowledge, aliases, owners, terms))

    @cached_property
    def _examiner(self) -> Examiner:
        return Examiner(self.index)

    @cached_property
    def _disambiguator(self) -> Disambiguator:
        return Disambiguator(self.knowledge)

    def link(self, mentions: Sequence[Mention], confirmed: Iterable[tuple[str, str]] = ()) -> list[Linked]:
        """One result for each mention. `confirmed` gives an entity's id and a context in which it was meant."""
        readings, confirmed = self._read_all(mention.name for mention in mentions), list(confirmed)
        questions = {
            mention: self._question(mention, readings[mention.name])
            for mention in mentions
            if readings[mention.name].rivals and (mention.context or mention.document or confirmed)
        }
        weighings = self._disambiguator.weigh(list(questions.values()), confirmed) if questions else []
        weighed = {
            mention: self._decided(_reweighed(readings[mention.name], weighing))
            for mention, weighing in zip(questions, weighings, strict=True)
        }
        links = [weighed.get(mention) or self._decided(readings[mention.name].candidates) for mention in mentions]
        joint = self._joint([(mention.name, link) for mention, link in zip(mentions, links, strict=True)])
        return [
            _as_one_of_two(link) if (mention.name, link.id) in joint else link
            for mention, link in zip(mentions, links, strict=True)
        ]

    def _read_all(self, names: Iterable[str]) -> dict[str, _Reading]:
        distinct, readings = sorted(set(names)), dict[str, _Reading]()
        for start in range(0, len(distinct), _NAMES_PER_BATCH):
            batch = distinct[start : start + _NAMES_PER_BATCH]
            readings.update(zip(batch, self._read(batch), strict=True))
        return readings

    def _joint(self, links: Iterable[tuple[str, Linked]]) -> set[tuple[str, str]]:
        """Each name, with its id, that lists another organisation too."""
        knowledge = self.knowledge
        plain = {(name, link.id): link.candidates[0].is_plain for name, link in links if link.id}
        parts = [(name, id, part) for name, id in plain for part in other_parts(name, knowledge[id])]
        meanings = {text: self._meaning(each) for text, each in self._read_all(p.text for *_, p in parts).items()}
        return {
            (name, id)
            for name, id, part in parts
            if is_partner(knowledge, knowledge[id], plain[name, id], part, meanings[part.text])
        }

    def _meaning(self, reading: _Reading) -> Meaning:
        link, whole = self._decided(reading.candidates), reading.candidates[: reading.rivals * reading.is_whole]
        return Meaning(self.knowledge[link.id] if link.id else None, link.score, [self.knowledge[c.id] for c in whole])

    def _decided(self, candidates: Iterable[Candidate]) -> Linked:
        ranked = sorted(candidates, key=lambda candidate: (-candidate.score, candidate.id))
        ranked = [Candidate(id, round(score, 4), why, is_plain) for id, score, why, is_plain in ranked]
        held = [candidate for candidate in ranked if candidate.id in self.knowledge]
        cited = [candidate for candidate in ranked if candidate not in held]
        return Linked(held, held[0].id if held and held[0].score >= LEAST_SCORE else None, cited)

    def _question(self, mention: Mention, reading: _Reading) -> Question:
        rivals = reading.candidates[: reading.rivals]
        positions = tuple(self.knowledge.position[rival.id] for rival in rivals)
        priors = tuple(math.log(rival.score) for rival in rivals)
        return Question(mention.name, mention.context, mention.document, positions, priors)

    def _towards_head_office(self, rivals: list[Candidate]) -> list[Candidate]:
        """A name that fits a company and its branches equally well means the company, unless it gives a place."""
        scores = {rival.id: rival.score for rival in rivals}
        for rival in rivals:
            if "company" in self.knowledge[rival.id].types and {SAME_COUNTRY, SAME_PLACE}.isdisjoint(rival.reasons):
                head = organisation_of(self.knowledge, rival.id).id
                if head in scores and head in self.knowledge:
                    scores[rival.id] -= _TO_HEAD_OFFICE * rival.score
                    scores[head] += _TO_HEAD_OFFICE * rival.score
        return [rival._replace(score=scores[rival.id]) for rival in rivals]

    def _read(self, names: Sequence[str]) -> Iterator[_Reading]:
        queries = [self.index.prepare("" if is_placeholder(name) else name) for name in names]
        examined = [self._examiner.examine(*each) for each in zip(queries, self.index.find(queries), strict=True)]
        name_of = np.repeat(np.arange(len(names)), [len(each.matches) for each in examined])
        scores = iter(self.scorer.probabilities(np.concatenate([each.rows for each in examined]), name_of).tolist())
        for matches, evidence, rows in examined:
            fits = {
                Candidate(
                    self.knowledge.entities[match.entity].id,
                    next(scores),
                    reasons(match, each),
                    each.is_plain(names_another),
                ): each.fit
                for match, each, names_another in zip(matches, evidence, rows[:, NAMES_ANOTHER].tolist(), strict=True)
            }
            best = max(fits, key=lambda candidate: candidate.score, default=None)
            least = fits[best] - EQUAL_FIT if best else 0
            rivals = self._towards_head_office([candidate for candidate, fit in fits.items() if fit >= least])
            is_whole = least > 1 - 2 * EQUAL_FIT
            plausible = is_whole or sum(rival.score for rival in rivals) >= _LEAST_PLAUSIBLE
            others = [candidate for candidate, fit in fits.items() if fit < least]
            yield _Reading(rivals + others, len(rivals) if plausible else 0, is_whole)


def _as_one_of_two(link: Linked) -> Linked:
    best, *others = link.candidates
    best = best._replace(score=_ONE_OF_TWO, reasons=(*best.reasons, "Lists another organisation too"), is_plain=False)
    return Linked([best, *others], None, link.cited)


def _reweighed(reading: _Reading, weighing: Weighing) -> list[Candidate]:
    """Share the rivals' probability anew.

    It grows only for a name that is wholly the entity's, so no context can turn a look-alike into a link.
    """
    rivals, others = reading.candidates[: reading.rivals], reading.candidates[reading.rivals :]
    shares, held = softmax(weighing.total), sum(rival.score for rival in rivals)
    # The graph says which record is meant far better than whether any is.
    support = (weighing.place + weighing.confirmed + np.minimum(weighing.graph, _MOST_FROM_GRAPH)) * reading.is_whole
    lift = float(softmax(weighing.prior + weighing.context) @ np.exp(support))
    scale = 1 / (held * lift + 1 - held)
    grounds = {
        "Confirmed before": weighing.confirmed > 0,
        "The context gives another country": weighing.place < 0,
        "Fits the context": (weighing.context == weighing.context.max()) & (np.ptp(weighing.context) > _WORTH_SAYING),
        "The context gives its place": weighing.place > 0,
        "Related to other names of the document": weighing.graph > _WORTH_SAYING,
    }
    return [
        rival._replace(
            score=float(shares[k]) * held * lift * scale,
            reasons=(*rival.reasons, *(text for text, applies in grounds.items() if applies[k])),
        )
        for k, rival in enumerate(rivals)
    ] + [other._replace(score=other.score * scale) for other in others]
