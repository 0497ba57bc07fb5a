"""The shipped model: for each task, a network's and a random field's probabilities, multiplied."""

from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax

from linking.text.discourse.chain import Scores, forward_backward
from linking.text.discourse.features import cues, encode, tokens
from linking.text.discourse.network import Network

MODEL_FILE = Path(__file__).parent / "data" / "discourse.npz"
LABELS = ("fact", "problem", "hypothesis", "goal", "method", "result", "implication", "none")
SECTIONS = ("background", "objective", "methods", "results", "conclusions")
TASKS = {"labels": LABELS, "sections": SECTIONS}
# How much the random field counts beside the network.
_FIELD_WEIGHT = {"labels": 0.8, "sections": 0.4}


def save(path: Path, words: Sequence[str], known_cues: Sequence[str], weights: Mapping[str, NDArray]) -> None:
    arrays = {"words": _packed(words), "cues": _packed(known_cues)}
    for name, array in weights.items():
        if len(array) > 1000:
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
        self._weights = {
            name: array.astype(np.float32) * stored.get(f"{name}.step", 1) for name, array in stored.items()
        }
        self._network = Network(self._weights)

    def probabilities(self, segments: Sequence[str], title: str = "") -> dict[str, Scores]:
        """By task, a row for each of one or more segments, and a column for each class."""
        words = list(map(tokens, segments))
        read = self._network.read(encode(words, tokens(title), self.vocabulary))
        # Sorted, so that sums do not depend on the order of a set.
        rows = [sorted(filter(None, map(self._cues.get, row))) for row in cues(words)]
        flat, starts = np.concatenate(rows), np.cumsum([0, *map(len, rows[:-1])])
        found = {}
        for task, classes in TASKS.items():
            scores = np.add.reduceat(self._weights[f"field.{task}"].take(flat, axis=0), starts)
            field, _ = forward_backward(scores[:, None], self._weights[f"transitions.{task}"])
            network = softmax(self._network.scores(read, task), axis=1)
            network, field = (each.reshape(len(words), len(classes), -1).sum(axis=2) for each in (network, field))
            both = network * field ** _FIELD_WEIGHT[task] + 1e-12
            found[task] = both / both.sum(axis=1, keepdims=True)
        return found


@cache
def shipped() -> Model:
    return Model(MODEL_FILE)
