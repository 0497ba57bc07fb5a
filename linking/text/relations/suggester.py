"""Propose a statement's relations: find the organisations, tie each to its subjects, say how, then weigh it all."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linking.text.relations.candidates import Candidate, candidates
from linking.text.relations.forest import Forest
from linking.text.relations.known import Known, known_spans
from linking.text.relations.network import Network
from linking.text.relations.outline import Outline
from linking.text.relations.reading import Reading
from linking.text.relations.spans import SURE, as_rows, likely_spans, token_features

SHIPPED = Path(__file__).parent / "data" / "suggester.npz"
# Raise it when features change their meaning: weights learned for other features are refused.
FEATURES_VERSION = 2
LEAST_PROBABILITY = 0.38
# A tie that is likely, but of doubtful type, is offered under its best type.
LIKELY_TIE, LEAST_FOR_BEST_TYPE = 0.5, 0.2


class IncompatibleModel(ValueError):
    pass


class Suggestion(NamedTuple):
    # A place in the author list, or None for the study.
    author: int | None
    relationship: str
    # Blank, and with no span, where the statement names none.
    organisation: str
    span: tuple[int, int] | None
    probability: float


class Relationship(NamedTuple):
    key: str
    about_study: bool


def outline_of(reading: Reading, known: Known, tagger: Network) -> Outline:
    return Outline(reading, likely_spans(reading, tagger.predict(as_rows(token_features(reading, known)))), known)


def about_study(relationships: Sequence[Relationship]) -> NDArray[np.bool_]:
    return np.array([relationship.about_study for relationship in relationships])


def _chosen(found: list[Candidate], probabilities: list[float]) -> Iterator[tuple[Candidate, float]]:
    """The likely ones. Of a subject's names that overlap in the text, only the likeliest stays."""
    ties: set[tuple[int | None, str]] = set()
    names: dict[tuple[int | None, int], str] = {}
    for each, probability in sorted(zip(found, probabilities, strict=True), key=lambda pair: -pair[1]):
        best_of_likely_tie = (each.author, each.key) not in ties and each.tied >= LIKELY_TIE
        if probability < (LEAST_FOR_BEST_TYPE if best_of_likely_tie else LEAST_PROBABILITY):
            continue
        places = [(each.author, token) for token in range(each.span.start, each.span.end)]
        if all(names.get(place, each.key) == each.key for place in places):
            names.update(dict.fromkeys(places, each.key))
            ties.add((each.author, each.key))
            yield each, probability


@dataclass(frozen=True, eq=False)
class Suggester:
    tagger: Network
    linker: Network
    typer: Network
    judge: Forest
    relationships: tuple[Relationship, ...]
    # Articles that use a name, by its checksum.
    uses: Mapping[int, int]

    def suggest(self, statement: str, authors: Sequence[str]) -> list[Suggestion]:
        """In the order of the text, each relation once."""
        reading = Reading(statement, authors)
        if not reading.tokens:
            return []
        return self.suggest_from(outline_of(reading, known_spans(reading, self.uses), self.tagger))

    def suggest_from(self, outline: Outline) -> list[Suggestion]:
        found, evidence = candidates(outline, self.linker, self.typer, about_study(self.relationships))
        reading, suggestions = outline.reading, []
        for (author, _, kind, (start, end, score), *_), probability in _chosen(
            found, self.judge.predict(evidence).tolist()
        ):
            # With no organisation named, a tie rests on its wording alone, which must be about this author.
            if end == start and author not in outline.named_before(start):
                continue
            # Whose name this is cannot be told while the rest of its list is in doubt.
            if author is not None and 0 < score <= SURE and "respectively" in reading.words[end : end + 2]:
                continue
            span = (reading.starts[start], reading.ends[end - 1]) if end > start else None
            name = " ".join(reading.text[slice(*span)].split()) if span else ""
            suggestions.append(Suggestion(author, self.relationships[kind].key, name, span, round(probability, 3)))
        return sorted(suggestions, key=lambda s: (not s.span, s.span, s.author is None, s.author, s.relationship))

    def to_bytes(self) -> bytes:
        keys, of_study = zip(*self.relationships, strict=True)
        arrays = self.tagger.to_arrays("tagger") | self.linker.to_arrays("linker") | self.typer.to_arrays("typer")
        arrays |= {
            "version": np.array(FEATURES_VERSION),
            "keys": np.array(keys),
            "about_study": np.array(of_study),
        } | self.judge.to_arrays("judge")
        arrays["uses"] = np.array(sorted(self.uses.items()), np.uint32).reshape(-1, 2).T
        file = BytesIO()
        np.savez_compressed(file, allow_pickle=False, **arrays)
        return file.getvalue()

    @classmethod
    def from_bytes(cls, data: bytes) -> "Suggester":
        with np.load(BytesIO(data), allow_pickle=False) as arrays:
            if arrays["version"] != FEATURES_VERSION:
                raise IncompatibleModel("These weights were learned for other features.")
            tagger, linker, typer = (Network.from_arrays(arrays, name) for name in ("tagger", "linker", "typer"))
            relationships = tuple(map(Relationship, arrays["keys"].tolist(), arrays["about_study"].tolist()))
            uses = dict(zip(*arrays["uses"].tolist(), strict=True))
            return cls(tagger, linker, typer, Forest.from_arrays(arrays, "judge"), relationships, uses)


@cache
def shipped() -> Suggester:
    return Suggester.from_bytes(SHIPPED.read_bytes())
