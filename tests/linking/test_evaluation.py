"""Figures worked out on paper, and checked against scikit-learn and SciPy."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

from linking.names.evaluation import Gold, Match, Scores, align, estimates, figures, silhouettes
from linking.names.hac import Agglomeration
from linking.names.tuning import THRESHOLDS, Tree, balance, recommend

# Predicted: {0 1 2 5 6} {3} {4 7} {8}. Gold: {0 1 2 3} with 6 unsure, {4 5}, and {8}.
LABELS = np.array([0, 0, 0, 3, 4, 0, 0, 4, 8])
GOLD = [Gold({0, 1, 2, 3}, unsure={6}), Gold({4, 5}), Gold({8})]


def test_a_case_worked_on_paper():
    precision = (3 * 3 / 4 + 1 + 1 / 2 + 1 / 5 + 1) / 7
    recall = (3 * 3 / 4 + 1 / 4 + 1 / 2 + 1 / 2 + 1) / 7
    assert figures(align(GOLD, LABELS)) == pytest.approx(
        {
            "weighted_jaccard": (4 * 3 / 5 + 2 * 1 / 3 + 1) / 7,
            "mean_jaccard": (3 / 5 + 1 / 3) / 2,
            "purity": 5 / 7,
            "inclusion_errors": 2,
            "exclusion_errors": 2,
            "bcubed_precision": precision,
            "bcubed_recall": recall,
            "bcubed_f1": 2 * precision * recall / (precision + recall),
            "silhouette": None,
        }
    )


def test_an_unseen_name_counts_only_once_it_is_rejected():
    unseen, rejected = align([Gold({4}, unseen={7}), Gold({4}, unseen={7}, rejected={7})], LABELS)
    assert (unseen.included, unseen.ignored, rejected.included) == (0, {7}, 1)


def test_what_cannot_be_worked_out_is_undefined():
    assert estimates([])["weighted_jaccard"] == (None, None, None)
    lone = estimates(align(GOLD[2:], LABELS))
    assert lone["weighted_jaccard"] == (1, None, None) and lone["mean_jaccard"].value is None


def test_intervals_span_the_clusters_whatever_their_order():
    matches = align(GOLD, LABELS)
    assert estimates(matches) == estimates(matches[::-1])
    # One resample in 27 draws only the worst cluster, and one only the best.
    assert estimates(matches)["weighted_jaccard"][1:] == pytest.approx((1 / 3, 1))
    assert estimates(matches, less=matches)["weighted_jaccard"] == (0, 0, 0)


def random_similarities(random, size=40):
    upper = np.triu(random.random((size, size)).round(6) * (random.random((size, size)) < 0.5), 1)
    return upper + upper.T


@pytest.mark.parametrize("seed", range(5))
def test_silhouette_equals_scikit_learns(seed):
    random = np.random.default_rng(seed)
    similarity, labels = random_similarities(random), random.integers(18, size=40)
    distance = 1 - similarity - np.eye(40)
    found = silhouettes(labels, Scores(*similarity.nonzero(), similarity[similarity.nonzero()]))
    assert found == pytest.approx(silhouette_samples(distance, labels, metric="precomputed"))


@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_a_cut_of_the_tree_equals_scipys_clusters(method):
    similarity = random_similarities(np.random.default_rng(1))
    pairs = [(a, b, similarity[a, b]) for a, b in zip(*np.triu(similarity).nonzero(), strict=True)]
    built = Agglomeration([""] * 40, pairs, linkage=method)
    built.merge_down_to(lambda key: 0.1)
    tree = Tree(np.where(np.array(built.joined_to) < 0, np.arange(40), built.joined_to), np.array(built.level))
    theirs = linkage(squareform(1 - similarity, checks=False), method)
    for threshold in THRESHOLDS:
        assert adjusted_rand_score(tree.cut(threshold), fcluster(theirs, 1 - threshold, "distance")) == 1
        assert tree.cut_by_type({"": threshold}, {}).tolist() == tree.cut(threshold).tolist()


def test_a_types_threshold_reaches_only_clusters_with_that_type():
    tree = Tree(np.array([0, 0, 2, 2]), np.array([0, 0.45, 0, 0.45]))
    assert tree.cut_by_type({"": 0.5, "corporation": 0.4}, {1: "corporation"}).tolist() == [0, 0, 2, 3]


def test_the_balance_gives_the_thesiss_thresholds():
    best = [(0.8, 0.5), (0.7, 0.1), (0.6, 0.3), (0.7, 0.3), (0.3, 0.3), (0.2, 0.4), (0.3, 0.3)]
    assert [round(balance(*pair), 1) for pair in best] == [0.7, 0.5, 0.5, 0.6, 0.3, 0.3, 0.3]


def sweep_peaking_at(peaks):
    def match(right):
        return Match({0, 1}, {0, 1} if right else {0}, set(), 2, 2 if right else 1, float(right))

    return [[match(threshold == peak) for peak in peaks] for threshold in THRESHOLDS]


def test_a_recommendation_is_scored_on_gold_that_did_not_choose_it():
    agreed = recommend(sweep_peaking_at([0.3] * 5), present=0.5)
    assert (agreed.threshold, agreed.held_out["weighted_jaccard"]) == (0.3, 1)
    # Each cluster has a peak of its own, which the others never choose.
    assert recommend(sweep_peaking_at([0.2, 0.3, 0.4, 0.6, 0.7]), present=0.5).held_out["weighted_jaccard"] == 0.5
    assert recommend(sweep_peaking_at([0.3] * 4), present=0.5) == (0.3, 0.3, None, None)
