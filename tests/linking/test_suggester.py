"""The shipped model on invented statements and invented organisations."""

import io
import random
import subprocess
import sys

import numpy as np
import pytest
from sklearn.ensemble import HistGradientBoostingClassifier

from linking.text.relations.adapting import adapt
from linking.text.relations.coded import Coded
from linking.text.relations.suggester import SHIPPED, IncompatibleModel, Suggester, shipped
from linking.text.relations.training import fit_forest, train

AUTHORS = ["Ashby, K.L.", "Birch, T.", "Cole, M.R.", "Dunn, P."]
GRANT, SPEAKS, CONSULTS = "Received research grant directly", "Speakers' bureau", "Consultant"


def relations(statement, authors=AUTHORS, model=None):
    return {each[:3] for each in (model or shipped()).suggest(statement, authors)}


def test_the_example_of_the_thesis():
    statement = (
        "Dr. Ashby reports having received research grant support and lecture fees from Bristol-Myers Squibb and "
        "Merck; Dr. Birch grant support from Novartis; Dr. Cole grant support and lecture fees from Novartis, as well "
        "as lecture fees from BMS and Pfizer; and Dr. Dunn consulting fees from Novartis and lecture fees from Pfizer "
        "and Novartis."
    )
    assert relations(statement) == {
        *((0, how, name) for how in (GRANT, SPEAKS) for name in ("Bristol-Myers Squibb", "Merck")),
        (1, GRANT, "Novartis"),
        (2, GRANT, "Novartis"),
        *((2, SPEAKS, name) for name in ("Novartis", "BMS", "Pfizer")),
        (3, CONSULTS, "Novartis"),
        *((3, SPEAKS, name) for name in ("Novartis", "Pfizer")),
    }


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        (
            "KLA and TB are consultants for Zorvex Pharma, Quillon Inc, and Tessaly & Marr.",
            {(who, CONSULTS, name) for who in (0, 1) for name in ("Zorvex Pharma", "Quillon Inc", "Tessaly & Marr")},
        ),
        (
            "Dr Cole is a consultant for Zorvex. She owns stock in Quillon.",
            {(2, CONSULTS, "Zorvex"), (2, "Equity", "Quillon")},
        ),
        ("All authors are employees of Zorvex.", {(who, "Employee of", "Zorvex") for who in range(4)}),
        (
            "Dr Cole is a consultant for Quillon. The other authors are employees of Zorvex.",
            {(2, CONSULTS, "Quillon"), *((who, "Employee of", "Zorvex") for who in (0, 1, 3))},
        ),
        (
            "Drs Ashby and Dunn are employees of Zorvex Pharma and Quillon Inc, respectively.",
            {(0, "Employee of", "Zorvex Pharma"), (3, "Employee of", "Quillon Inc")},
        ),
        (
            "Dr Birch has received no consulting fees from Pfizer, but owns stock in Zorvex.",
            {(1, "Equity", "Zorvex")},
        ),
        ("Dr Birch is not an employee of Pfizer.", set()),
        (
            "Dr Birch has received lecture fees (but no consulting fees) from Zorvex.",
            {(1, SPEAKS, "Zorvex")},
        ),
        (
            "Funding: This study was funded by the Harrowgate Foundation for Liver Research.",
            {(None, "Funded the study", "Harrowgate Foundation for Liver Research")},
        ),
        ("The authors declare no competing interests.", set()),
        ("", set()),
        (" \n ", set()),
    ],
)
def test_a_statement(statement, expected):
    assert relations(statement) == expected


def test_respectively_never_gives_a_name_to_the_wrong_author():
    found = relations("Drs Ashby and Dunn are employees of Zorvex and Quillon, respectively.")
    assert found <= {(0, "Employee of", "Zorvex"), (3, "Employee of", "Quillon")}


def test_nothing_is_proposed_for_initials_that_two_authors_share():
    authors = ["Stone, J.", "Smith, J.", "Birch, T."]
    assert relations("TB is a consultant for Quillon. JS is an employee of Zorvex.", authors) == {
        (2, CONSULTS, "Quillon")
    }


def test_any_text_gives_spans_that_spell_their_organisations():
    chance = random.Random(2)
    words = [*",;.():\n李\ud800", "Dr Ashby", "TB", "and", "from", "Pfizer", "İnc", "grants", "not", "No. 12"]
    words += ["respectively", "all other authors", "is a consultant for"]
    seen = 0
    for _ in range(200):
        statement = " ".join(chance.choices(words, k=chance.randrange(40)))
        for each in shipped().suggest(statement, AUTHORS[: chance.randrange(4)]):
            seen += 1
            assert each.organisation == (" ".join(statement[slice(*each.span)].split()) if each.span else "")
            assert 0 < each.probability <= 1
    assert seen


def mentoring(count):
    names = [
        f"{a}{b} Labs" for a in ("Zor", "Quil", "Tes", "Mar", "Vel", "Ond") for b in ("vex", "lon", "aly", "ix", "um")
    ]
    return [
        Coded(
            f"Dr Birch is a mentor for {name}. Dr Ashby has received lecture fees from Merck.",
            AUTHORS,
            [(1, "Mentor", name), (0, SPEAKS, "Merck")],
        )
        for name in names[:count]
    ]


def test_adapting_learns_a_new_type_and_keeps_the_old():
    model = Suggester.from_bytes(adapt(shipped(), mentoring(30)).to_bytes())
    statement = "Dr Cole is a mentor for Halcyon Labs. Dr Dunn has received lecture fees from Pfizer."
    assert relations(statement, model=model) == {(2, "Mentor", "Halcyon Labs"), (3, SPEAKS, "Pfizer")}


def test_training_does_not_depend_on_the_order_of_articles():
    assert train(mentoring(30)).to_bytes() == train(mentoring(30)[::-1]).to_bytes()


def test_the_shipped_model_is_small_and_needs_only_numpy():
    assert SHIPPED.stat().st_size < 5_000_000
    code = "import sys, linking.text.relations.suggester; print({'scipy', 'sklearn', 'django'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], cwd=SHIPPED.parents[4], text=True).strip() == "set()"


def test_weights_for_other_features_are_refused():
    file = io.BytesIO()
    np.savez(file, version=0)
    with pytest.raises(IncompatibleModel):
        Suggester.from_bytes(file.getvalue())


def test_stored_trees_predict_as_scikit_learn_does(monkeypatch):
    chance, fitted = np.random.default_rng(0), []
    evidence = chance.random((3000, 5), np.float32)
    truth = evidence[:, 0] * evidence[:, 1] + chance.normal(0, 0.1, 3000) > 0.3
    fit = HistGradientBoostingClassifier.fit
    monkeypatch.setattr(HistGradientBoostingClassifier, "fit", lambda *a, **k: fitted.append(fit(*a, **k)))
    forest = fit_forest(evidence, truth, np.ones(3000))
    assert forest.predict(evidence) == pytest.approx(fitted[0].predict_proba(evidence)[:, 1], abs=1e-5)
