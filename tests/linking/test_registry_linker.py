import random

import numpy as np
import pytest

from linking.names.cluster_names import cluster_names
from linking.names.grouping import Grouping
from linking.names.pool import Pool
from linking.registry import linker as module
from linking.registry.grouping import regroup, type_probabilities
from linking.registry.hierarchy import organisation_of
from linking.registry.knowledge import BadRegistry, Entity, KnowledgeBase
from linking.registry.linker import Candidate, Linked, Mention, RegistryLinker
from linking.registry.reading import read_registry
from tests.linking.registries import COMPANY, RECORDS, dump, record

LINKS = {
    "Kidney & Liver Institute": "kidney",
    "KALI": "kidney",
    "Kidney and Livre Institute (grant 20417)": "kidney",
    "the Aubrac Lung Charity": "lung",
    "Aubrac Breathing Appeal": "lung",
    "Zorvex Canada Inc.": "branch",
    "Tropical Research Council, Kenya": "trc-ke",
    "Tropical Research Council": None,
    "Norvale Institute for Sleep Disorders": None,
    "Phantom Holdings": None,
    "Zorvatine": None,
    "Brackwater Research Council": None,
    "several companies": None,
    "": None,
    "?!": None,
}


@pytest.fixture(scope="module")
def linker():
    return RegistryLinker(read_registry(dump()))


def test_names_are_linked_or_declined(linker):
    links = linker.link([Mention(name) for name in LINKS])
    assert dict(zip(LINKS, (link.id for link in links), strict=True)) == LINKS
    assert all(sum(candidate.score for candidate in link.candidates) <= 1.001 for link in links)
    assert "Its acronym is KALI" in links[1].candidates[0].reasons
    assert linker.link([]) == []


def test_a_plain_registry_without_popularity_serves():
    plain = RegistryLinker(KnowledgeBase([Entity("1", ("Zorvex Medical",)), Entity("2", ("Aubrac Lung Charity",))]))
    links = plain.link([Mention("ZORVEX MEDICAL Ltd", "Paid by Zorvex.", "1"), Mention("Quillon", "", "1")])
    assert [link.id for link in links] == ["1", None]


def test_a_place_in_the_context_decides(linker):
    contexts = ["Funded by the TRC in Kisumu.", "Funded by the UK TRC."]
    assert [link.id for link in linker.link([Mention("TRC", each) for each in contexts])] == ["trc-ke", "trc-gb"]


def test_a_place_that_belongs_to_the_next_name_does_not(linker):
    assert linker.link([Mention("TRC", "Funded by TRC, Kenya Tea Board and the UK Tea Board.")])[0].id is None


def test_a_namesake_from_another_country_is_declined(linker):
    assert linker.link([Mention("KALI", "Funded by the Ugandan KALI.")])[0].id is None


def test_a_company_stays_itself_among_other_countries_names(linker):
    context = "Fees from Zorvex, Health Canada and the University of Laval."
    mentions = [Mention("Zorvex", context, "1"), Mention("Zorvex", "Fees from Zorvex (Laval, Canada).", "2")]
    assert [link.id for link in linker.link(mentions)] == ["zorvex", "branch"]


def test_confirmed_contexts_teach_it(linker):
    confirmed = [("trc-ke", "TRC paid for malaria bednet trials"), ("trc-gb", "TRC paid for leprosy archives")] * 20
    mentions = [Mention("TRC", "Malaria bednet work for TRC"), Mention("TRC", "The leprosy archives of TRC")]
    links = linker.link(mentions, [*confirmed, ("gone", "TRC")])
    assert [link.id for link in links] == ["trc-ke", "trc-gb"]
    assert "Fits the context" in links[0].candidates[0].reasons


def test_the_other_names_of_a_document_decide(linker):
    names = [("TRC", "1"), ("TRC", "2"), ("Aubrac Lung Charity", "1"), ("University of Tessaly, Northgate", "2")]
    links = linker.link([Mention(name, "", document) for name, document in names])
    assert [link.candidates[0].id for link in links[:2]] == ["trc-ke", "trc-gb"]


def test_no_context_turns_a_look_alike_into_a_link(linker):
    mention = Mention("Aubrac Heart Charity", "Aubrac Heart Charity, Rodez, France")
    assert linker.link([mention], [("lung", mention.context)] * 50)[0].id is None


def test_order_and_saving_change_nothing(linker, monkeypatch):
    mentions = [Mention(name, f"{name} of Kenya", "1") for name in LINKS]
    expected, saved = linker.link(mentions), linker.to_bytes()
    assert RegistryLinker.from_bytes(saved).link(mentions[::-1])[::-1] == expected
    monkeypatch.setattr(module, "_index_version", lambda: 0)
    assert RegistryLinker.from_bytes(saved).link(mentions) == expected
    with pytest.raises(BadRegistry, match="damaged"):
        RegistryLinker.from_bytes(saved[:-40])


