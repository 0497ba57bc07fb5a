from itertools import product
from random import Random

import pytest
from scipy.stats import binomtest
from scipy.stats.contingency import odds_ratio, relative_risk

from analysis.stats.proportions import Estimate, TwoByTwo, proportion


def test_wilson_intervals_are_scipys():
    for part, whole in [(0, 1), (1, 1), (0, 40), (40, 40), (3, 7), (1, 9000), (4234, 7861)]:
        expected = binomtest(part, whole).proportion_ci(method="wilson")
        assert proportion(part, whole)[:3] == pytest.approx((part / whole, *expected))
    assert proportion(0, 0) == Estimate(undefined="no article is known")


def test_ratios_are_scipys():
    random = Random(1)
    for _ in range(100):
        a, b, c, d = table = TwoByTwo(*(random.randint(1, random.choice([3, 3000])) for _ in range(4)))
        risk, odds = relative_risk(a, a + b, c, c + d), odds_ratio([[a, b], [c, d]], kind="sample")
        assert table.risk_ratio()[:3] == pytest.approx((risk.relative_risk, *risk.confidence_interval()))
        assert table.odds_ratio()[:3] == pytest.approx((odds.statistic, *odds.confidence_interval()))
        assert table.corrected() is None


def test_whatever_is_missing_has_a_reason():
    for cells in product([0, 2], repeat=4):
        table = TwoByTwo(*cells)
        for estimate in (table.risk_ratio(), table.odds_ratio()):
            assert bool(estimate.undefined) == (None in estimate[:3])
        if corrected := table.corrected():
            assert not corrected.risk_ratio().undefined and not corrected.odds_ratio().undefined


def test_empty_cells():
    assert TwoByTwo(0, 5, 2, 3).risk_ratio().value == TwoByTwo(0, 5, 2, 3).odds_ratio().value == 0
    assert TwoByTwo(2, 3, 0, 5).risk_ratio().value is TwoByTwo(2, 3, 0, 5).odds_ratio().value is None
    assert TwoByTwo(5, 0, 2, 2).risk_ratio().value == 2 and TwoByTwo(5, 0, 2, 2).odds_ratio().value is None
    assert TwoByTwo(2, 3, 0, 5).corrected() == (2.5, 3.5, 0.5, 5.5)
    assert TwoByTwo(0, 0, 2, 3).corrected() is None
