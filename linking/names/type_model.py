"""The type of organisation that a name suggests: multinomial logistic regression over its words and their shapes."""

import json
import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np
from scipy.sparse import csr_array
from scipy.special import softmax

from linking.names.countries import MARK, mark_countries
from linking.names.normalise import STOP_WORDS, expand, split_words
from linking.names.words import is_legal_form

MODEL_FILE = Path(__file__).parent / "data" / "types.json"
_WORTH_KEEPING = 0.02
_BRACKETS = re.compile(r"\s[(\[].*?(?:[)\]]|$)")
# Words that mean much the same for a type share a weight, so that a rare one learns from the common ones.
_FAMILIES = {
    "public": "administration agency authority board bureau commission council county department directorate executive "
    "federal government ministry municipal office province provincial region regional state",
    "joint work": "alliance collaboration collaborative consortium cooperative group initiative network partnership "
    "program project registry study trial trials",
    "profession": r"surgeons nurses practitioners \w+(ologists?|iatrists?|etists?|icians|ology|iatry|surgery)",
    "disease": "alzheimers? arthritis asthma autism cancer diabet\\w+ diseases? dystrophy epilepsy fibrosis leuka?emia "
    "lymphoma parkinsons? sclerosis stroke syndrome",
    "science": "investigacion\\w* recherche research ricerca sciences? scientific",
}
_PATTERNS = {family: re.compile("|".join(words.split())) for family, words in _FAMILIES.items()}
_HOSTS = {"academy", "clinic", "college", "hospital", "infirmary", "university"}
_PURSES = {"charity", "foundation", "fund"}


def is_fundraising_arm(words: Sequence[str]) -> bool:
    """A hospital's or a university's own foundation is a unit of it, and has its type."""
    return not _HOSTS.isdisjoint(words) and not _PURSES.isdisjoint(words)


@cache
def _families(word: str) -> list[str]:
    return [family for family, pattern in _PATTERNS.items() if pattern.fullmatch(word)]


def cues(name: str) -> set[str]:
    typed = split_words(_BRACKETS.sub("", name)) or split_words(name)
    words = [expand(word) for word in typed]
    if is_fundraising_arm(words):
        words = [word for word in words if word not in _PURSES]
    kept = [word for word in words if word not in STOP_WORDS] or words
    if not kept:
        return {"empty"}
    shape = "acronym" if len(typed) == 1 and typed[0].isupper() else f"{min(len(kept), 5)} words"
    # "Foundation for University Research" is a foundation: the head of a name stands before its first preposition.
    head = next((words[i - 1] for i in range(1, len(words)) if words[i] in STOP_WORDS and words[i] != "and"), kept[-1])
    found = {"any", shape, f"first {kept[0]}", f"last {kept[-1]}", f"head {head}", f"ends -{kept[-1][-3:]}"}
    found.update(f"word {word}" for word in kept)
    found.update(f"stem {word[:5]}" for word in kept if len(word) > 5)
    found.update(f"tail {word[-5:]}" for word in kept if len(word) > 6)
    found.update(f"pair {a} {b}" for a, b in pairwise(kept))
    families = {family for word in kept for family in _families(word)}
    if "national" in kept or any(word.startswith(MARK) for word in mark_countries(words)):
        families.add("national")
    # "Swedish Research Council", "Cancer Society" and "College of Surgeons" each say more than their parts.
    found.update(families, (f"{family} {head}" for family in families), [f"{' '.join(sorted(families))}: {head}"])
    found.update(f"head is {family}" for family in _families(head))
    flags = {
        "legal form": any(is_legal_form(words, position) for position in range(len(words))),
        "inner capital": any(re.search("[a-z][A-Z]", word) for word in typed),
        "preposition": len(kept) < len(words),
    }
    return found | {flag for flag, present in flags.items() if present}


def cue_matrix(names: Iterable[str], columns: Mapping[str, int]) -> csr_array:
    rows = [sorted(columns[cue] for cue in cues(name) if cue in columns) for name in names]
    indices = np.array([column for row in rows for column in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return csr_array((np.ones(len(indices)), indices, starts), shape=(len(rows), len(columns)))


@dataclass(frozen=True, eq=False)
class TypeModel:
    types: Sequence[str]
    # A weight for each type.
    weights: Mapping[str, Sequence[float]]

    @staticmethod
    @cache
    def shipped() -> "TypeModel":
        return TypeModel(**json.loads(MODEL_FILE.read_text(encoding="utf-8")))

    @cached_property
    def _table(self) -> tuple[dict[str, int], np.ndarray]:
        """Built once, since a registry's records are predicted one at a time."""
        return {cue: column for column, cue in enumerate(self.weights)}, np.array(list(self.weights.values()))

    def predict(self, names: Sequence[str]) -> list[dict[str, float]]:
        """The probability of each likely type, for each name."""
        columns, weights = self._table
        probabilities = softmax(cue_matrix(names, columns) @ weights, axis=1).round(2)
        return [
            {key: p for key, p in zip(self.types, row, strict=True) if p >= _WORTH_KEEPING}
            for row in probabilities.tolist()
        ]
