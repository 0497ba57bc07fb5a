"""A neural network with one hidden layer, stored as plain numbers and run with NumPy."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from linking.names.bags import Values

# Inputs and weights are whole multiples of 1 / GRAIN, so every sum is exact. Otherwise a matrix product's last digits
# would depend on a row's position, the processor and the number of threads, and so would a close merge.
GRAIN = 4096


def on_grain(values: np.ndarray) -> Values:
    scaled = values * GRAIN
    return np.divide(np.rint(scaled, out=scaled), GRAIN, dtype=float)


@dataclass(frozen=True, eq=False)
class Network:
    """`inputs` has a row for each feature. It, `biases` and `outputs` have a column for each rectified unit."""

    inputs: Values
    biases: Values
    outputs: Values

    def scores(self, features: Values) -> Values:
        hidden = features @ self.inputs
        hidden += self.biases
        return np.maximum(hidden, 0, out=hidden) @ self.outputs

    @classmethod
    def from_data(cls, data: Mapping[str, Any], columns: Sequence[str]) -> "Network":
        inputs = np.array([_read(data["inputs"][column]) for column in columns])
        return cls(inputs, _read(data["biases"]), _read(data["outputs"]))

    def to_data(self, columns: Sequence[str]) -> dict[str, Any]:
        inputs = dict(zip(columns, map(_write, self.inputs), strict=True))
        return {"inputs": inputs, "biases": _write(self.biases), "outputs": _write(self.outputs)}


def _read(text: str) -> Values:
    return np.array(text.split(), dtype=float) / GRAIN


def _write(values: Values) -> str:
    return " ".join(str(round(value * GRAIN)) for value in values.tolist())
