import random
from fractions import Fraction
from itertools import combinations
from statistics import mean

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from linking.names.hac import LINKAGES, Agglomeration


def similarity_of(first, second, scores, method):
    between = [scores.get((min(a, b), max(a, b)), Fraction(0)) for a in first for b in second]
    merged = [scores.get(pair, Fraction(0)) for pair in combinations(sorted(first + second), 2)]
    return {"single": max(between), "complete": min(between), "average": mean(between)}.get(method, mean(merged))


def algorithm_1(types, scores, thresholds, method):
    """The thesis's loop, comparing every two clusters afresh at each step. Returns the merges in order."""
    clusters, merges = [[item] for item in range(len(types))], []
    while True:
        options = []
        for first, second in combinations(clusters, 2):
            scored = [scores[pair] for a in first for b in second if (pair := (min(a, b), max(a, b))) in scores]
            coded = {types[item] for item in first + second} - {""}
            similarity = similarity_of(first, second, scores, method) if scored else 0
            if scored and len(coded) <= 1 and float(similarity) >= thresholds[min(coded, default="")]:
                options.append((-similarity, first, second))
        if not options:
            return merges
        similarity, first, second = min(options)
        earlier = [level for _, head, level in merges if head in (first[0], second[0]) and method == "group-average"]
        merges.append((second[0], first[0], min([float(-similarity), *earlier])))
        first += second
        clusters.remove(second)


@pytest.mark.parametrize("density", [0.15, 0.5, 1])
@pytest.mark.parametrize("steps", [4, 10_000], ids=["ties", "no ties"])
@pytest.mark.parametrize("keys", [[""], ["", "", "academic", "hospital"]], ids=["untyped", "typed"])
@pytest.mark.parametrize("method", LINKAGES)
def test_matches_algorithm_1(density, steps, keys, method):
    for seed in range(12):
        rng = random.Random(seed)
        types = rng.choices(keys, k=rng.randint(0, 14))
        pairs = [pair for pair in combinations(range(len(types)), 2) if rng.random() < density]
        scores = {pair: Fraction(rng.randint(0, steps), steps) for pair in pairs}
        thresholds = {key: rng.choice([0, 0.25, 0.5, 0.7]) for key in keys}

        tree = Agglomeration(types, [(a, b, float(score)) for (a, b), score in scores.items()], linkage=method)
        tree.merge_down_to(thresholds.__getitem__)

        merges = [(item, parent, tree.level[item]) for item, parent in enumerate(tree.joined_to) if parent >= 0]
        assert merges == sorted(algorithm_1(types, scores, thresholds, method))


@pytest.mark.parametrize("seed", range(10))
@pytest.mark.parametrize("method", ["single", "complete", "average"])
def test_matches_scipy(seed, method):
    size = 25
    similarities = np.random.default_rng(seed).random(size * (size - 1) // 2).round(6)
    pairs = combinations(range(size), 2)
    tree = Agglomeration(
        [""] * size, [(*pair, score) for pair, score in zip(pairs, similarities, strict=True)], linkage=method
    )
    expected = linkage(1 - similarities, method)

    tree.merge_down_to(lambda key: 0.6)
    labels = fcluster(expected, 0.4, "distance").tolist()
    assert [tree.representative(item) for item in range(size)] == [labels.index(label) for label in labels]

    tree.merge_down_to(lambda key: 0)
    assert sorted(tree.level[1:]) == pytest.approx(sorted(1 - expected[:, 2]))
