"""A network of one hidden layer over sparse, hashed features, stored as plain arrays.

It learns from *bags* of rows: coders say that an author consults for a company, not which of the company's mentions
says so. A bag is true if any of its rows is. scikit-learn's networks can neither learn that nor update only the
features that a batch holds.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain
from typing import NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]
Hashes = NDArray[np.uint32]


def hashed(features: Iterable[str]) -> list[int]:
    return [crc32(feature.encode(errors="replace")) for feature in features]


class Rows(NamedTuple):
    """The features of all rows end to end, and where each row starts. No row is empty."""

    features: Hashes
    starts: NDArray[np.intp]

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> "Rows":
        starts = np.cumsum([0, *map(len, rows)])
        return cls(np.fromiter(chain.from_iterable(rows), np.uint32, starts[-1]), starts[:-1])


def sigmoid(scores: Floats) -> Floats:
    return 1 / (1 + np.exp(-np.clip(scores, -15, 15)))


@dataclass
class Network:
    # Sorted. `embeddings` has a row for each, and a last one of zeros for every unknown feature.
    features: Hashes
    embeddings: Floats
    output: Floats
    bias: Floats

    def places(self, features: Hashes) -> NDArray[np.intp]:
        at = np.searchsorted(self.features, features)
        at[self.features.take(at, mode="clip") != features] = len(self.features)
        return at

    def predict(self, rows: Rows, step: int = 2048) -> Floats:
        """A probability for each row and output."""
        hidden = np.empty((len(rows.starts), len(self.output)), np.float32)
        bounds = np.append(rows.starts, len(rows.features))
        for first in range(0, len(hidden), step):
            part = bounds[first : first + step + 1]
            found = self.embeddings.take(self.places(rows.features[part[0] : part[-1]]), axis=0)
            hidden[first : first + step] = np.add.reduceat(found, part[:-1] - part[0])
        # einsum, unlike BLAS, adds in one order however many threads there are.
        return sigmoid(np.einsum("rh,ho->ro", np.maximum(hidden, 0), self.output) + self.bias)

    def widened(self, outputs: int) -> "Network":
        """With further outputs, which start unlikely."""
        added = outputs - len(self.bias)
        output = np.pad(self.output, ((0, 0), (0, added)))
        return replace(self, output=output, bias=np.pad(self.bias, (0, added), constant_values=-4))

    def to_arrays(self, prefix: str) -> dict[str, NDArray]:
        scale = np.maximum(np.abs(self.embeddings).max(axis=1, keepdims=True) / 31, 1e-4).astype(np.float16)
        arrays = {
            "features": np.diff(self.features, prepend=np.uint32(0)),
            "embeddings": np.round(self.embeddings / scale).astype(np.int8),
            "scale": scale,
            "output": self.output,
            "bias": self.bias,
        }
        return {f"{prefix}.{name}": array for name, array in arrays.items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], prefix: str) -> "Network":
        embeddings = arrays[f"{prefix}.embeddings"] * arrays[f"{prefix}.scale"].astype(np.float32)
        features = np.cumsum(arrays[f"{prefix}.features"], dtype=np.uint32)
        return cls(features, embeddings, arrays[f"{prefix}.output"], arrays[f"{prefix}.bias"])
