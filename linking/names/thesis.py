"""The thesis's own recipe (its chapter 3), kept as a baseline: none of the default linker's rules or statistics.

It scores the default linker's candidate pairs and not every pair, whose number grows with the square of the names.
"""

import json
import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cpdist
from scipy.special import expit

from linking.names.bags import Bag, Indices, Values
from linking.names.candidates import candidate_pairs
from linking.names.countries import MARK, mark_countries
from linking.names.hac import Agglomeration
from linking.names.pool import Pool
from linking.names.words import runs

MODEL_FILE = Path(__file__).parent / "data" / "thesis.json"
FEATURES = (
    "levenshtein_distance",
    "unigram_overlap",
    "bigram_overlap",
    "trigram_overlap",
    "acronym",
    "substring",
    "same_country",
    "different_countries",
    "one_country",
)
# Table 5-2. The thesis has no untyped names.
DISTANCES = {
    "": 0.5,
    "corporation": 0.7,
    "government": 0.5,
    "foundation": 0.5,
    "academic": 0.6,
    "hospital": 0.3,
    "partnership": 0.3,
    "professional_association": 0.3,
}
# The thesis lists neither its abbreviations nor its stop words.
_ABBREVIATIONS = {
    "&": "and",
    "assn": "association",
    "assoc": "association",
    "co": "company",
    "corp": "corporation",
    "ctr": "center",
    "dept": "department",
    "govt": "government",
    "hosp": "hospital",
    "inc": "incorporated",
    "inst": "institute",
    "intl": "international",
    "lab": "laboratory",
    "labs": "laboratories",
    "ltd": "limited",
    "natl": "national",
    "pharma": "pharmaceuticals",
    "univ": "university",
}
_STOP_WORDS = frozenset({"a", "an", "and", "at", "by", "for", "from", "in", "of", "on", "the", "to", "with"})
_TOKEN = re.compile(r"\w+|&")
_PAIRS_AT_ONCE = 200_000


def preprocess(name: str) -> list[str]:
    return [_ABBREVIATIONS.get(token, token) for token in _TOKEN.findall(name.lower())]


class _Names:
    def __init__(self, names: Sequence[str]) -> None:
        tokens = [preprocess(name) for name in names]
        self.texts = np.array([" ".join(words) for words in tokens], dtype=object)
        self.initials = np.array(["".join(w[0] for w in words if w not in _STOP_WORDS) for words in tokens], object)
        self.capitals = [[w.lower() for w in _TOKEN.findall(name) if w.isupper() and len(w) >= 3] for name in names]
        self.ngrams = [Bag([runs(words, size) for words in tokens]) for size in (1, 2, 3)]
        self.countries = Bag([[word for word in mark_countries(words) if word.startswith(MARK)] for words in tokens])

    def _abbreviates(self, a: int, b: int) -> bool:
        return any(acronym in self.initials[b] for acronym in self.capitals[a])

    def features(self, left: Indices, right: Indices) -> Values:
        first, second = self.texts[left], self.texts[right]
        named, shared = self.countries.sizes > 0, self.countries.count_shared(left, right) > 0
        return np.column_stack(
            [
                cpdist(first, second, scorer=Levenshtein.distance, dtype=np.float64),
                *(bag.jaccard(left, right) for bag in self.ngrams),
                [self._abbreviates(a, b) or self._abbreviates(b, a) for a, b in zip(left, right, strict=True)],
                [f" {a} " in f" {b} " or f" {b} " in f" {a} " for a, b in zip(first, second, strict=True)],
                shared,
                named[left] & named[right] & ~shared,
                named[left] != named[right],
            ]
        )


def feature_matrix(pool: Pool, left: Sequence[int] | Indices, right: Sequence[int] | Indices) -> Values:
    """A row for each pair of the pool's names, and a column for each of `FEATURES`. They are not scaled."""
    names, first, second = _Names(pool.names), np.asarray(left, dtype=np.intp), np.asarray(right, dtype=np.intp)
    parts = [slice(start, start + _PAIRS_AT_ONCE) for start in range(0, len(first), _PAIRS_AT_ONCE)]
    return np.vstack([np.empty((0, len(FEATURES))), *(names.features(first[part], second[part]) for part in parts)])


def probabilities(pool: Pool, left: Sequence[int] | Indices, right: Sequence[int] | Indices) -> Values:
    model = json.loads(MODEL_FILE.read_text(encoding="utf-8"))
    weights = np.array([model[feature] for feature in FEATURES])
    return expit(model["intercept"] + (feature_matrix(pool, left, right) * weights).sum(axis=1))


def group_names(pool: Pool, *, uses: Sequence[int], types: Sequence[str]) -> Indices:
    """For each name, the index of the most used name of its cluster."""
    left, right = candidate_pairs(pool)
    by_precedence = pool.by_precedence(uses)
    item = np.argsort(by_precedence)
    scores = zip(item[left].tolist(), item[right].tolist(), probabilities(pool, left, right).tolist(), strict=True)
    tree = Agglomeration([types[name] for name in by_precedence], scores, linkage="group-average")
    tree.merge_down_to(lambda key: round(1 - DISTANCES.get(key, DISTANCES[""]), 6))
    return by_precedence[[tree.representative(each) for each in item.tolist()]]
