"""The thesis's section 4.1: four classifiers on its features, each tuned by grid search. The result is plain data."""

from collections.abc import Callable, Mapping
from itertools import combinations, product
from statistics import fmean, pstdev
from typing import Any

import numpy as np
from sklearn import config_context
from sklearn.base import BaseEstimator, clone
from sklearn.calibration import CalibratedClassifierCV
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import BernoulliNB, GaussianNB, MultinomialNB
from sklearn.preprocessing import MinMaxScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

from linking.names import thesis
from linking.names.bags import Values
from linking.names.pool import Pool
from linking.names.validation import THRESHOLD, Fold, Labelled, Mask, Trainer, out_of_fold, scores, split

# The thesis's sample: 1,000 pairs of one organisation among 6,500.
MOST_PAIRS = 6500
MOST_OF_A_KIND = 1000
THRESHOLDS = [step / 20 for step in range(10, 20)]
CURVE_THRESHOLDS = [0.001, 0.002, 0.005, 0.01, *(step / 50 for step in range(1, 50))]
LINKER = "This product’s linker"
TUNED_LINKER = "The linker with a tuned threshold"

Grid = Mapping[str, BaseEstimator]
GRIDS: dict[str, Grid] = {
    "Naive Bayes": {"Gaussian": GaussianNB(), "multinomial": MultinomialNB(), "Bernoulli": BernoulliNB(binarize=0.5)},
    "Logistic regression": {
        f"{penalty}, λ = {strength:g}": LogisticRegression(
            C=1 / strength, l1_ratio=ratio, solver="liblinear", tol=1e-3, max_iter=1000, random_state=0
        )
        for (penalty, ratio), strength in product([("L2", 0), ("L1", 1)], [10, 1.25, 0.1])
    },
    "Decision tree (CART)": {
        f"{criterion}, depth {depth or 'unlimited'}, leaves from {leaf}": DecisionTreeClassifier(
            criterion=criterion, max_depth=depth, min_samples_leaf=leaf, random_state=0
        )
        for criterion, depth, leaf in product(["gini", "entropy"], [4, 8, None], [1, 10])
    },
    "Support vector classifier": {
        f"{label} kernel, C = {cost}": SVC(kernel=kernel, C=cost)
        for (kernel, label), cost in product(
            [("linear", "linear"), ("poly", "cubic"), ("rbf", "radial"), ("sigmoid", "sigmoid")], [1, 10]
        )
    },
}


def with_random_negatives(pairs: Labelled, partners: np.ndarray, rng: np.random.Generator) -> Labelled:
    """The thesis's mix: pairs of one organisation, and 5.5 times as many of a labelled name and a random partner."""
    same = pairs.only(pairs.same).sample(MOST_OF_A_KIND, rng)
    wanted = len(same) * (MOST_PAIRS - MOST_OF_A_KIND) // MOST_OF_A_KIND
    left, right = rng.choice(np.union1d(same.left, same.right), 3 * wanted), rng.choice(partners, 3 * wanted)
    differ = pairs.organisations[left] != pairs.organisations[right]
    drawn = dict.fromkeys((min(a, b), max(a, b)) for a, b in zip(left[differ], right[differ], strict=True))
    known_same = {(a, b) for a, b, said in pairs.rows() if said}
    different = [(a, b, False) for a, b in drawn if (a, b) not in known_same][:wanted]
    return Labelled.of(same.rows() + different, pairs.organisations)


def compare(
    pool: Pool, pairs: Labelled, train: Trainer, *, seed: int = 0, progress: Callable[[float], None] = lambda _: None
) -> dict[str, Any]:
    """Cross-validate each classifier, and the linker that `train` gives, on the same folds."""
    folds = split(pairs)
    trial = _Trial(thesis.feature_matrix(pool, pairs.left, pairs.right), pairs, folds, seed)
    total, done = sum(map(len, GRIDS.values())) + len(folds), 0

    def tick() -> None:
        nonlocal done
        done += 1
        progress(done / total)

    with config_context(assume_finite=True, skip_parameter_validation=True):
        models = [_report(name, pairs, folds, *trial.search(grid, tick)) for name, grid in GRIDS.items()]
    probabilities = out_of_fold(pool, pairs, folds, train, tick)
    models.append(_report(LINKER, pairs, folds, probabilities, [("its own", THRESHOLD)] * len(folds)))
    # The linker expects look-alike pairs. On another mix only a tuned threshold matches what the classifiers get.
    tuned = [("its own", _best_threshold(pairs.same[~fold.test], probabilities[~fold.test])) for fold in folds]
    models.append(_report(TUNED_LINKER, pairs, folds, probabilities, tuned))
    return {"pairs": len(pairs), "same": int(pairs.same.sum()), "models": models}


