from linking.names.dyads import Slot, propose_dyads
from linking.names.linker import Linker
from linking.names.pool import Pool


def propose(*slots):
    pool = Pool(sorted({name for _, left, right in slots for name in left + right}))
    numbered = [Slot(article, *(tuple(map(pool.names.index, side)) for side in sides)) for article, *sides in slots]
    proposals = propose_dyads(pool, Linker.shipped(), numbered)
    return {(each.article, pool.names[each.a], pool.names[each.b]): each for each in proposals}


def test_slips_are_confident_and_unrelated_names_are_left_out():
    found = propose((1, ["Zorvex", "Quillon", "Harwick Trust"], ["Quilon", "Zorvxe", "Tolliver Biotech"]))
    assert set(found) == {(1, "Zorvex", "Zorvxe"), (1, "Quillon", "Quilon")}
    assert all(each.confident and each.reasons == ["one letter apart"] for each in found.values())


def test_matching_is_one_to_one():
    assert set(propose((1, ["Zorvex", "Zorvex Japan"], ["Zorvex Inc"]))) == {(1, "Zorvex", "Zorvex Inc")}


def test_a_pair_is_proposed_once_for_each_article_with_one_probability():
    found = propose(
        (1, ["Zorvex"], ["Zorvx"]),
        (1, ["Zorvx"], ["Zorvex"]),
        (1, ["Zorvex"], ["Zorvx"]),
        (2, ["Zorvex", "Quillon"], ["Zorvx"]),
    )
    first, second = found.values()
    assert (first.uses, second.uses) == (3, 1)
    assert first.probability == second.probability


def test_a_plausible_pair_waits_for_a_person():
    (proposal,) = propose((1, ["Harwick University"], ["Harwick Hospital"])).values()
    assert not proposal.confident


def test_a_mistyped_placeholder_is_matched():
    (proposal,) = propose((1, ["Unspecified entity"], ["Unspecifed entity"])).values()
    assert proposal.confident


def test_nothing_to_match():
    assert propose() == propose((1, ["Zorvex"], [])) == {}
