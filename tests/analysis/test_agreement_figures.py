"""Our figures against scikit-learn's, NLTK's and krippendorff's, on random codings."""

import random
from datetime import date, timedelta
from itertools import combinations

import krippendorff
import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from nltk.metrics.distance import masi_distance
from sklearn.metrics import cohen_kappa_score, f1_score

from analysis.stats import masi
from analysis.stats.agreement_report import CodedArticle, build_report
from analysis.stats.comparison import BlindCoding

DAY = date(2025, 3, 3)
LABELS = {code: f"Type {code}" for code in range(1, 10)}
SEEDS = range(8)


def article(pk, *sides, same=None, day=DAY):
    codings = [BlindCoding(f"coder{index}", day, False, False, ties) for index, ties in enumerate(sides)]
    return CodedArticle(pk, codings, same or {})


def report(*articles):
    return build_report(articles, LABELS, str)[0]["independent"]


def random_articles(seed, coders=2, count=30, types=4):
    """Each coder gives a tie one relationship type at most, and an organisation one type."""
    rng = random.Random(seed)
    articles = []
    for pk in range(count):
        truth = {(rng.choice([None, 1, 2]), rng.randint(1, 5)): rng.randint(1, types) for _ in range(rng.randint(0, 7))}
        sides = []
        for _ in range(rng.randint(2, coders)):
            kinds = {name: rng.choice([None, 7, 7 + name % 3, 7 + name % 3]) for name in range(1, 6)}
            sides.append(
                [
                    (author, code if rng.random() < 0.7 else rng.randint(1, types), name, kinds[name])
                    for (author, name), code in truth.items()
                    if rng.random() < 0.8
                ]
            )
        articles.append(article(pk, *sides))
    return articles


def pairs(articles):
    return [(a.ties, b.ties) for each in articles for a, b in combinations(each.codings, 2)]


def presence(articles, key):
    sets = [[set(filter(None, map(key, side))) for side in pair] for pair in pairs(articles)]
    return zip(*[(item in a, item in b) for a, b in sets for item in a | b], strict=True)


def common_labels(articles, item, label):
    given = [[{item(t): label(t) for t in side if label(t)} for side in pair] for pair in pairs(articles)]
    return zip(*[(a[key], b[key]) for a, b in given for key in a.keys() & b.keys()], strict=True)


def subject_values(articles):
    for each in articles:
        for author in {tie[0] for coding in each.codings for tie in coding.ties}:
            for coding in each.codings:
                yield coding.coder, f"{each.id} {author}", frozenset(t[1:3] for t in coding.ties if t[0] == author)


@pytest.mark.parametrize("seed", SEEDS)
def test_f1_and_kappa_match_scikit_learn(seed):
    articles = random_articles(seed, coders=2 + seed % 2)
    found = report(*articles)
    first, second = common_labels(articles, lambda tie: (tie[0], tie[2]), lambda tie: tie[1])
    expected = {
        "f1": f1_score(*presence(articles, lambda tie: tie[:3])),
        "tie_f1": f1_score(*presence(articles, lambda tie: (tie[0], tie[2]))),
        "declares": cohen_kappa_score(*zip(*[(bool(a), bool(b)) for a, b in pairs(articles)], strict=True)),
        "relationship": cohen_kappa_score(first, second),
        "organisation": cohen_kappa_score(*common_labels(articles, lambda tie: tie[2], lambda tie: tie[3])),
    }
    assert {key: found["after"][key]["value"] for key in expected} == pytest.approx(expected)
    assert found["after"]["relationship"]["n"] == len(first)
    for row in found["tables"]["relationship"]["types"]:
        code = row["id"]
        own = presence(articles, lambda tie, code=code: tie[1] == code and tie[:3])
        assert row["after"]["value"] == pytest.approx(f1_score(*own))
        assert row["kappa"]["value"] == pytest.approx(cohen_kappa_score(np.equal(first, code), np.equal(second, code)))


