import random
from itertools import combinations, product

import networkx
import numpy as np
import pytest

from linking.registry import graph
from linking.registry.graph import LONGEST_PATH, Graph, choose_jointly
from linking.registry.knowledge import Edge, Entity, KnowledgeBase


def case(seed):
    """A graph, each name's options and merits, and the capped path lengths by networkx."""
    chance = random.Random(seed)
    ids = [f"{number:02}" for number in range(25)]
    edges = {id: tuple(Edge("related", other) for other in chance.sample(ids, chance.randint(0, 9))) for id in ids}
    network = Graph(KnowledgeBase(Entity(id, (id,), edges=edges[id]) for id in ids))
    options = [chance.sample(range(25), chance.randint(1, 4)) for _ in range(chance.randint(2, 5))]
    merits = [np.array([chance.random() for _ in each]) for each in options]
    paths = networkx.floyd_warshall_numpy(networkx.from_scipy_sparse_array(network.lengths))
    return network, options, merits, np.minimum(paths, LONGEST_PATH)


def choose(network, options, merits):
    gains = choose_jointly(merits, network.closeness(np.concatenate(options)))
    return [int((merit + gain).argmax()) for merit, gain in zip(merits, gains, strict=True)]


def cost(choice, options, merits, paths):
    chosen = [each[index] for each, index in zip(options, choice, strict=True)]
    merit = sum(each[index] for each, index in zip(merits, choice, strict=True))
    return sum(paths[a, b] for a, b in combinations(chosen, 2)) - merit


@pytest.mark.parametrize("seed", range(40))
def test_the_joint_choice_matches_brute_force(seed):
    network, options, merits, paths = case(seed)
    positions = np.concatenate(options)
    assert np.allclose(LONGEST_PATH - network.closeness(positions).toarray(), paths[np.ix_(positions, positions)])
    best = min(product(*(range(len(each)) for each in options)), key=lambda each: cost(each, options, merits, paths))
    assert choose(network, options, merits) == list(best)


@pytest.mark.parametrize("seed", range(20))
def test_no_single_change_improves_an_iterated_choice(seed, monkeypatch):
    monkeypatch.setattr(graph, "MOST_COMBINATIONS", 0)
    network, options, merits, paths = case(seed)
    choice = choose(network, options, merits)
    changed = [[*choice[:k], other, *choice[k + 1 :]] for k, each in enumerate(options) for other in range(len(each))]
    assert min(changed, key=lambda each: cost(each, options, merits, paths)) == choice
