"""The probability of each candidate of a name, and so of none: small networks whose scores compete in one softmax."""

import json
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

from linking.registry.features import FEATURES

MODEL_FILE = Path(__file__).parent / "data" / "scorer.json"
_HIDDEN = 16
_NETWORKS = 4
_PENALTY = 2.0
_STEPS = 150

Floats = NDArray[np.floating]
Indices = NDArray[np.intp]


def _shares(scores: Floats, name_of: Indices) -> Floats:
    """A softmax over each name's candidates and "none of them", whose score is 0."""
    odds = np.exp(np.clip(scores, -40, 40, dtype=float))
    return odds / (1 + np.bincount(name_of, odds)[name_of])


@dataclass(frozen=True, eq=False)
class Scorer:
    """The last row of `hidden`, and the last entry of `direct`, are biases."""

    hidden: Floats
    output: Floats
    direct: Floats

    @staticmethod
    @cache
    def shipped() -> "Scorer":
        data = json.loads(MODEL_FILE.read_text(encoding="utf-8"))
        if tuple(data.pop("features")) != FEATURES:
            raise ValueError("The registry scorer was trained on other features. Run scripts/train_registry.py.")
        return Scorer(**{key: np.array(values) for key, values in data.items()})

    def to_json(self) -> str:
        weights = {key: values.astype(float).round(4).tolist() for key, values in vars(self).items()}
        return json.dumps({"features": FEATURES, **weights}) + "\n"

    def probabilities(self, rows: Floats, name_of: Indices) -> Floats:
        """`name_of` numbers the name that each row is a candidate for."""
        inputs = np.column_stack([rows, np.ones(len(rows))])
        return _shares(np.maximum(inputs @ self.hidden, 0) @ self.output + inputs @ self.direct, name_of)

    @classmethod
    def fit(cls, rows: Floats, name_of: Indices, right: NDArray[np.bool_]) -> "Scorer":
        """A name with no right row teaches it to decline. Averaging the networks' scores gives one wider network."""
        inputs = np.column_stack([rows, np.ones(len(rows))]).astype(np.float32)
        fitted = [_fit_one(inputs, name_of, right, seed) for seed in range(_NETWORKS)]
        return cls(
            np.hstack([each.hidden for each in fitted]),
            np.concatenate([each.output for each in fitted]) / _NETWORKS,
            np.mean([each.direct for each in fitted], axis=0),
        )


def _fit_one(inputs: Floats, name_of: Indices, right: NDArray[np.bool_], seed: int) -> Scorer:
    width = inputs.shape[1]

    def unpack(weights: Floats) -> Scorer:
        hidden, output, direct = np.split(weights.astype(np.float32), [width * _HIDDEN, (width + 1) * _HIDDEN])
        return Scorer(hidden.reshape(width, _HIDDEN), output, direct)

    def loss(weights: Floats) -> tuple[float, Floats]:
        model = unpack(weights)
        active = np.maximum(inputs @ model.hidden, 0)
        scores = np.clip(active @ model.output + inputs @ model.direct, -40, 40).astype(float)
        value = np.log1p(np.bincount(name_of, np.exp(scores))).sum() - scores[right].sum()
        error = (_shares(scores, name_of) - right).astype(np.float32)
        hidden = inputs.T @ ((active > 0) * error[:, None]) * model.output
        gradient = np.concatenate([hidden.ravel(), error @ active, error @ inputs])
        return value + _PENALTY * weights @ weights / 2, gradient + _PENALTY * weights

    start = np.random.default_rng(seed).normal(0, 0.2, (width + 1) * _HIDDEN + width)
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", options={"maxiter": _STEPS}).x)
