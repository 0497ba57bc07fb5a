"""Propose a statement's relations: find the organisations, tie each to its subjects, then say how."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

import numpy as np

from linking.text.relations.features import Features
from linking.text.relations.outline import Link, Outline
from linking.text.relations.known import Known, known_spans
from linking.text.relations.network import Floats, Network, Rows
from linking.text.relations.reading import Reading
from linking.text.relations.spans import apart, as_rows, likely_spans, token_features

SHIPPED = Path(__file__).parent / "data" / "suggester.npz"
# Raise it when features change their meaning: weights learned for other features are refused.
FEATURES_VERSION = 1
LEAST_LINK = 0.35
LEAST_PROBABILITY = 0.4
# A tie that is likely, but of doubtful type, is offered under its best type.
LEAST_FOR_BEST_TYPE = 0.15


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


@dataclass(frozen=True, eq=False)
class Suggester:
    tagger: Network
    linker: Network
    typer: Network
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
        features = Features(outline)
        links = self._likely_links(features)
        types = self.typer.predict(Rows.of([features.of_type(link) for link, _ in links]))
        about_study = np.array([relationship.about_study for relationship in self.relationships])
        # For each subject and organisation: the chance of each type at each mention.
        ties: dict[tuple[int | None, str], list[tuple[Link, Floats]]] = {}
        for (link, chance), chances in zip(links, types, strict=True):
            mention = link, chance * chances * (about_study == (link.authors is None))
            key = outline.key(link.span)
            for author in link.authors or [None]:
                ties.setdefault((author, key), []).append(mention)
        reading, found = outline.reading, []
        for (author, _), mentions in ties.items():
            table = np.array([chances for _, chances in mentions])
            joint = 1 - (1 - table).prod(axis=0)
            least = min(LEAST_PROBABILITY, max(LEAST_FOR_BEST_TYPE, joint.max()))
            for kind in np.flatnonzero(joint >= least):
                start, end, _ = mentions[table[:, kind].argmax()][0].span
                span = (reading.starts[start], reading.ends[end - 1]) if end > start else None
                name = " ".join(reading.text[slice(*span)].split()) if span else ""
                found.append(Suggestion(author, self.relationships[kind].key, name, span, round(float(joint[kind]), 3)))
        return sorted(found, key=lambda each: (not each.span, each.span, each.author is None, each.author, each.relationship))

    def _likely_links(self, features: Features) -> list[tuple[Link, float]]:
        outline = features.outline
        links = list(outline.links())
        chances = self.linker.predict(Rows.of([features.of_link(link) for link in links]))[:, 0].tolist()
        likely = sorted(
            ((link, chance) for link, chance in zip(links, chances, strict=True) if chance >= LEAST_LINK),
            key=lambda pair: -pair[1],
        )
        size = len(outline.reading.tokens)
        kept = {
            study: set(apart([link.span for link, _ in likely if (link.authors is None) == study], size))
            for study in (True, False)
        }
        return [(link, chance) for link, chance in likely if link.span in kept[link.authors is None]]

    def to_bytes(self) -> bytes:
        keys, about_study = zip(*self.relationships, strict=True)
        arrays = self.tagger.to_arrays("tagger") | self.linker.to_arrays("linker") | self.typer.to_arrays("typer")
        arrays |= {"version": np.array(FEATURES_VERSION), "keys": np.array(keys), "about_study": np.array(about_study)}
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
        return cls(tagger, linker, typer, relationships, uses)


@cache
def shipped() -> Suggester:
    return Suggester.from_bytes(SHIPPED.read_bytes())
