import json

import numpy as np
import pytest
from sklearn import metrics

from linking.names import comparison, validation
from linking.names.linker import Linker
from linking.names.pool import Pool
from linking.names.validation import UNKNOWN, Labelled


def random_pairs(seed, count=300):
    rng = np.random.default_rng(seed)
    organisations = np.arange(120) // 4
    left = rng.integers(120, size=count)
    right = np.where(rng.random(count) < 0.3, left ^ 1, rng.integers(120, size=count))
    rows = {(a, b, organisations[a] == organisations[b]) for a, b in zip(left, right, strict=True) if a < b}
    return Labelled.of(rows, organisations)


@pytest.mark.parametrize("seed", range(5))
def test_each_pair_is_tested_once_and_its_organisation_never_trains_that_fold(seed):
    pairs = random_pairs(seed)
    folds = validation.split(pairs)
    assert (sum(fold.test for fold in folds) == 1).all()
    for fold in folds:
        trained = pairs.only(pairs.clear_of(fold.held_out))
        seen = set(pairs.organisations[np.r_[trained.left, trained.right]])
        assert seen and seen.isdisjoint(pairs.owners()[fold.test])
        assert 0 < pairs.same[fold.test].mean() < 1


def test_a_pair_is_held_out_with_its_known_organisation():
    pairs = Labelled.of([(0, 1, False), (0, 2, False)], np.array([UNKNOWN, 7, 8]))
    assert pairs.owners().tolist() == [7, 8]


@pytest.mark.parametrize("seed", range(3))
def test_scores_equal_scikit_learns(seed):
    rng = np.random.default_rng(seed)
    same, probabilities = rng.random(50) < 0.4, rng.random(50)
    names = ["accuracy", "precision", "recall", "f1"]
    expected = {name: getattr(metrics, f"{name}_score")(same, probabilities >= 0.5) for name in names}
    expected["log_loss"] = metrics.log_loss(same, probabilities)
    assert validation.linker_scores(same, probabilities) == pytest.approx(expected, abs=1e-6)


def test_precision_without_a_link_is_undefined():
    assert validation.scores(np.array([True]), np.array([False]))["precision"] is None


@pytest.mark.parametrize(
    ("f1", "log_loss", "worse"), [(0.7, 0.1, True), (0.8, 0.4, True), (0.8, 0.3, False), (0.9, 1, False)]
)
def test_worse_goes_by_f1_and_then_log_loss(f1, log_loss, worse):
    assert validation.is_worse({"f1": f1, "log_loss": log_loss}, {"f1": 0.8, "log_loss": 0.3}) == worse


def test_many_pairs_of_one_organisation_are_not_enough():
    rows = [(0, name, True) for name in range(1, 13)] + [(name, name + 1, False) for name in range(20, 38, 2)]
    pairs = Labelled.of(rows, np.array([0] * 20 + list(range(1, 21))))
    assert validation.shortfall(pairs, 10) == [
        "4 more “same” pairs, from at least 4 more organisations",
        "1 more “different” pair",
    ]


def test_undersampling_is_balanced_and_takes_only_allowed_rows():
    same, allowed = np.arange(100) < 20, np.arange(100) >= 10
    rows = comparison.balanced(same, allowed, np.random.default_rng(0))
    assert len(set(rows)) == 20 and same[rows].sum() == 10 and allowed[rows].all()


def test_labels_that_are_noise_earn_no_score():
    """A tree can learn any pairs by heart, so a leak between training and test would show here."""
    rng = np.random.default_rng(0)
    pool = Pool([" ".join(rng.choice(list("bcdfghjklm"), rng.integers(2, 30))) for _ in range(400)])
    pairs = Labelled.of([(a, a + 1, rng.random() < 0.5) for a in range(0, 400, 2)], np.arange(400) // 2)
    report = comparison.compare(pool, pairs, lambda held_out: Linker.shipped())
    assert all(model["pooled"]["accuracy"] < 0.62 for model in report["models"])
    assert json.loads(json.dumps(report, allow_nan=False)) == report
