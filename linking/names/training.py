"""Fit the linker's weights: logistic regression with a Gaussian prior, centred on what is already known."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from linking.names.bags import Values
from linking.names.features import feature_matrix
from linking.names.linker import Linker
from linking.names.pairs import IndexList, batches
from linking.names.pool import Pool

# The prior's precision. One answer moves a weight by at most its feature's value divided by this.
_TRUST_IN_SHIPPED = 150.0


def fit(
    features: Values, same: np.ndarray, *, prior: Values, precision: float, importance: Values | float = 1
) -> Values:
    """The most probable weights, by Newton's method. scikit-learn can only centre its penalty on zero."""

    def loss(weights: Values) -> float:
        scores = features @ weights
        misfit = np.sum(importance * (np.logaddexp(0, scores) - same * scores))
        return misfit + precision / 2 * np.sum((weights - prior) ** 2)

    weights = prior
    for _ in range(100):
        predicted = expit(features @ weights)
        gradient = features.T @ (importance * (predicted - same)) + precision * (weights - prior)
        curvature = (features.T * (importance * predicted * (1 - predicted))) @ features
        step = np.linalg.solve(curvature + precision * np.eye(len(prior)), gradient)
        if np.abs(step).max() < 1e-7:
            break
        before = loss(weights)
        while loss(weights - step) > before + 1e-6:
            step /= 2
        weights = weights - step
    return weights.round(4)


def retrain(pool: Pool, left: IndexList, right: IndexList, same: Sequence[bool] | np.ndarray) -> Linker:
    """The shipped linker, moved by a study's answered pairs: a little by a few, and far by hundreds."""
    shipped = Linker.shipped()
    if not len(left):
        return shipped
    features = np.vstack([shipped.design(feature_matrix(pairs)) for pairs in batches(pool, left, right)])
    weights = fit(features, np.asarray(same, dtype=float), prior=shipped.weights, precision=_TRUST_IN_SHIPPED)
    return replace(shipped, weights=weights)
