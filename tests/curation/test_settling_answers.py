"""Storing answers, and what several coders' answers come to."""

from importlib import import_module
from random import Random

import pytest
from django.apps import apps

from curation.actions.adjudicate import adjudicate
from curation.actions.batches import Rules, create_batch
from curation.actions.undo import undo
from curation.alignment import Tie
from curation.errors import Refused
from curation.models import Coding, Question, Relation, Settlement, Study
from curation.queries.adjudication import compare
from curation.queries.codings import Coded, Side
from curation.queries.sentences import sentences
from curation.queries.settled import settled_answers, settled_columns, settled_ties, settled_versions
from curation.settling import settlement_of
from linking.text.unfunded import says_unfunded
from tests.curation.desk import article, client_of, entry, load_articles, screen, store, submit
from tests.curation.study import by, load_codings, name, status


@pytest.fixture(autouse=True)
def pk(tmp_path, db):
    Question.objects.create(about="article", form="number", key="patients", label="Patients")
    return load_articles(tmp_path, ["A"])[0].pk


def settle(user, *entries, **more):
    return adjudicate(by(user), article("A").pk, compare(article("A"), Study.get()).version, entries, **more)


def test_silence_and_wording_contradict_nobody(pk, coder, other_coder):
    store(coder, "A", entry("A", "Zorvane", answers={"past": "yes"}), patients="12.0", outside_text="Ash: fees.")
    assert settled_answers() == {}
    store(other_coder, "A", "Zorvane", patients="12", exclude="No", outside_text="Birch: none.")
    assert status("A") == "agreed" and settled_columns().answers == {0: {"past": "yes"}}
    assert settled_answers() == {pk: {"patients": "12", "exclude": "no", "outside_text": "Birch: none.\n\nAsh: fees."}}


def test_a_name_from_the_outside_text_is_traced_to_its_sentence(pk, coder, other_coder):
    for user in (coder, other_coder):
        store(user, "A", "Orbisant", outside_text="Ash was paid by Orbisant.")
    [found] = sentences([name("Orbisant").pk], [pk])
    assert found.name == "Orbisant" and found.before.endswith("Ash was paid by ")


def test_a_differing_answer_is_disputed_settled_and_withdrawn(pk, coder, other_coder, curator):
    store(coder, "A", exclude="no", patients="5")
    store(other_coder, "A", exclude="duplicate", patients="5")
    disputed = {pk: {"exclude": ["no", "duplicate"]}}
    assert status("A") == "disputed" and settled_answers().disputed == disputed
    assert "(disputed)" in client_of(curator).get(f"/articles/{pk}/").text
    with pytest.raises(Refused):
        settle(curator, answers={"exclude": ""})
    decision = settle(curator, answers={"exclude": "retracted", "patients": ""})
    assert status("A") == "adjudicated" and settled_answers() == {pk: {"exclude": "retracted"}}
    undo(by(curator), decision.pk)
    assert status("A") == "disputed" and settled_answers() == {pk: {"patients": "5"}}
    assert settled_answers().disputed == disputed


def test_the_upgrade_derives_what_settling_does(tmp_path):
    rows = [("D", "ana", "Zorvane"), ("D", "ben", "Zorvane", "Equity"), ("D", "ben", "Orbis"), ("S", "ana", "Orbis")]
    load_codings(tmp_path, rows)
    derived = list(Settlement.objects.order_by("id").values())
    assert [bool(each["either"]) for each in derived] == [True, False]
    Settlement.objects.update(either=None, codebook_version=0)
    migration = import_module("curation.migrations.0004_default_questions")
    migration.date_codes_and_settlements(apps, None)
    migration.bound_disputes(apps, None)
    assert list(Settlement.objects.order_by("id").values()) == derived


def test_a_differing_detail_is_disputed_and_bounded(coder, other_coder):
    store(coder, "A", entry("A", "Zorvane", answers={"recipient": "self"}), "Quillotex")
    store(other_coder, "A", entry("A", "Zorvane", answers={"recipient": "family"}))
    assert status("A") == "disputed" and settled_columns().answers == {0: {"recipient": "(disputed)"}}
    either = settled_columns(either=True)
    assert len(either.name) == 3 and [each["recipient"] for each in either.answers.values()] == ["self", "family"]


def test_a_later_coding_fills_a_gap_or_contests_the_consensus(pk, coder, other_coder, curator):
    store(coder, "A", exclude="no")
    store(other_coder, "A", exclude="duplicate")
    settle(curator, answers={"exclude": "no"})
    store(coder, "A", exclude="no", patients="7")
    assert status("A") == "adjudicated" and settled_answers()[pk] == {"exclude": "no", "patients": "7"}
    store(coder, "A", exclude="retracted")
    assert status("A") == "disputed" and settled_answers().disputed[pk] == {"exclude": ["no", "retracted"]}


def test_an_adjudication_that_knows_of_no_answers_loses_and_settles_none(pk, coder, other_coder, curator):
    store(coder, "A", entry("A", "Zorvane", answers={"past": "yes"}), "Quillotex", exclude="no", patients="1")
    store(other_coder, "A", "Zorvane", exclude="no", patients="2")
    settle(curator, entry("A", "Zorvane"))
    assert status("A") == "disputed" and settled_answers()[pk] == {"exclude": "no"}
    assert [tie.answers for tie in settled_ties()] == [{"past": "yes"}]
    settle(curator, entry("A", "Zorvane"), answers={"patients": "3"})
    settle(curator)
    assert status("A") == "adjudicated" and settled_answers()[pk] == {"patients": "3"}


