"""A small neural tagger, run in NumPy: windows over the words, attention within each segment, and two-way LSTMs."""

from collections.abc import Mapping, Sequence

import numpy as np

from linking.text.discourse.features import Encoded
from linking.text.relations.network import Floats

REACHES = (1, 2)


class Network:
    def __init__(self, arrays: Mapping[str, Floats], tasks: Sequence[str]) -> None:
        self._words, self._endings, self._tasks = arrays["words.weight"], arrays["endings.weight"], tasks
        names = [
            *(f"window.{at}" for at in range(len(REACHES))),
            "attention",
            "segment",
            *(f"output.{t}" for t in tasks),
        ]
        self._layers = {name: (arrays[f"{name}.weight"].T.copy(), arrays[f"{name}.bias"]) for name in names}

        def stacked(name: str) -> Floats:
            """Every task's two LSTMs, to run in one loop. Three gates are halved, so that tanh gives their sigmoid."""
            each = np.array([arrays[f"memory.{task}.{name}_{way}"].T for task in tasks for way in ("l0", "l0_reverse")])
            return np.ascontiguousarray(each * np.repeat(np.array([0.5, 0.5, 1, 0.5], np.float32), each.shape[-1] // 4))

        self._into, self._again = stacked("weight_ih"), stacked("weight_hh")
        self._memory_bias = (stacked("bias_ih") + stacked("bias_hh"))[:, None]

    def _layer(self, name: str, *inputs: Floats) -> Floats:
        weights, bias = self._layers[name]
        result = (np.concatenate(inputs, axis=1) if len(inputs) > 1 else inputs[0]) @ weights
        result += bias
        return result

    def scores(self, text: Encoded) -> list[Floats]:
        """For each task, a row for each segment and a column for each state."""
        segments = self._read(text)
        memory = self._remember(segments)
        return [
            self._layer(f"output.{task}", memory[:, 2 * at], memory[::-1, 2 * at + 1], segments)
            for at, task in enumerate(self._tasks)
        ]

    def _read(self, text: Encoded) -> Floats:
        seen = self._words.take(text.words, axis=0) + self._endings.take(text.endings, axis=0)
        for at, reach in enumerate(REACHES):
            weights, bias = self._layers[f"window.{at}"]
            before, here, after = weights.reshape(3, seen.shape[1], -1)
            window = seen @ here
            window[reach:] += seen[:-reach] @ before
            window[:-reach] += seen[reach:] @ after
            window += bias
            window *= window > 0
            seen = seen + window if at else window
        attention = self._layer("attention", seen)
        np.exp(attention.clip(-60, 20, out=attention), out=attention)
        starts = text.lengths.cumsum() - text.lengths
        pooled = np.empty((len(starts), seen.shape[1]), np.float32)
        # Several times faster than reduceat.
        for at, (start, length) in enumerate(zip(starts.tolist(), text.lengths.tolist(), strict=True)):
            own = slice(start, start + length)
            pooled[at] = np.einsum("wh,wh->h", attention[own], seen[own]) / (attention[own].sum(axis=0) + 1e-6)
        return np.maximum(self._layer("segment", pooled, seen[starts + (text.lengths > 1)], text.measures), 0)

    def _remember(self, segments: Floats) -> Floats:
        """By step, LSTM and unit. Every second LSTM reads from the end."""
        given = np.array([segments, segments[::-1]] * len(self._tasks)) @ self._into + self._memory_bias
        count, width, _ = self._again.shape
        states, cell = np.zeros((len(segments) + 1, count, width), np.float32), np.zeros((count, width), np.float32)
        for step in range(len(segments)):
            gates = np.tanh(given[:, step] + (states[step, :, None] @ self._again)[:, 0]).reshape(count, 4, width)
            shares = 0.5 * gates + 0.5
            cell = shares[:, 1] * cell + shares[:, 0] * gates[:, 2]
            states[step + 1] = shares[:, 3] * np.tanh(cell)
        return states[1:]
