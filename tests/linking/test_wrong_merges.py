import random
from itertools import combinations

import pytest

from linking.names.dyads import Slot, propose_dyads
from linking.names.grouping import group_names
from linking.names.hac import Agglomeration
from linking.names.linker import Linker
from linking.names.pool import Pool
from linking.names.words import is_number

CROWD = [
    f"{start}{end}{branch}"
    for start in ["Bram", "Quil", "Van", "Tol", "Mur", "Osk"]
    for end in ["dovex", "trixa", "penor", "gallin"]
    for branch in ["", " Inc", " Canada", " Japan", " Pharmaceuticals", " Oncology", " Vaccines", " Foundation"]
]


@pytest.fixture(params=[[], CROWD], ids=["small", "large"])
def crowd(request):
    return request.param


def groups(names, crowd, key="", evidence=()):
    pool = Pool([*names, *crowd])
    types = [key] * len(names) + [""] * len(crowd)
    found = group_names(pool, Linker.shipped(), uses=[1] * len(pool), types=types, evidence=evidence)
    return found.group[: len(names)].tolist()


def is_automatic(names, crowd):
    proposals = propose_dyads(Pool([*names, *crowd]), Linker.shipped(), [Slot(0, (0,), (1,))])
    return any(proposal.confident for proposal in proposals)


@pytest.mark.parametrize(
    ("names", "key"),
    [
        (["Sleep Evidence Council, Kenya", "Sleep Evidence Council of Norway", "Sleep Evidence Council"], ""),
        (["National Dream Institute, Peru", "Danish National Dream Institute", "National Dream Institute"], ""),
        (["SEC Kenya", "Sleep Evidence Council of Norway", "SEC", "Sleep Evidence Council of Kenya"], ""),
        (["Harwick Hospital, Kenya", "Harwick Hospital, Peru", "Harwick Hospital, Kenya and Peru"], ""),
        (["Somnara Kenya", "Somnara Norway", "Somnara"], "government"),
        (["Boreal Society of Cardiology", "Boreal Society of Nephrology", "Boreal Society"], ""),
        (["Oslo Regional Health Authority", "Calgary Regional Health Authority", "Regional Health Authority"], ""),
    ],
)
def test_no_third_name_bridges_two_bodies(names, key, crowd):
    found = groups(names, crowd, key, evidence=[(0, 2, 1.0), (1, 2, 1.0)])
    assert found[0] != found[1]


@pytest.mark.parametrize("seed", range(20))
def test_no_cluster_holds_two_countries_or_a_pair_kept_apart(seed):
    rng = random.Random(seed)
    countries = [frozenset(rng.sample("ABC", rng.choice([0, 0, 1, 2]))) for _ in range(15)]
    pairs = list(combinations(range(15), 2))
    apart = rng.sample(pairs, 6)
    tree = Agglomeration([""] * 15, [(a, b, rng.random()) for a, b in pairs], countries, apart)
    tree.merge_down_to(lambda key: 0.1)
    together = [(a, b) for a, b in pairs if tree.representative(a) == tree.representative(b)]
    assert together and set(together).isdisjoint(apart)
    assert all(countries[a] & countries[b] for a, b in together if countries[a] and countries[b])


@pytest.mark.parametrize(
    "names",
    [
        ["Boreal Society of Cardiology", "Boreal Society of Nephrology"],
        ["Transboreal Heart Association", "Transboreal Lung Association"],
        ["Transboreal Institute of Oncology", "Transboreal Institute of Neurology"],
        ["Transboreal College of Surgeons", "Transboreal College of Physicians"],
        ["ZorvexMarlowKline", "ZorvexMarlowKline/Pelturis Pharmaceuticals"],
        ["ZorvexMarlowKline", "ZorvexMarlowKline/Human Proteome Sciences"],
        ["Zorvex", "Pelturis + Zorvex"],
        ["Zorvex/Pelturis", "Zorvex/Handrovia"],
        ["Harwick II University", "Harwick IV University"],
    ],
)
def test_kept_apart(names, crowd):
    assert not is_automatic(names, crowd)
    assert len(set(groups(names, crowd))) == 2


@pytest.mark.parametrize(
    "names",
    [
        ["XiiV Healthcare", "XiV Healthcare"],
        ["FRSB", "Fonds de Recherche en Sommeil du Borland (FRSB)"],
        ["ISRB", "Institut du Sommeil et des Reves pour Borland (ISRB)"],
        ["ZorvexMarlowKlein", "ZorvexMarlowKline"],
        ["Boreal Society of Cardiology", "Boreal Cardiology Society"],
        ["Boreal Society of Paediatrics", "Boreal Society of Pediatrics"],
        ["Zorvex", "Zorvex A/S"],
        ["Zorvex/Pelturis", "Pelturis/Zorvex"],
    ],
)
def test_joined(names, crowd):
    assert is_automatic(names, crowd)
    assert len(set(groups(names, crowd))) == 1


def test_a_hyphen_inside_a_name_lists_no_second_organisation(crowd):
    branches = [f"ZorvexMarlow{end}" for end in ["", " Inc", " Ltd", " Japan", " Peru", " Kenya", " AG", " SA"]]
    former = ["Zorvex", *(f"Zorvex Pelturis {end}" for end in ["", "Inc", "Ltd", "Japan", "Peru"])]
    found = groups(["Zorvex-Marlow Italy", *branches, *former], crowd)
    assert found[0] == found[1]


def test_only_well_formed_roman_numerals_are_numbers():
    assert all(map(is_number, ["ii", "iv", "viii", "xix", "12", "b"]))
    assert not any(map(is_number, ["viiv", "viv", "vivi", "xiiv"]))


def test_a_name_that_two_countries_use_is_left_to_a_person(crowd):
    body = "Wellbeing Dream Evidence Council"
    names = [body, f"{body} of Norway", f"Norwegian {body}", f"{body}, Norway", f"{body}, Kenya", f"Kenyan {body}"]
    assert not is_automatic(names, crowd)
    found = groups(names, crowd)
    assert found.count(found[0]) == 1


@pytest.mark.parametrize(
    ("usual", "lesser"),
    [
        (["Merck", "Merck & Co., Inc.", "Merck Canada"], ["Merck KGaA", "MERCK KGAA"]),
        (["Merck", "Merck Inc"], ["Merck Serono", "MerckSerono"]),
        (["Schering", "Schering Corporation"], ["Schering AG"]),
        (["Boehringer", "Boehringer Ingelheim"], ["Boehringer Mannheim"]),
    ],
)
def test_companies_that_share_a_name_stay_apart_and_the_bare_name_is_queried(usual, lesser, crowd):
    found = groups([*usual, *lesser], crowd)
    first, second = set(found[: len(usual)]), set(found[len(usual) :])
    assert len(first) == len(second) == 1 and first != second
    assert not is_automatic([usual[0], lesser[0]], crowd)
    assert Pool([*usual, *lesser]).likely_ambiguous.nonzero()[0].tolist() == [0]
    assert not Pool(usual).likely_ambiguous.any()


def test_one_companys_legal_forms_do_not_part_it(crowd):
    assert len(set(groups(["Zorvex KGaA", "Zorvex & Co., Inc.", "Zorvex AG"], crowd))) == 1