def _best_threshold(same: Mask, probabilities: Values) -> float:
    return max(reversed(CURVE_THRESHOLDS), key=lambda least: scores(same, probabilities >= least)["f1"] or 0)


def balanced(same: Mask, allowed: Mask, rng: np.random.Generator) -> np.ndarray:
    """Equally many of the allowed rows of each kind."""
    kinds = [np.flatnonzero(allowed & same), np.flatnonzero(allowed & ~same)]
    size = min(*map(len, kinds), MOST_OF_A_KIND)
    return np.concatenate([rng.choice(rows, size, replace=False) for rows in kinds])


class _Trial:
    def __init__(self, features: Values, pairs: Labelled, folds: list[Fold], seed: int) -> None:
        self.features, self.pairs, self.folds, self.seed = features, pairs, folds, seed

    def search(self, grid: Grid, tick: Callable[[], None]) -> tuple[Values, list[tuple[str, float]]]:
        """Each pair's probability, and each fold's setting and threshold, which are chosen on the other folds alone."""
        count, merit = len(self.folds), []
        for estimator in grid.values():
            # Row k holds the other folds' probabilities, from models that never saw fold k. One fit serves two rows.
            inner = np.zeros((count, len(self.pairs)))
            for i, j in combinations(range(count), 2):
                inner[[i, j]] += self._predict(estimator, self.folds[i], self.folds[j])
            merit.append([self._f1_by_threshold(row, ~fold.test) for row, fold in zip(inner, self.folds, strict=True)])
            tick()
        probabilities, choices = np.zeros(len(self.pairs)), []
        for fold, table in zip(self.folds, np.swapaxes(merit, 0, 1), strict=True):
            row, column = divmod(int(table.argmax()), len(THRESHOLDS))
            setting = list(grid)[row]
            probabilities += self._predict(grid[setting], fold)
            choices.append((setting, THRESHOLDS[column]))
        return probabilities, choices

    def _f1_by_threshold(self, probabilities: Values, rows: Mask) -> list[float]:
        return [scores(self.pairs.same[rows], probabilities[rows] >= least)["f1"] or 0 for least in THRESHOLDS]

    def _predict(self, estimator: BaseEstimator, *held_out: Fold) -> Values:
        """Probabilities for the pairs of these folds, and 0 elsewhere. Only training pairs are undersampled."""
        allowed = self.pairs.clear_of({each for fold in held_out for each in fold.held_out})
        rows = balanced(self.pairs.same, allowed, np.random.default_rng(self.seed))
        probabilities = np.zeros(len(self.pairs))
        tested = np.any([fold.test for fold in held_out], axis=0)
        # With nothing of one kind to learn from, or nothing to tell the kinds apart by, no pair is linked.
        if not len(rows) or not tested.any() or not np.ptp(self.features[rows], axis=0).any():
            return probabilities
        model = clone(estimator)
        if isinstance(model, SVC):
            # Platt's sigmoid on the training pairs themselves: one fit and not six, and the threshold is tuned anyway.
            model = CalibratedClassifierCV(model, cv=[(np.arange(len(rows)),) * 2], ensemble=True)
        scaler = MinMaxScaler(clip=True)
        model.fit(scaler.fit_transform(self.features[rows]), self.pairs.same[rows])
        probabilities[tested] = model.predict_proba(scaler.transform(self.features[tested]))[:, 1]
        return probabilities


def _report(
    name: str, pairs: Labelled, folds: list[Fold], probabilities: Values, choices: list[tuple[str, float]]
) -> dict[str, Any]:
    predicted = np.zeros(len(pairs), dtype=bool)
    rows: list[dict[str, Any]] = []
    for fold, (setting, threshold) in zip(folds, choices, strict=True):
        predicted[fold.test] = probabilities[fold.test] >= threshold
        same = pairs.same[fold.test]
        about = {"pairs": len(same), "same": int(same.sum()), "setting": setting, "threshold": threshold}
        rows.append(about | scores(same, predicted[fold.test]))
    pooled = scores(pairs.same, predicted)
    defined = {figure: [row[figure] for row in rows if row[figure] is not None] for figure in pooled}
    curve = [scores(pairs.same, probabilities >= least) for least in CURVE_THRESHOLDS]
    return {
        "name": name,
        "folds": rows,
        "mean": {figure: fmean(values) if values else None for figure, values in defined.items()},
        "deviation": {figure: pstdev(values) if values else None for figure, values in defined.items()},
        "pooled": pooled,
        "curve": [[point["recall"], point["precision"]] for point in curve if point["recall"]],
    }