def test_a_submission_that_knows_of_no_answers_is_taken_and_loses_none(pk, coder):
    Question.objects.filter(key="patients").update(required=True)
    client, tie = client_of(coder), entry("A", "Zorvane")
    assert submit(client, screen(client), tie).status_code == 200
    assert "needs an answer" in submit(client, screen(client, article=pk), tie, answers={}).text
    submit(client, screen(client, article=pk), tie._replace(answers={"past": "yes"}), answers={"patients": "4"})
    submit(client, screen(client, article=pk), tie)
    assert Coding.objects.count() == 3 and Coding.objects.get(current=True).answers == {"patients": "4"}
    assert Relation.objects.get(coding__current=True).answers == {"past": "yes"}
    assert "Patients: 4" in client.get("/code/mine/").text


@pytest.mark.parametrize(
    "answers",
    [{"patients": "1,5"}, {"patients": "nan"}, {"exclude": "maybe"}, {"past": "yes"}, {"outside_text": "x" * 100_001}],
)
def test_a_bad_answer_is_refused(coder, answers):
    with pytest.raises(Refused):
        store(coder, "A", **answers)
    assert not Coding.objects.exists()


def test_a_number_has_one_spelling():
    read = Question(form="number").read
    assert [read(each) for each in ("1200", "+1200.00", "-0", ".50", " ")] == ["1200", "1200", "0", "0.5", ""]
    assert read("123456789012345.123456789012345") == "123456789012345.123456789012345"


def test_a_definite_type_outweighs_one_or_more(coder, other_coder):
    vague = [entry("A", "Zorvane", how, answers={"one_or_more_types": "yes"}) for how in ("Consultant", "Equity")]
    for user in (coder, other_coder):
        store(user, "A", *vague, "Zorvane")
    assert entry("A", "Zorvane").relationship in [tie.relationship for tie in settled_ties()]


def test_settling_conflicts_does_not_renew_the_codebook_version(pk, coder, other_coder, curator):
    store(coder, "A", "Zorvane")
    Study.objects.update(codebook_version=5)
    store(other_coder, "A")
    settle(curator)
    assert settled_versions() == {pk: 1}
    store(coder, "A")
    assert settled_versions() == {pk: 5}


def test_practice_shows_answers_beside_the_consensus(pk, coder, other_coder, curator, admin):
    create_batch(admin, Rules("Try"), [pk], practice=True)
    for user, patients in ((coder, "31"), (other_coder, "42"), (curator, "42")):
        store(user, "A", entry("A", "Zorvane", answers={"unpaid": "yes"}), patients=patients)
    shown = client_of(coder).get(f"/code/practice/{pk}/")
    assert [row[1:] for row in shown.context["answers"]] == [("31", "42")] and "Unpaid" in shown.text
    start = screen(client_of(curator), article=pk, consensus=1)
    assert start["answers"] == {"patients": "42"} and start["earlier"][0]["answers"] == {"unpaid": "yes"}


def test_either_holds_every_coders_ties_and_no_fewer_than_are_settled():
    random = Random(1)
    for _ in range(300):
        sides = []
        for coder in range(random.randint(2, 3)):
            ties = {Tie(1, random.randint(1, 2), random.randint(1, 3), None) for _ in range(random.randint(0, 4))}
            details = {tie: {"past": random.choice(["yes", "no"])} for tie in sorted(ties) if random.random() < 0.5}
            sides.append(Side(coder, coder, sorted(ties), tie_answers=details))
        settled = settlement_of(Coded(1, sides))
        flat = settled.either[0] if settled.in_dispute else settled.ties
        found = {tuple(flat[start : start + 3]) for start in range(0, len(flat), 4)}
        assert found == {tie[:3] for side in sides for tie in side.ties} and len(flat) >= len(settled.ties)
        assert settlement_of(Coded(1, sides[::-1])).in_dispute == settled.in_dispute


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ("Funding: None.", True),
        ("This research received no specific grant from any agency.", True),
        ("The study had no external funding.", True),
        ("Role of the funding source: None of them had a role.", False),
        ("The study has no funding from industry.", False),
        ("No funding source had a role in the design.", False),
        ("The authors declare no competing interests.", False),
    ],
)
def test_only_a_statement_that_says_so_starts_as_unfunded(statement, expected):
    assert says_unfunded(statement) is expected


@pytest.mark.parametrize("order", [1, -1])
def test_one_or_more_types_has_the_answers_that_none_of_them_contradicts(coder, other_coder, order):
    vague = {"one_or_more_types": "yes"}
    ties = [entry("A", "Zorvane", answers=vague | {"past": "yes", "unpaid": "yes"})]
    ties += [entry("A", "Zorvane", "Equity", answers=vague | {"past": "no"})]
    for user in (coder, other_coder):
        store(user, "A", *ties[::order])
    assert [tie.answers for tie in settled_ties()] == [vague | {"unpaid": "yes"}]
