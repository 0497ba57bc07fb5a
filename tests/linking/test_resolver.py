import random
from itertools import combinations, pairwise, product

import pytest

from linking.names.resolver import Bonds, Placed, Ruling, resolve


def model(*groups, neighbours=None):
    """Earlier names of a group are used more, and the first is its core."""
    return {
        name: Placed(group[0], len(group), len(group) - rank, (neighbours or {}).get(name, ()))
        for group in groups
        for rank, name in enumerate(group)
    }


def groups(placed, *rulings, set_aside=None):
    return sorted(sorted(group) for group in resolve(placed, rulings, set_aside or {}))


def test_without_decisions_the_model_stands():
    assert groups(model([1, 2], [3])) == [[1, 2], [3]]


def test_a_newcomer_joins_a_merged_cluster_through_either_part():
    assert groups(model([1, 2, 8], [3, 4, 9]), Ruling(1, [[1, 2, 3, 4]])) == [[1, 2, 3, 4, 8, 9]]


def test_a_newcomer_takes_the_side_of_a_split_that_it_is_most_like():
    placed = model([1, 2, 3, 4, 9], neighbours={9: [(4, 0.9), (1, 0.6)]})
    assert groups(placed, Ruling(1, [[3, 4]], [[1, 2], [3, 4]])) == [[1, 2], [3, 4, 9]]


def test_a_stray_member_of_an_accepted_cluster_drags_nothing_in():
    assert groups(model([1, 2], [5, 6, 7, 3]), Ruling(1, [[1, 2, 3]])) == [[1, 2, 3], [5, 6, 7]]


def test_a_confirmed_pair_goes_to_the_larger_cluster():
    assert groups(model([1, 2, 3], [9]), Ruling(1, [[9, 3]], by_pair=True)) == [[1, 2, 3, 9]]


def test_an_overridden_decision_holds_for_its_other_names():
    accepted, ejected = Ruling(1, [[1, 2, 3]]), Ruling(2, apart=[[1, 2], [3]])
    assert Bonds([accepted]).contradicted_by(ejected) == {1}
    assert groups(model([1], [2], [3]), accepted, ejected) == [[1, 2], [3]]


def test_an_ejected_name_that_is_confirmed_again_returns_and_pulls_nothing_out():
    assert groups(model([1, 2, 3]), Ruling(1, apart=[[1, 2], [3]]), Ruling(2, [[1, 3]], by_pair=True)) == [[1, 2, 3]]


def test_a_contradiction_through_a_chain_names_each_link():
    bonds = Bonds([Ruling(1, [[1, 2]]), Ruling(2, [[2, 3]]), Ruling(3, [[3, 4]]), Ruling(4, apart=[[4], [5]])])
    assert bonds.contradicted_by(Ruling(5, apart=[[1], [3]])) == {1, 2}
    assert bonds.contradicted_by(Ruling(5, [[1, 5]])) == {4}
    assert bonds.contradicted_by(Ruling(5, [[1, 6], [5, 6]])) == {4}


def test_a_name_set_aside_leaves_its_group_but_keeps_its_own_spellings():
    placed, same = model([1, 2, 3, 4]), Ruling(1, [[3, 4]], by_pair=True)
    assert groups(placed, same, set_aside={3: "joint", 4: "joint"}) == [[1, 2], [3, 4]]


@pytest.mark.parametrize("seed", range(200))
def test_every_ruling_that_nothing_overrode_holds(seed):
    rng = random.Random(seed)
    names = rng.sample(range(1, 15), 14)
    cuts = [0, *sorted(rng.sample(range(1, 14), 4)), 14]
    placed = model(*(names[start:end] for start, end in pairwise(cuts)))
    rulings = []
    for number in range(1, 12):
        picked = rng.sample(names, rng.randint(2, 4))
        ruling = rng.choice([Ruling(number, [picked]), Ruling(number, apart=[picked[:1], picked[1:]])])
        if not Bonds(rulings).contradicted_by(ruling):
            rulings.append(ruling)
    found = groups(placed, *rulings)
    assert sorted(name for group in found for name in group) == sorted(names)
    assert found == groups(dict(reversed(placed.items())), *reversed(rulings))
    group_of = {name: index for index, group in enumerate(found) for name in group}
    for ruling in rulings:
        assert all(group_of[a] == group_of[b] for each in ruling.together for a, b in combinations(each, 2))
        assert not ruling.apart or all(group_of[a] != group_of[b] for a, b in product(*ruling.apart))
