"""An RBF support vector machine as plain arrays, so that it loads without scikit-learn and outlives its versions."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


class Svm(NamedTuple):
    vectors: Floats
    weights: Floats
    # The kernel's gamma, the intercept, and the slope of the sigmoid that maps a margin to 0..1.
    constants: Floats

    def predict(self, rows: Floats, step: int = 2048) -> Floats:
        gamma, intercept, slope = self.constants
        lengths = (self.vectors**2).sum(axis=1)
        margins = np.empty(len(rows))
        for first in range(0, len(rows), step):
            part = rows[first : first + step]
            distances = (part**2).sum(axis=1)[:, None] + lengths - 2 * part @ self.vectors.T
            margins[first : first + step] = np.exp(-gamma * distances) @ self.weights + intercept
        return 1 / (1 + np.exp(-slope * margins))

    def to_arrays(self, prefix: str) -> dict[str, NDArray]:
        return {f"{prefix}.{name}": array.astype(np.float32) for name, array in self._asdict().items()}

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, NDArray], prefix: str) -> "Svm":
        return cls(*(arrays[f"{prefix}.{name}"].astype(float) for name in cls._fields))


def fit(rows: Floats, labels: NDArray, weights: Floats, *, cost: float, gamma: float) -> Svm:
    from sklearn.svm import SVC

    fitted = SVC(C=cost, gamma=gamma).fit(rows, labels, sample_weight=weights)
    # A zone on the margin gets 0.95.
    return Svm(fitted.support_vectors_, fitted.dual_coef_[0], np.array([gamma, fitted.intercept_[0], 3.0]))
