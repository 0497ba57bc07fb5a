"""The linker: logistic regression from a pair's features to the probability that it names one organisation."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit

from linking.names import rules
from linking.names.bags import Values
from linking.names.features import FEATURES, feature_matrix
from linking.names.pairs import IndexList, batches
from linking.names.pool import Pool

MODEL_FILE = Path(__file__).parent / "data" / "linker.json"
COLUMNS = ("intercept", *(feature.__name__ for feature in FEATURES))


class IncompatibleModel(ValueError):
    """The stored model was trained on other features."""


@dataclass(frozen=True, eq=False)
class Linker:
    """`weights` judge any two look-alike names. `slot_shift` is added to them for two coders' names for one tie."""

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
        return cls(*(np.array([part[column] for column in COLUMNS], dtype=float) for part in parts))

    def to_data(self) -> dict[str, Any]:
        return {
            "weights": dict(zip(COLUMNS, self.weights.tolist(), strict=True)),
            "slot_shift": dict(zip(COLUMNS, self.slot_shift.tolist(), strict=True)),
        }

    def probabilities(self, pool: Pool, left: IndexList, right: IndexList, *, in_slot: bool = False) -> Values:
        weights = self.weights + self.slot_shift if in_slot else self.weights
        parts = [np.empty(0)]
        for pairs in batches(pool, left, right):
            # Not a matrix product, whose last digits depend on the row's position and the number of threads.
            scores = expit((feature_matrix(pairs) * weights).sum(axis=1))
            parts.append(rules.apply_rules(pairs, scores))
        return np.concatenate(parts).round(6)

    def reasons(self, pool: Pool, left: IndexList, right: IndexList) -> list[list[str]]:
        """Short phrases for and against each pair."""
        return [phrases for pairs in batches(pool, left, right) for phrases in rules.reasons(pairs)]
