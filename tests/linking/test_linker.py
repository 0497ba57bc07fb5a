import json
from itertools import product

import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression

from linking.names.features import feature_matrix
from linking.names.grouping import DEFAULT_THRESHOLDS
from linking.names.linker import COLUMNS, IncompatibleModel, Linker
from linking.names.pairs import Pairs
from linking.names.pool import Pool
from linking.names.training import fit, retrain

SAME = [
    ("Zorvex", "ZORVEX"),
    ("Zorvex", "Zorvxe"),
    ("Zorvex", "Zorve"),
    ("Zorvex Inc", "Zorvex Incorporated"),
    ("Zorvex", "Zorvex Pharmaceuticals"),
    ("Zorvex Ltd", "Zorvex GmbH, Karlsruhe, Germany"),
    ("Zorvex Canada", "Zorvex Japan"),
    ("Northern Institute of Sleep Research", "NISR"),
    ("Harwick Hospital", "Harwick Hospital, Division of Cardiology"),
    ("Tolliver Trust", "Senior Fellowship from the Tolliver Trust"),
    ("University of Harwick", "Harwick University"),
    ("Kenyan Ministry of Sleep", "Ministry of Sleep of Kenya"),
    ("Институт сна", "ИНСТИТУТ СНА"),
]
DIFFERENT = [
    ("Zorvex", "Quillon"),
    ("Zorvex", "Torvex"),
    ("Zorvex Pharmaceuticals", "Quillon Pharmaceuticals"),
    ("Kenyan Ministry of Health", "Dutch Ministry of Health"),
    ("Kenyan Ministry of Health", "Ministry of Health"),
    ("Austrian Sleep Society", "Australian Sleep Society"),
    ("University of Harwick", "Harwick State University"),
    ("Harwick University", "Harwick Hospital"),
    ("Harwick 5 University", "Harwick 6 University"),
    ("Children's Hospital Boston", "Children's Hospital Toronto"),
    ("QZA", "QZH"),
    ("A", "B"),
    ("山西大学", "陕西大学"),
]
AWKWARD = [
    "",
    " ",
    "A",
    "&",
    "Inc",
    "the",
    "123456",
    "山西大学",
    "معهد النوم",
    "🙂",
    "x" * 1000,
    "AB Cd " * 166,
    "Zorvex",
]


def probability(a, b, linker=None):
    return (linker or Linker.shipped()).probabilities(Pool([a, b]), [0], [1])[0]


@pytest.mark.parametrize(("a", "b"), SAME)
def test_one_organisation(a, b):
    assert probability(a, b) >= DEFAULT_THRESHOLDS[""]


@pytest.mark.parametrize(("a", "b"), DIFFERENT)
def test_two_organisations(a, b):
    assert probability(a, b) < DEFAULT_THRESHOLDS[""]


def test_awkward_names_give_finite_symmetric_scores():
    pool = Pool(AWKWARD)
    left, right = zip(*product(range(len(pool)), repeat=2), strict=True)
    assert np.isfinite(feature_matrix(Pairs(pool, left, right))).all()
    square = Linker.shipped().probabilities(pool, left, right).reshape(len(pool), -1)
    assert (square == square.T).all()
    assert (square[-1, :-1] < 0.1).all()
    assert len(Linker.shipped().reasons(pool, left, right)) == len(left)


def test_reasons():
    pool = Pool(["Zorvex", "Zorvx", "NISR", "Northern Institute of Sleep Research", "Dutch Fund", "Kenyan Fund"])
    slip, acronym, countries = Linker.shipped().reasons(pool, [0, 2, 4], [1, 3, 5])
    assert (slip, acronym) == (["one letter apart"], ["acronym"])
    assert "different countries" in countries


def test_a_model_survives_json_and_refuses_other_features():
    assert len(set(COLUMNS)) == len(COLUMNS)
    data = json.loads(json.dumps(Linker.shipped().to_data(), sort_keys=True))
    assert probability("Zorvex", "Zorvex Japan", Linker.from_data(data)) == probability("Zorvex", "Zorvex Japan")
    del data["weights"]["acronym"]
    with pytest.raises(IncompatibleModel):
        Linker.from_data(data)


def test_fit_with_a_zero_prior_is_scikit_learns_logistic_regression():
    rng = np.random.default_rng(0)
    features = rng.normal(size=(200, 4))
    same = features @ [2, -1, 0, 1] + rng.logistic(size=200) > 0
    expected = LogisticRegression(C=0.5, fit_intercept=False, tol=1e-8).fit(features, same).coef_[0]
    assert fit(features, same, prior=np.zeros(4), precision=2) == pytest.approx(expected, abs=1e-3)


def retrained_on_branches(count, *, same):
    brands = ["".join(parts).title() for parts in product(["zu", "qo", "xi", "vy", "ky", "wu", "jo"], repeat=3)][:count]
    pool = Pool([*brands, *(f"{brand} Canada" for brand in brands)])
    return retrain(pool, range(count), range(count, 2 * count), [same] * count)


@pytest.mark.parametrize("same", [True, False])
@pytest.mark.parametrize("count", [0, 5])
def test_a_handful_of_one_sided_answers_changes_little(count, same):
    linker = retrained_on_branches(count, same=same)
    assert max(abs(probability(*pair, linker) - probability(*pair)) for pair in SAME + DIFFERENT) < 0.2
    assert probability("Zorvex", "Zorvex Canada", linker) > 0.5 > probability("Zorvex", "Quillon", linker)


def test_hundreds_of_answers_move_the_model():
    linker = retrained_on_branches(300, same=False)
    assert probability("Zorvex", "Zorvex Canada", linker) < 0.25
    assert probability("Zorvex", "Zorvex Inc", linker) > 0.9
