"""A small neural tagger, run in NumPy: windows over the words, attention within each segment, and a two-way LSTM."""

from collections.abc import Mapping

import numpy as np
from scipy.special import expit

from linking.text.discourse.features import Encoded
from linking.text.relations.network import Floats

REACHES = (1, 2)


class Network:
    def __init__(self, arrays: Mapping[str, Floats]) -> None:
        self._arrays = arrays

    def _layer(self, name: str, *inputs: Floats) -> Floats:
        return np.hstack(inputs) @ self._arrays[f"{name}.weight"].T + self._arrays[f"{name}.bias"]

    def read(self, text: Encoded) -> Floats:
        """A vector for each segment, which every task shares."""
        seen = self._arrays["words.weight"][text.words] + self._arrays["endings.weight"][text.endings]
        for at, reach in enumerate(REACHES):
            edge = np.zeros((reach, seen.shape[1]), np.float32)
            padded = np.vstack([edge, seen, edge])
            window = np.maximum(self._layer(f"window.{at}", padded[: -2 * reach], seen, padded[2 * reach :]), 0)
            seen = seen + window if at else window
        starts, attention = text.lengths.cumsum() - text.lengths, np.exp(np.minimum(self._layer("attention", seen), 20))
        pooled = np.add.reduceat(attention * seen, starts) / (np.add.reduceat(attention, starts) + 1e-6)
        return np.maximum(self._layer("segment", pooled, seen[starts + (text.lengths > 1)], text.measures), 0)

    def scores(self, segments: Floats, task: str) -> Floats:
        ahead, behind = self._remember(segments, task, "l0"), self._remember(segments[::-1], task, "l0_reverse")
        return self._layer(f"output.{task}", ahead, behind[::-1], segments)

    def _remember(self, segments: Floats, task: str, way: str) -> Floats:
        into, again, *biases = (
            self._arrays[f"memory.{task}.{name}_{way}"] for name in ("weight_ih", "weight_hh", "bias_ih", "bias_hh")
        )
        state = cell = np.zeros(again.shape[1], np.float32)
        states = []
        for given in segments @ into.T + sum(biases):
            gates = (given + again @ state).reshape(4, -1)
            admit, keep, _, show = expit(gates)
            cell = keep * cell + admit * np.tanh(gates[2])
            state = show * np.tanh(cell)
            states.append(state)
        return np.array(states)