def test_only_true_sub_units_belong_to_their_parents(linker):
    expected = {"kidney": "agency", "agency": "agency", "north": "north", "branch": "zorvex", "bought": "bought"}
    assert {id: organisation_of(linker.knowledge, id).id for id in expected} == expected


def test_clusters_follow_the_registry(linker):
    groups = [
        ["Norvale Institutes of Medicine", "KALI", "Norvale Institute for Sleep Disorders"],
        ["Fondation Pulmonaire Aubrac", "Aubrac Lung Charity"],
        ["Ministry of Wellbeing"],
        ["University of Tessaly System"],
        ["University of Tessaly, Northgate"],
        ["Zorvex"],
        ["Quillon"],
    ]
    results = {row.name: row for row in cluster_names([name for each in groups for name in each], registry=linker)}
    assert [len({results[name].cluster for name in each}) for each in groups] == [1] * len(groups)
    assert len({row.cluster for row in results.values()}) == len(groups)
    assert results["Quillon"].type == "corporation"


def test_types_follow_the_record(linker):
    assert type_probabilities(linker.knowledge["bought"])["corporation"] > 0.9
    assert type_probabilities(linker.knowledge["north"])["academic"] > 0.9


@pytest.mark.parametrize("seed", range(30))
def test_regrouping_keeps_types_apart_and_a_sound_tree(linker, seed):
    chance, size = random.Random(seed), 12
    pool, uses = Pool([f"Name {letter}" for letter in "ABCDEFGHIJKL"]), list(range(size, 0, -1))
    group, parent, level = np.arange(size), np.full(size, -1), np.zeros(size)
    for name in range(1, size):
        other = group[chance.randrange(name)]
        parent[name], level[name] = other, chance.choice([0.2, 0.9])
        group[name] = other if level[name] > 0.5 else name
    coded = {head: chance.choice(["", "academic", "foundation"]) for head in group}
    ids = [chance.choice(["north", "south", "lung"]) for _ in range(size)]
    links, types = [Linked([Candidate(id, 0.99)], id) for id in ids], [coded[head] for head in group]
    old = Grouping(group, parent, level, [[] for _ in uses])
    new = regroup(pool, old, links, linker.knowledge, uses=uses, types=types)
    for name, head in enumerate(new.group):
        members = np.flatnonzero(new.group == head)
        assert head == members[0] and ids[name] == ids[head]
        assert len({types[member] for member in members} - {""}) <= 1
        assert all(
            new.group[other] == head
            for other in range(size)
            if (ids[other], types[other]) == (ids[name], types[name]) and types[name]
        )
        while new.level[name] > 0.5:
            name = new.joined_to[name]
        assert name == head


def test_a_name_that_lists_two_companies_is_linked_to_neither():
    other = record("other", "Tolliver Brandt (Canada)", types=COMPANY, where=("Laval", "CA"))
    linker = RegistryLinker(read_registry(dump([*RECORDS, other])))
    joint = ["Zorvex/Tolliver Brandt", "Tolliver Brandt and Zorvex", "Tolliver Brandt, Quillon"]
    links = linker.link([Mention(name) for name in [*joint, "Zorvex, Ltd"]])
    assert [link.id for link in links] == [None, None, None, "zorvex"]
    assert any("Lists another organisation too" in link.candidates[0].reasons for link in links)


@pytest.mark.parametrize(
    ("name", "id"),
    [
        # A partner that the registry lacks, or holds twice.
        ("Zorvex/Pelturis", None),
        ("Pelturis + Zorvex", None),
        ("Zorvex/Marrow", None),
        ("Zorvex & Marrow", None),
        ("Zorvex-Tolliver Brandt", None),
        ("Aubrac Lung Charity/Zorvex", None),
        ("Norvale Institutes of Medicine and Aubrac Lung Charity", None),
        ("Zorvex A/S", "zorvex"),
        ("Kidney and Liver Institute", "kidney"),
        ("Kidney and Liver Institute/KALI", "kidney"),
    ],
)
def test_no_joint_name_takes_a_partners_id(name, id):
    companies = {"other": "Tolliver Brandt (Canada)", "m1": "Marrow (Germany)", "m2": "Marrow (Peru)"}
    linker = RegistryLinker(read_registry(dump([*RECORDS, *(record(*c, types=COMPANY) for c in companies.items())])))
    assert linker.link([Mention(name)])[0].id == id


def test_a_unit_written_with_its_parent_is_no_joint_name(linker):
    link = linker.link([Mention("Ministry of Wellbeing/Kidney and Liver Institute")])[0]
    assert link.id in ("ministry", "kidney")
