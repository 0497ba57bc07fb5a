import random

import pytest

from linking.text.focus import TermList
from linking.text.focus.mentions import find_mentions


def mentioned(names, abstract, title=""):
    """Each name is its own id, unless given as "id=name"."""
    terms = TermList((name.partition("=")[0], name.rpartition("=")[2]) for name in names)
    texts = {"title": title, "abstract": abstract}
    found = find_mentions(title, abstract, terms)
    return {id_: [texts[part][start:end] for part, start, end in own] for id_, own in found.items()}


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("aspirin", "ASPIRIN"),
        ("ASPIRIN", "aspirin"),
        ("ZOCOR", "Zocor"),
        ("cotrimoxazole", "co-trimoxazole"),
        ("co-trimoxazole", "cotrimoxazole"),
        ("drug-eluting stent", "drug‐eluting\nstents"),
        ("IL-2", "IL2"),
        ("IL2", "IL 2"),
        ("COVID-19", "Covid-19"),
        ("interferon alpha", "interferon-α"),
        ("Guérin bacillus", "Gue\u0301rin bacilli"),
        ("Antibodies", "antibody"),
        ("measles virus", "measles viruses"),
        ("Mycobacterium", "mycobacteria"),
        ("NSAID", "NSAIDs"),
        ("Escherichia coli", "E. coli"),
        ("Escherichia coli", "E.coli"),
        ("influenza A H1N1", "influenza A (H1N1)"),
    ],
)
def test_a_name_is_found_however_it_is_written(name, written):
    assert mentioned([name], f"İt was {written}, we saw.") == {name: [written]}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("statin", "We gave nystatin and statine."),
        ("therapist", "the rapist"),
        ("IL-2", "IL-21 and IL-2R"),
        ("PCB 12", "PCB 1,2"),
        ("AIDS", "Hearing Aids and walking aids"),
        ("WAS", "IT WAS A LONG TRIAL"),
        ("NO", "No patient had no pain."),
        ("As", "It rose. As expected, it fell as well."),
        ("AT1", "at 1 hour"),
        ("P", "P < 0.05"),
        ("hepatitis B", "They had hepatitis. B cells rose."),
        ("vitamin A", "one vitamin a day"),
        ("Tumor cells", "T cells"),
        ("Bacillus cereus", "in group B. Cereus is a cactus"),
        ("-", "a - b"),
    ],
)
def test_a_look_alike_is_not_found(name, text):
    assert mentioned([name], text) == {}


def test_the_longest_name_wins():
    found = mentioned(["insulin", "insulin glargine"], "Insulin glargine beat insulin.")
    assert found == {"insulin glargine": ["Insulin glargine"], "insulin": ["insulin"]}


def test_an_abbreviation_that_the_article_defines_counts_everywhere():
    found = mentioned(["methotrexate"], "We gave methotrexate (MTX). MTX-treated rats lived.", title="MTX in rats")
    assert found == {"methotrexate": ["MTX", "methotrexate", "MTX", "MTX"]}


@pytest.mark.parametrize("text", ["aspirin (USA). USA", "resistance to aspirin (RTA). RTA", "aspirin (n=4)"])
def test_other_brackets_define_nothing(text):
    assert mentioned(["aspirin"], text) == {"aspirin": ["aspirin"]}


def test_the_articles_meaning_outranks_the_lists():
    names = ["a=acetylsalicylic acid", "a=ASA"]
    assert mentioned(names, "We gave ASA.") == {"a": ["ASA"]}
    assert mentioned(names, "By the American Society of Anesthesiologists (ASA) scale, all were ASA II.") == {}


def test_a_genus_initial_goes_to_the_species_that_is_spelt_out():
    names = ["Escherichia coli", "Entamoeba coli"]
    assert mentioned(names, "Entamoeba coli is benign. E. coli spreads.") == {
        "Entamoeba coli": ["Entamoeba coli", "E. coli"]
    }


def test_a_shared_name_counts_for_each_term_unless_the_article_settles_it():
    names = ["a=Zorvex", "b=Zorvex", "b=zorvamide"]
    assert mentioned(names, "Zorvex") == {"a": ["Zorvex"], "b": ["Zorvex"]}
    assert mentioned(names, "Zorvex is zorvamide") == {"b": ["Zorvex", "zorvamide"]}


@pytest.mark.parametrize("seed", range(20))
def test_matching_agrees_with_trying_every_name_at_every_word(seed):
    pick = random.Random(seed)
    vocabulary = ["tamox", "tamoxol", "olvin", "berit", "kand"]
    names = {tuple(pick.choices(vocabulary, k=pick.randint(1, 3))) for _ in range(8)}
    words, expected, at = tuple(pick.choices(vocabulary, k=60)), {}, 0
    while at < len(words):
        longest = max((name for name in names if words[at : at + len(name)] == name), key=len, default=())
        if longest:
            expected.setdefault(" ".join(longest), []).append(" ".join(longest))
        at += len(longest) or 1
    assert mentioned(map(" ".join, names), " ".join(words)) == expected
