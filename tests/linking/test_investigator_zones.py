"""Every article, person and site here is invented."""

import json

import numpy as np
import pytest
from sklearn.svm import SVC

from linking.text.investigators import Zone, find_zones
from linking.text.investigators.features import FEATURES, features, tallies
from linking.text.investigators.finder import from_text
from linking.text.investigators.layouts import Labelled
from linking.text.investigators.outline import outline
from linking.text.investigators.paper import merge
from linking.text.investigators.svm import Svm, fit
from linking.text.investigators.training import examples, train, train_paper

PEOPLE = ["Anna Lindqvist", "Peter Okafor", "Mei Tan", "Omar Haddad", "Laura Bianchi", "Thomas Keller"]
LIST = f"Members of the HERON Study Group: {', '.join(PEOPLE)}."
REFERENCE = "Berg K, Moreau L, Silva J, Novak P, Ito H. Salt and sleep. Lancet 2011;377:12-19."


def title(text):
    return Zone(text, "title", text, "back")


def section(heading, *texts, kind="paragraph"):
    return [title(heading), *(Zone(text, kind, heading, "back") for text in texts)]


def article(*back):
    return [
        Zone("Salt and sleep: the HERON trial", "article-title", region="front"),
        Zone("Helen Marsh, David Osei, Ingrid Falk, for the HERON Study Group", "authors", region="front"),
        Zone("Northgate University, Leeds, UK", "affiliation", region="front"),
        *section("Methods", "Adults were randomly given less salt or their usual diet, and were followed for a year."),
        *back,
        *section("References", REFERENCE, kind="reference"),
    ]


def texts(zones, **options):
    return [zones[each.index].text for each in find_zones(zones, **options)]


@pytest.mark.parametrize("method", ["improved", "paper"])
def test_a_list_in_one_paragraph(method):
    zones = article(*section("Acknowledgements", LIST))
    [found] = find_zones(zones, method=method)
    assert (zones[found.index].text, found.names) == (LIST, PEOPLE)
    assert 0.5 < found.probability <= 1


@pytest.mark.parametrize("kind", ["paragraph", "row"])
@pytest.mark.parametrize("layout", ["{}", "{}, Northgate Hospital, Leeds, UK", "Westmere Clinic: {} (pharmacist)"])
def test_a_list_with_a_zone_for_each_person(kind, layout):
    lines = [layout.format(name) for name in PEOPLE]
    zones = article(*section("HERON investigators", "Sweden", *lines[:3], "Kenya", *lines[3:], kind=kind))
    assert texts(zones) == lines


@pytest.mark.parametrize(
    "back",
    [
        [],
        section("Acknowledgements", "We thank Anna Lindqvist and Peter Okafor for help with the manuscript."),
        section("Author contributions", "Conception and design: Helen Marsh, David Osei, Ingrid Falk"),
        section("Notes", "Helen Marsh", "Honoraria: Pierre Fabre", "David Osei", "Ingrid Falk"),
        section("Liaisons", *PEOPLE),
    ],
)
def test_people_who_are_no_investigators(back):
    assert texts(article(*back)) == []


@pytest.mark.parametrize(("whom", "found"), [("the contributions of", False), ("the site investigators:", True)])
def test_without_a_group_author_a_list_of_thanks_must_say_that_it_holds_investigators(whom, found):
    others = ["Karin Berg", "Joana Silva", "Pavel Novak", "Luc Moreau", "Simon Hale", "Greta Holm"]
    zones = article(*section("Acknowledgements", f"We acknowledge {whom} {', '.join(PEOPLE + others)}."))
    zones[1] = Zone("Helen Marsh, David Osei, Ingrid Falk", "authors", region="front")
    assert bool(texts(zones)) == found


@pytest.mark.parametrize("method", ["improved", "paper"])
def test_an_empty_article(method):
    assert find_zones([], method=method) == []


def test_a_thanked_writer_is_left_out_of_the_names():
    [found] = find_zones(article(*section("Acknowledgements", f"{LIST} We thank Julia Roth for editorial help.")))
    assert found.names == PEOPLE


def test_a_tagged_list_is_used_and_lends_its_spellings():
    printed = "HERON Study Group: A. Lindqvist, P. Okafor, M. Tan, Olga Haddad, K. Berg."
    zones = article(Zone(", ".join(PEOPLE), "members", names=PEOPLE), *section("Appendix", printed))
    zones = [Zone(**each) for each in json.loads(json.dumps([zone._asdict() for zone in zones]))]
    assert [each.names for each in find_zones(zones)] == [PEOPLE, [*PEOPLE[:3], "Olga Haddad", "K. Berg"]]
    assert texts(zones, tagged=False) == [printed]


def test_the_eighteen_features():
    zones = article(*section("Acknowledgements", LIST))
    tally = tallies(zones, outline(zones))
    rows = features(tally, tally.max(axis=0))
    heading, listing, references, reference = (dict(zip(FEATURES, row, strict=True)) for row in rows[-4:])
    assert len(FEATURES) == 18
    assert heading["section name"] == heading["section name zone"] == references["references section name"] == 1
    assert listing["corporate author name"] == listing["common corporate author word"] == 1
    assert listing["last and first names"] == pytest.approx(12 / 18)
    assert [reference[name] for name in ("journal name", "year", "pagination")] == [1, 1, 1]
    assert [listing[name] for name in ("journal name", "year", "pagination")] == [0, 0, 0]


@pytest.mark.parametrize(
    ("heading", "post", "group"),
    [
        ("Notes", [1, 1, 1, 1, 0, 1, 1], [1, 2, 3, 5, 6]),
        ("Notes", [1, 1, 1, 0, 0, 1, 1], [1, 2]),
        ("Liaisons", [0, 1, 1, 1, 1, 1, 1], []),
    ],
)
def test_merging_crosses_one_miss_and_obeys_headings(heading, post, group):
    zones = section(heading, *PEOPLE)
    assert merge(2, np.array(post), zones, tallies(zones, outline(zones))) == group


def test_a_stored_svm_decides_as_scikit_learn_does():
    rows = np.random.default_rng(0).random((80, 4))
    labels = rows[:, 0] > rows[:, 1]
    stored = Svm.from_arrays(fit(rows, labels, np.ones(80), cost=2, gamma=0.7).to_arrays("it"), "it")
    margins = SVC(C=2, gamma=0.7).fit(rows, labels).decision_function(rows)
    assert stored.predict(rows, step=7) == pytest.approx(1 / (1 + np.exp(-3 * margins)), abs=1e-4)


def test_both_systems_learn_from_labels():
    zones = article(*section("Acknowledgements", "We thank Julia Roth for her help.", LIST))
    taught = [Labelled(zones, [int(zone.text == LIST) for zone in zones])] * 10
    for model in (train([examples(each) for each in taught]), train_paper(taught)):
        assert [zones[each.index].text for each in from_text(zones, model)] == [LIST]
