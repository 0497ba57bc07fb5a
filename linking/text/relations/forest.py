"""Boosted trees as plain arrays, so that they load without scikit-learn and outlive its versions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from linking.text.relations.network import Floats, sigmoid

DEPTH = 6


class Forest(NamedTuple):
    """All nodes of all trees. A leaf is its own child, so every walk takes the same number of steps."""

    roots: NDArray[np.int32]
    column: NDArray[np.int32]
    threshold: NDArray[np.float64]
    # Left, then right, of each node in turn.
    children: NDArray[np.int32]
    value: Floats

    def predict(self, evidence: Floats, step: int = 2048) -> Floats:
        scores = np.empty(len(evidence), np.float32)
        for first in range(0, len(evidence), step):
            part = evidence[first : first + step]
            rows = np.arange(0, part.size, part.shape[1])[:, None]
            nodes = self.roots[None, :]
            for _ in range(DEPTH):
                right = part.take(rows + self.column.take(nodes)) > self.threshold.take(nodes)
                nodes = self.children.take(2 * nodes + right)
            scores[first : first + step] = self.value.take(nodes).sum(axis=1)
        return sigmoid(scores)

    def to_arrays(self, prefix: str) -> dict[str, NDArray]:
        return {f"{prefix}.{name}": array for name, array in self._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], prefix: str) -> "Forest":
        return cls(*(arrays[f"{prefix}.{name}"] for name in cls._fields))
