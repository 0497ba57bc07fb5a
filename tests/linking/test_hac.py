import random
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from linking.names.hac import Agglomeration


def algorithm_1(types, scores, thresholds):
    """The thesis's loop, comparing every two clusters afresh at each step. Returns the merges in order."""
    clusters, merges = [[item] for item in range(len(types))], []
    while True:
        options = []
        for first, second in combinations(clusters, 2):
            scored = [scores[pair] for a in first for b in second if (pair := (min(a, b), max(a, b))) in scores]
            coded = {types[item] for item in first + second} - {""}
            similarity = Fraction(sum(scored), len(first) * len(second))
            if scored and len(coded) <= 1 and float(similarity) >= thresholds[min(coded, default="")]:
                options.append((-similarity, first, second))
        if not options:
            return merges
        similarity, first, second = min(options)
        merges.append((second[0], first[0], float(-similarity)))
        first += second
        clusters.remove(second)


@pytest.mark.parametrize("density", [0.15, 0.5, 1])
@pytest.mark.parametrize("steps", [4, 10_000], ids=["ties", "no ties"])
@pytest.mark.parametrize("keys", [[""], ["", "", "academic", "hospital"]], ids=["untyped", "typed"])
def test_matches_algorithm_1(density, steps, keys):
    for seed in range(40):
        rng = random.Random(seed)
        types = rng.choices(keys, k=rng.randint(0, 14))
        pairs = [pair for pair in combinations(range(len(types)), 2) if rng.random() < density]
        scores = {pair: Fraction(rng.randint(0, steps), steps) for pair in pairs}
        thresholds = {key: rng.choice([0, 0.25, 0.5, 0.7]) for key in keys}

        tree = Agglomeration(types, [(a, b, float(score)) for (a, b), score in scores.items()])
        tree.merge_down_to(thresholds.__getitem__)

        merges = [(item, parent, tree.level[item]) for item, parent in enumerate(tree.joined_to) if parent >= 0]
        assert merges == sorted(algorithm_1(types, scores, thresholds))


@pytest.mark.parametrize("seed", range(20))
def test_matches_scipy_average_linkage(seed):
    size = 25
    similarities = np.random.default_rng(seed).random(size * (size - 1) // 2).round(6)
    pairs = combinations(range(size), 2)
    tree = Agglomeration([""] * size, [(*pair, score) for pair, score in zip(pairs, similarities, strict=True)])
    expected = linkage(1 - similarities, "average")

    tree.merge_down_to(lambda key: 0.6)
    labels = fcluster(expected, 0.4, "distance").tolist()
    assert [tree.representative(item) for item in range(size)] == [labels.index(label) for label in labels]

    tree.merge_down_to(lambda key: 0)
    assert sorted(tree.level[1:]) == pytest.approx(sorted(1 - expected[:, 2]))