@pytest.mark.parametrize("seed", SEEDS)
def test_alpha_matches_nltk_and_krippendorff(seed, monkeypatch):
    monkeypatch.setattr(masi, "_SETS_AT_ONCE", 7)
    articles = random_articles(seed, coders=2 + seed % 3, count=12)
    data = list(subject_values(articles))

    def distance(a, b):
        # NLTK divides by zero for two empty sets.
        return masi_distance(a, b) if a or b else 0

    alpha = report(*articles)["after"]["alpha"]
    assert alpha["value"] == pytest.approx(AnnotationTask(data, distance).alpha())

    units, values = (list(dict.fromkeys(row[column] for row in data)) for column in (1, 2))
    counts = np.zeros((len(units), len(values)), int)
    for _, unit, value in data:
        counts[units.index(unit), values.index(value)] += 1
    distances = np.array([[distance(a, b) for b in values] for a in values])
    theirs = krippendorff.alpha(value_counts=counts, level_of_measurement=lambda *_, i1, i2, **__: distances[i1, i2])
    assert (alpha["value"], alpha["n"]) == (pytest.approx(theirs), len(units))


def test_the_interval_matches_a_plain_bootstrap_over_articles():
    articles, rng = random_articles(0, count=60), random.Random(1)
    sets = [[{tie[:3] for tie in side} for side in pair] for pair in pairs(articles)]
    draws = [rng.choices(sets, k=len(sets)) for _ in range(2000)]
    scores = [2 * sum(len(a & b) for a, b in draw) / sum(len(a) + len(b) for a, b in draw) for draw in draws]
    f1 = report(*articles)["after"]["f1"]
    assert [f1["low"], f1["high"]] == pytest.approx(np.percentile(scores, [2.5, 97.5]), abs=0.012)


def test_linking_names_gives_what_respelling_them_would():
    articles = random_articles(3)
    respelt = [
        article(
            each.id,
            each.codings[0].ties,
            [(author, code, 11 if name == 1 else name, kind) for author, code, name, kind in each.codings[1].ties],
            same={1: 1, 11: 1},
        )
        for each in articles
    ]
    found = report(*respelt)
    assert found["after"] == report(*articles)["after"]
    assert found["before"]["f1"]["value"] < found["after"]["f1"]["value"]


def test_several_types_for_one_tie_pair_off_one_to_one():
    found = report(article(1, [(1, 1, 5, None), (1, 2, 5, None), (1, 3, 5, None)], [(1, 1, 5, None), (1, 4, 5, None)]))
    assert found["tables"]["relationship"]["confusion"] == [[1, 1, 1], [3, 0, 1], [4, 2, 1]]
    assert found["after"]["f1"] | {"unit": ""} == {
        "value": 0.4,
        "low": None,
        "high": None,
        "n": 5,
        "unit": "",
        "undefined": "",
    }


@pytest.mark.parametrize(
    ("sides", "reasons"),
    [
        ([], dict.fromkeys(["f1", "tie_f1", "alpha", "declares", "relationship"], "two people")),
        ([[], []], {"f1": "any", "tie_f1": "any", "alpha": "any", "declares": "single", "relationship": "in common"}),
        ([[(1, 1, 1, None)], [(1, 1, 2, None)]], {"declares": "single", "relationship": "in common"}),
        ([[(1, 1, 1, 7)], [(1, 1, 1, 7)]], {"alpha": "single", "declares": "single", "relationship": "single"}),
    ],
)
def test_an_undefined_figure_says_why(sides, reasons):
    figures = report(article(1, *sides), article(2, *sides))["after"]
    assert {key for key, figure in figures.items() if figure["value"] is None} == {*reasons, "organisation"}
    assert all(reason in figures[key]["undefined"] for key, reason in reasons.items())


@pytest.mark.parametrize(("days", "period", "count"), [(5, "day", 5), (28, "week", 4), (200, "month", 7)])
def test_periods_widen_with_the_study(days, period, count):
    found = report(*(article(day, [], [], day=DAY + timedelta(day)) for day in range(days)))
    assert (found["period"], len(found["periods"])) == (period, count)
    assert sum(each["articles"] for each in found["periods"]) == days
