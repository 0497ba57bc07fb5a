"""Find an organisation's other names by spelling alone. The linker has no part in it, or gold would echo it."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

import numpy as np
from anyascii import anyascii
from numpy.typing import NDArray
from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from linking.names.normalise import STOP_WORDS, expand, split_words

METHODS = ("substring", "token", "acronym", "fuzzy")
MOST_WORDS = 12
# Shares of one member's words, weighed by rarity, that another name holds.
WORTH_SHOWING, LOOKS_ALIKE = 0.3, 0.7
_FUZZY_WHOLE = 82
_SHORTEST_ACRONYM = 3


class Spelt:
    def __init__(self, text: str) -> None:
        typed = [anyascii(word).lower() for word in split_words(text)]
        self.joined = "".join(typed)
        self.words = [word for word in map(expand, typed) if word not in STOP_WORDS] or typed
        self.initials = {"".join(word[:1] for word in words) for words in (self.words, typed)}
        self.acronyms = {initials for initials in self.initials if len(initials) >= _SHORTEST_ACRONYM}


class NameIndex:
    def __init__(self, texts: Mapping[int, str]) -> None:
        self._ids = list(texts)
        self._row = {name: row for row, name in enumerate(texts)}
        self._names = [Spelt(text) for text in texts.values()]
        self._joined = [name.joined for name in self._names]
        self._initials = [" ".join(name.initials) for name in self._names]
        self._by_word: dict[str, list[int]] = defaultdict(list)
        self._by_acronym: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(self._names):
            for word in set(name.words):
                self._by_word[word].append(row)
            for acronym in name.acronyms:
                self._by_acronym[acronym].append(row)
        self._vocabulary = list(self._by_word)
        self._holding_nearly = lru_cache(20_000)(self._rows_with_slips)

    def search(self, query: str, methods: Iterable[str] = METHODS) -> dict[int, str]:
        """Each name found, with the first method that finds it."""
        asked, found = Spelt(query), dict[int, str]()
        finders = {"substring": self._substring, "token": self._token, "acronym": self._acronym, "fuzzy": self._fuzzy}
        for method in methods if asked.joined else ():
            for row in finders[method](asked):
                found.setdefault(self._ids[row], method)
        return found

    def like(self, members: Collection[int], least: float = WORTH_SHOWING) -> list[int]:
        """The names that resemble a member, those that resemble many members first."""
        best, total = np.zeros(len(self._ids)), np.zeros(len(self._ids))
        for member in members:
            name, held = self._names[self._row[member]], np.zeros(len(self._ids))
            weights = {word: np.log1p(len(self._ids) / len(self._by_word[word])) ** 2 for word in name.words}
            whole = sum(weights.values())
            for word, weight in weights.items():
                held[self._holding_nearly(word)] += weight / whole
            held[self._abbreviating(name) + self._by_acronym.get(name.joined, [])] = 1
            np.maximum(best, held, out=best)
            total += held
        rows = np.flatnonzero(best >= least)
        order = np.argsort(-(best[rows] + 2 * total[rows] / max(len(members), 1)).round(6), kind="stable")
        return [self._ids[row] for row in rows[order]]

    def _substring(self, asked: Spelt) -> Iterable[int]:
        return [row for row, joined in enumerate(self._joined) if asked.joined in joined]

    def _token(self, asked: Spelt) -> Iterable[int]:
        """Every word begins a word of the name, in any order."""
        holding = [
            {row for word in self._vocabulary if word.startswith(start) for row in self._by_word[word]}
            for start in asked.words[:MOST_WORDS]
        ]
        return set.intersection(*holding)

    def _acronym(self, asked: Spelt) -> Iterable[int]:
        if len(asked.joined) < _SHORTEST_ACRONYM:
            return [row for row, name in enumerate(self._names) if asked.joined in name.initials]
        spelt_out = [row for row, initials in enumerate(self._initials) if asked.joined in initials]
        return spelt_out + self._abbreviating(asked)

    def _fuzzy(self, asked: Spelt) -> Iterable[int]:
        by_word = set.intersection(*(set(self._holding_nearly(word).tolist()) for word in asked.words[:MOST_WORDS]))
        whole = process.extract(asked.joined, self._joined, scorer=fuzz.ratio, score_cutoff=_FUZZY_WHOLE, limit=None)
        return by_word | {row for _, _, row in whole}

    def _abbreviating(self, name: Spelt) -> list[int]:
        return [row for acronym in name.acronyms for row in self._by_word.get(acronym, ())]

    def _rows_with_slips(self, word: str) -> NDArray[np.intp]:
        slips = 0 if len(word) < 5 else 1 if len(word) < 8 else 2
        near = process.extract(word, self._vocabulary, scorer=OSA.distance, score_cutoff=slips, limit=None)
        return np.array([row for other, _, _ in near for row in self._by_word[other]], dtype=np.intp)
