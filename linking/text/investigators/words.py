"""How often a word is a first name, a last name, part of an affiliation or ordinary prose, as counted in PubMed."""

from collections.abc import Iterable, Mapping
from functools import cache, lru_cache
from math import log
from pathlib import Path
from typing import NamedTuple

import numpy as np
from anyascii import anyascii

SHIPPED = Path(__file__).parent / "data" / "words.npz"
COUNTED = ("first_names", "last_names", "affiliation_words", "lexicon")
LISTED = ("journals", "places", "countries")
_LETTERS = str.maketrans({"-": " ", **dict.fromkeys(".,'`\"")})


class Counts(NamedTuple):
    first: int = 0
    last: int = 0
    affiliation: int = 0
    prose: int = 0

    @property
    def personal(self) -> float:
        """Log odds of a person's name, and 0 for a word never seen. The weights even out the lists' sizes."""
        odds = (self.first + self.last + 1) / (0.5 * self.affiliation + 0.15 * self.prose + 1)
        return max(-4.0, min(3.0, log(odds)))


class Words:
    def __init__(self, path: Path = SHIPPED) -> None:
        with np.load(path) as stored:
            words, journals, places, countries = (
                bytes(stored[name]).decode().split("\n") for name in ("words", *LISTED)
            )
            self._counts = stored["counts"]
        self._rows = dict(zip(words, range(len(words)), strict=True))
        self.journals, self.places, self.countries = frozenset(journals), frozenset(places), frozenset(countries)

    def __getitem__(self, folded: str) -> Counts:
        row = self._rows.get(folded)
        return Counts() if row is None else Counts(*self._counts[row].tolist())


def save(path: Path, counted: Mapping[str, Mapping[str, int]], listed: Mapping[str, Iterable[str]]) -> None:
    rows: dict[str, list[int]] = {}
    for column, name in enumerate(COUNTED):
        for word, count in counted[name].items():
            for part in fold(word).split():
                rows.setdefault(part, [0] * len(COUNTED))[column] += count
    lists = {"words": sorted(rows), **{name: sorted(set(map(fold, listed[name])) - {""}) for name in LISTED}}
    arrays = {name: np.frombuffer("\n".join(each).encode(), np.uint8) for name, each in lists.items()}
    counts = np.array([rows[word] for word in lists["words"]], order="F").clip(max=65_535).astype(np.uint16)
    np.savez_compressed(path, allow_pickle=False, counts=counts, **arrays)


@cache
def shipped() -> Words:
    return Words()


@lru_cache(maxsize=100_000)
def fold(text: str) -> str:
    """Lower-case ASCII, with a space for a hyphen and no stops or apostrophes."""
    return " ".join(anyascii(text).lower().translate(_LETTERS).split())


@lru_cache(maxsize=100_000)
def counts(word: str) -> Counts:
    """A double-barrelled word counts as its most personal part."""
    return max((shipped()[part] for part in fold(word).split()), key=lambda each: each.personal, default=Counts())
