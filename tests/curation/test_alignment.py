import random

import pytest

from curation.alignment import Tie, align


def tie(name, relationship=1, author=1, kind=None):
    return Tie(author, relationship, name, kind)


def test_a_dyad_aligns_one_to_one():
    rows = align([[tie(1)], [tie(2), tie(3)]], {(1, 2), (1, 3)})
    assert [row.agreed for row in rows] == [True, False]


def test_an_exact_match_goes_before_a_dyad():
    rows = align([[tie(1), tie(2)], [tie(2)]], {(1, 2)})
    assert [row.cells for row in rows] == [[tie(1), None], [tie(2), tie(2)]]


def test_ties_of_different_authors_never_align():
    assert not any(row.found_by_all for row in align([[tie(1)], [tie(1, author=None)]], set()))


def test_a_missing_organisation_type_contradicts_nothing():
    assert align([[tie(1, kind=5)], [tie(1)]], set())[0].agreed
    assert not align([[tie(1, kind=5)], [tie(1, kind=6)]], set())[0].agreed


def test_leftover_names_are_paired_only_for_a_person():
    sides = [[tie(1), tie(2)], [tie(3)]]
    assert len(align(sides, set())) == 3
    rows = align(sides, set(), lambda a, b: a)
    assert rows[1].cells == [tie(2), tie(3)] and not rows[1].found_by_all


@pytest.mark.parametrize("seed", range(100))
def test_each_tie_stands_in_one_row(seed):
    rng = random.Random(seed)
    pick = rng.choice
    sides = [
        {tie(pick([None, 1, 2, 3]), pick([1, 2]), pick([None, 1]), pick([None, 7])) for _ in range(rng.randint(0, 8))}
        for _ in range(rng.randint(1, 4))
    ]
    rows = align(sides, {(1, 2)}, pick([None, lambda a, b: a + b]))
    for index, side in enumerate(sides):
        found = [row.cells[index] for row in rows if row.cells[index]]
        assert len(found) == len(side) and set(found) == side
