"""The linker: from a pair's features to the probability that it names one organisation."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from linking.names import features, rules
from linking.names.bags import Values
from linking.names.network import Network, on_grain
from linking.names.pairs import IndexList, Pairs, batches
from linking.names.pool import Pool

MODEL_FILE = Path(__file__).parent / "data" / "linker.json"
COLUMNS = ("intercept", "network", *features.COLUMNS)
NETWORK_SCALE = 4  # Brings the network's log odds to the scale of the features.


class IncompatibleModel(ValueError):
    """The stored model was trained on other features."""


@dataclass(frozen=True, eq=False)
class Linker:
    """A logistic regression on a network's verdict and on the features themselves.

    As shipped, `weights` pass the verdict on; a study's answers move them. `slot_shift` is added to them for two
    coders' names for one tie.
    """

    network: Network
    weights: Values
    slot_shift: Values

    @staticmethod
    @cache
    def shipped() -> "Linker":
        return Linker.from_data(json.loads(MODEL_FILE.read_text(encoding="utf-8")))

    @classmethod
    def from_data(cls, data: Mapping[str, Any]) -> "Linker":
        parts = [data.get("weights", {}), data.get("slot_shift", {})]
        if any(set(part) != set(COLUMNS) for part in parts):
            raise IncompatibleModel("This model was trained on other features. Retrain it.")
        weights, slot_shift = (np.array([part[column] for column in COLUMNS], dtype=float) for part in parts)
        return cls(Network.from_data(data["network"], features.COLUMNS), weights, slot_shift)

    def to_data(self) -> dict[str, Any]:
        return {
            "network": self.network.to_data(features.COLUMNS),
            "weights": dict(zip(COLUMNS, self.weights.tolist(), strict=True)),
            "slot_shift": dict(zip(COLUMNS, self.slot_shift.tolist(), strict=True)),
        }

    def design(self, matrix: np.ndarray) -> Values:
        """What `weights` apply to, from a matrix of features."""
        exact = on_grain(matrix)
        return np.column_stack([np.ones(len(exact)), self.network.scores(exact) / NETWORK_SCALE, exact])

    def _score(self, pairs: Pairs, weights: Values) -> Values:
        exact = on_grain(features.feature_matrix(pairs))
        odds = weights[0] + weights[1] * self.network.scores(exact) / NETWORK_SCALE + exact @ on_grain(weights[2:])
        return rules.apply_rules(pairs, expit(odds))

    def probabilities(self, pool: Pool, left: IndexList, right: IndexList, *, in_slot: bool = False) -> Values:
        weights = self.weights + self.slot_shift if in_slot else self.weights
        scores = [self._score(pairs, weights) for pairs in batches(pool, left, right)]
        return np.concatenate([np.empty(0), *scores]).round(6)

    def reasons(self, pool: Pool, left: IndexList, right: IndexList) -> list[list[str]]:
        """Short phrases for and against each pair."""
        return [phrases for pairs in batches(pool, left, right) for phrases in rules.reasons(pairs)]
