import math
from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from analysis.stats import influence, shuffle
from analysis.stats.influence import NULL_MODELS, Graph, compare

CORPORATIONS, OTHERS = range(6), range(6, 12)
both_models = pytest.mark.parametrize("null_model", NULL_MODELS)


def simulate(seed, preference=0):
    """A few authors have most of the ties, so organisations share them."""
    random = np.random.default_rng(seed)
    h = random.negative_binomial(2, 0.1, 200)
    appeal = random.gamma(0.5, size=200) + 0.01
    engaged = []
    for organisation in range(12):
        weights = appeal * (h + 1.0) ** (preference if organisation in CORPORATIONS else 0)
        engaged.append(list(map(str, random.choice(200, random.integers(16, 30), False, weights / weights.sum()))))
    return {str(author): int(value) for author, value in enumerate(h)}, engaged


def run(study, null_model, graphs=39, minimum=16, seed=1):
    return compare(Graph(*study), null_model, graphs=graphs, minimum=minimum, seed=[seed])


def test_efficiency_and_the_semi_model_match_a_count_by_hand():
    h = {"a": 10, "b": 7, "c": 4, "d": 1, "e": 0, "without ties": 30}
    study = (h, [["a", "c"], ["d"]])
    assert Graph(*study).swaps == math.ceil(3 * math.log(1e6))
    first, second = run(study, "semi", graphs=4000, minimum=2).scores
    assert first[:3] == (2, 14, 40) and second[:3] == (1, 1, 30) and second.adjusted_p_value is None
    sums = np.array([sum(pair) for pair in combinations(h.values(), 2)])
    assert first.p_value == pytest.approx(np.mean(sums >= 14), abs=0.03)
    assert (first.null_mean, first.null_deviation) == pytest.approx((sums.mean(), sums.std()), rel=0.05)


@both_models
def test_a_tie_with_the_observed_value_counts_against_it(null_model):
    comparison = run(({"a": 0, "b": 0, "c": 0}, [["a", "b"], ["c"]]), null_model, minimum=1)
    assert [score.p_value for score in comparison.scores] == [1, 1]
    assert comparison.combine([0, 1]) == (2, 0, 1, 1)


@both_models
def test_adjustment_and_fishers_method_follow_their_definitions(null_model):
    comparison = run(simulate(3, preference=2), null_model, graphs=199, minimum=20)
    tested = {index: score for index, score in enumerate(comparison.scores) if score.engagements >= 20}
    p_values = sorted(score.p_value for score in tested.values())
    assert p_values[0] == 1 / 200 and 2 < len(tested) < 12
    for score in tested.values():
        scaled = [p * len(p_values) / rank for rank, p in enumerate(p_values, 1) if p >= score.p_value]
        assert score.adjusted_p_value == pytest.approx(min(scaled))
    combined = comparison.combine(tested)
    assert (combined.statistic, combined.chi_square_p_value) == pytest.approx(tuple(stats.combine_pvalues(p_values)))


@both_models
def test_about_one_test_in_twenty_rejects_when_h_is_independent_of_ties(null_model):
    comparisons = [run(simulate(seed), null_model, seed=seed) for seed in range(300)]
    assert 0.035 < np.mean([score.p_value <= 0.05 for each in comparisons for score in each.scores]) < 0.065
    combined = [each.combine(group) for each in comparisons for group in (CORPORATIONS, OTHERS)]
    # The degree model's is the larger of two p-values, and so errs on the safe side.
    least = 0.015 if null_model == "degree" else 0.03
    assert least < np.mean([each.p_value <= 0.05 for each in combined]) < 0.075


@both_models
def test_a_type_whose_organisations_share_their_authors_is_not_rejected_too_often(null_model):
    # Four firms pay one team, and others pay other teams.
    engaged = [list(map(str, range(start, start + 16))) for start in range(0, 80, 16) for _ in range(4)]
    draws = np.random.default_rng(1).negative_binomial(2, 0.1, (300, 80))
    studies = [({str(author): value for author, value in enumerate(h)}, engaged) for h in draws]
    combined = [run(study, null_model, seed=seed).combine(range(4)) for seed, study in enumerate(studies)]
    assert 0.02 < np.mean([each.p_value <= 0.05 for each in combined]) < 0.08
    assert np.mean([each.chi_square_p_value <= 0.05 for each in combined]) > 0.1


@both_models
def test_a_planted_preference_is_found_for_corporations_alone(null_model):
    comparisons = [run(simulate(seed, preference=1.5), null_model, graphs=99) for seed in range(20)]
    assert sum(each.combine(CORPORATIONS).p_value <= 0.05 for each in comparisons) >= 19
    assert sum(each.combine(OTHERS).p_value <= 0.05 for each in comparisons) <= 3


@both_models
def test_only_the_seed_changes_the_figures(monkeypatch, null_model):
    h, engaged = simulate(1)
    expected = run((h, engaged), null_model)
    monkeypatch.setattr(influence, "SWAPS_AT_ONCE", 10_000)
    for threads in (1, 5):
        monkeypatch.setattr(shuffle, "thread_count", lambda threads=threads: threads)
        backwards = run((dict(reversed(h.items())), [each[::-1] for each in engaged[::-1]]), null_model)
        assert backwards.scores[::-1] == expected.scores
        assert backwards.combine(OTHERS) == expected.combine(CORPORATIONS)
    assert run((h, engaged), null_model, seed=2).scores != expected.scores
