"""The shipped model: for each task, a network's and a random field's probabilities, multiplied."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from linking.text.discourse.chain import Scores, marginals
from linking.text.discourse.features import cues, encode, tokens
from linking.text.discourse.network import Network

MODEL_FILE = Path(__file__).parent / "data" / "discourse.npz"
LABELS = ("fact", "problem", "hypothesis", "goal", "method", "result", "implication", "none")
SECTIONS = ("background", "objective", "methods", "results", "conclusions")
TASKS = {"labels": LABELS, "sections": SECTIONS}
_COMMON = 300
# How much the random field counts beside the network.
_FIELD_WEIGHT = {"labels": 0.8, "sections": 0.4}


def save(path: Path, words: Sequence[str], known_cues: Sequence[str], weights: Mapping[str, NDArray]) -> None:
    arrays = {"words": _packed(words), "cues": _packed(known_cues)}
    for name, array in weights.items():
        if name.startswith(("words", "endings", "field")):
            step = np.abs(array).max() / 127
            arrays |= {name: np.round(array / step).astype(np.int8), f"{name}.step": np.array(step, np.float32)}
        else:
            arrays[name] = array.astype(np.float16)
    np.savez_compressed(path, allow_pickle=False, **arrays)


def _packed(texts: Sequence[str]) -> NDArray:
    return np.frombuffer("\n".join(texts).encode(), np.uint8)


class Model:
    def __init__(self, path: Path) -> None:
        with np.load(path) as file:
            stored = dict(file)
        # Row 0 stands for whatever is unknown.
        self.vocabulary, self._cues = (
            {text: row for row, text in enumerate(stored.pop(name).tobytes().decode().split("\n"), 1)}
            for name in ("words", "cues")
        )
        self._weights = {name: array.astype(np.float32) for name, array in stored.items() if array.dtype != np.int8}
        for name in ("words.weight", "endings.weight"):
            self._weights[name] = stored[name] * self._weights[f"{name}.step"]
        self._network = Network(self._weights, list(TASKS))
        # Left as whole numbers: the table stays small, and sums do not depend on the order of a set.
        self._fields = np.hstack([stored[f"field.{task}"] for task in TASKS])

    @cached_property
    def _directions(self) -> NDArray:
        vectors = self._weights["words.weight"]
        return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)

    def likeness(self, words: Iterable[str], others: Iterable[str]) -> dict[str, float]:
        """Each word's cosine with the closest of the others. Unknown and common words are left out."""
        own, other = (
            {w: row for w in side if (row := self.vocabulary.get(w, 0)) > _COMMON} for side in (sorted(words), others)
        )
        if not (own and other):
            return {}
        cosines = self._directions[list(own.values())] @ self._directions[list(other.values())].T
        return dict(zip(own, cosines.max(axis=1).tolist(), strict=True))

    def probabilities(self, segments: Sequence[str], title: str = "") -> dict[str, Scores]:
        """By task, a row for each of one or more segments, and a column for each class."""
        words = list(map(tokens, segments))
        by_network = self._network.scores(encode(words, tokens(title), self.vocabulary))
        rows = [list(filter(None, map(self._cues.get, row))) for row in cues(words)]
        weights = self._fields.take(np.fromiter(chain.from_iterable(rows), np.intp), axis=0)
        sums, found = np.add.reduceat(weights, np.cumsum([0, *map(len, rows[:-1])]), dtype=np.int32), {}
        for (task, classes), scores in zip(TASKS.items(), by_network, strict=True):
            transitions = self._weights[f"transitions.{task}"]
            own, sums = sums[:, None, : len(transitions)], sums[:, len(transitions) :]
            field = marginals(own * self._weights[f"field.{task}.step"], transitions)
            network = np.exp(scores - scores.max(axis=1, keepdims=True))
            network, field = (each.reshape(len(words), len(classes), -1).sum(axis=2) for each in (network, field))
            both = network * field ** _FIELD_WEIGHT[task] + 1e-12
            found[task] = both / both.sum(axis=1, keepdims=True)
        return found


@cache
def shipped() -> Model:
    return Model(MODEL_FILE)
