from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db import connection
from django.test import Client
from django.utils import timezone

from curation.models import Article, Claim, Coding, User
from tests.curation.loading import export
from tests.curation.study import load_codings, members, name, post, recluster, status

ROWS = [
    ("SAME", "coder", "Zorvane"),
    ("SAME", "ben", "Zorvane"),
    ("TYPO", "coder", "Quillotex Pharmaceuticals"),
    ("TYPO", "ben", "Quillotex Pharmaceutical"),
    ("MINE", "coder", "Zorvane"),
    ("MINE", "ben", "Marbrelle"),
    ("MANY", "ana", "Zorvane"),
    ("MANY", "ben", "Zorvane", "Equity"),
    ("MANY", "ana", "Tessidor", "Award", "Birch", "hospital"),
    ("MANY", "ben", "Tessidor", "Award", "Birch", "academic"),
    ("MANY", "ana", "Orbisant", "Patent"),
    ("MANY", "ana", "Hawthrex", "Fellowship"),
    ("MANY", "ben", "Hawthrex", "Fellowship"),
]


@pytest.fixture(autouse=True)
def study(tmp_path, client, coder):
    load_codings(tmp_path, ROWS)
    recluster()
    client.force_login(coder)


def opened(client, identifier):
    return client.get(f"/adjudicate/?article={Article.objects.get(identifier=identifier).pk}").context


def settle(client, identifier, change=lambda entries: entries, **fields):
    data = opened(client, identifier)["data"]
    entries = change([line["best"] for line in data["lines"].values()])
    return post(
        client, "adjudicate", **{"article_id": data["article"], "version": data["version"], **fields}, entries=entries
    )


def settled(folder, identifier):
    rows = export(folder, "relations")
    return sorted((row["relationship"], row["organisation"]) for row in rows if row["article_id"] == identifier)


def test_articles_that_agree_given_the_dyads_settle_by_themselves(tmp_path):
    assert [status(each) for each in ("SAME", "TYPO", "MINE")] == ["agreed", "agreed", "disputed"]
    assert settled(tmp_path, "TYPO") == [("Consultant", "Quillotex Pharmaceuticals")]
    assert str(name("Quillotex Pharmaceutical").cluster) == "Quillotex Pharmaceuticals"


def test_a_disputed_article_gives_the_ties_that_both_found(tmp_path):
    assert settled(tmp_path, "MANY") == [("Award", "Tessidor"), ("Fellowship", "Hawthrex"), ("disputed", "Zorvane")]


def test_each_conflict_is_named_and_no_coder_is(client):
    context = opened(client, "MANY")
    assert len(context["comparison"].conflicts) == 3 and len(context["comparison"].agreed) == 1
    page = client.get("/adjudicate/").text
    assert all(f">{conflict}" in page for conflict in ("only ", "organisation type<", "relationship<"))
    assert "ben" not in page and "Coding by" not in client.get(context["article"].get_absolute_url()).text


def test_the_queue_prefers_what_a_person_did_not_code_and_keeps_it_for_them(client, other_coder):
    assert [str(client.get("/adjudicate/").context["article"]) for _ in range(2)] == ["MANY", "MANY"]
    other = Client()
    other.force_login(other_coder)
    assert str(other.get("/adjudicate/").context["article"]) == "MINE"


def test_an_abandoned_article_comes_back(client, other_coder):
    settle(client, "MINE")
    client.get("/adjudicate/")
    client.force_login(other_coder)
    assert "article" not in client.get("/adjudicate/").context
    Claim.objects.update(expires_at=timezone.now())
    assert str(client.get("/adjudicate/").context["article"]) == "MANY"


@pytest.mark.django_db(transaction=True)
def test_people_who_ask_at_once_get_different_articles(tmp_path):
    load_codings(tmp_path, [(f"X{n}", coder, f"{coder} {n}") for n in range(8) for coder in ("ana", "ben")])

    def ask(user):
        client = Client()
        client.force_login(user)
        page = client.get("/adjudicate/").text
        connection.close()
        return page.split('<h1><a href="')[1].split('"')[0]

    with ThreadPoolExecutor(8) as threads:
        assert len(set(threads.map(ask, [User.objects.create(username=f"user{n}") for n in range(8)]))) == 8


def test_a_consensus_keeps_the_originals_and_can_be_undone(tmp_path, client):
    before = export(tmp_path, "codings")
    settle(client, "MINE", lambda entries: [entries[0] | {"organisation": "Vellacourt  Trust"}])
    assert status("MINE") == "adjudicated" and settled(tmp_path, "MINE") == [("Consultant", "Vellacourt Trust")]
    assert members("Vellacourt Trust") == {"Vellacourt Trust"} and export(tmp_path, "codings") == before
    undone = post(client, "undo").json()["undoes"]
    assert status("MINE") == "disputed" and name("Vellacourt Trust").cluster is None
    post(client, "redo", decision_id=undone)
    assert settled(tmp_path, "MINE") == [("Consultant", "Vellacourt Trust")]


def test_undoing_a_correction_brings_back_the_first_consensus(tmp_path, client):
    settle(client, "MINE")
    settle(client, "MINE", lambda entries: [])
    assert settled(tmp_path, "MINE") == []
    post(client, "undo")
    assert settled(tmp_path, "MINE") == [("Consultant", "Zorvane")]


def test_the_second_of_two_adjudicators_is_told(client):
    version = opened(client, "MINE")["data"]["version"]
    settle(client, "MINE")
    assert settle(client, "MINE", version=version).status_code == 409
    assert Coding.objects.filter(is_consensus=True).count() == 1


@pytest.mark.parametrize("wrong", [{"author": 10**9}, {"relationship": 10**9}, {"organisation": "x" * 1001}])
def test_a_bad_relation_is_refused_whole(client, wrong):
    assert settle(client, "MANY", lambda entries: [*entries, entries[0] | wrong]).status_code == 400
    assert status("MANY") == "disputed"


def test_same_organisation_is_part_of_the_one_decision(tmp_path, client):
    settle(client, "MINE", same=[[name("Zorvane").pk, name("Marbrelle").pk]])
    for _ in range(2):
        assert members("Zorvane") == {"Zorvane", "Marbrelle"}
        assert [row["state"] for row in export(tmp_path, "dyads") if row["article_id"] == "MINE"] == ["confirmed"]
        recluster()
    post(client, "undo")
    assert members("Zorvane") == {"Zorvane"} and status("MINE") == "disputed"


def test_a_later_coding_is_set_against_the_consensus(tmp_path, client):
    settle(client, "MINE")
    load_codings(tmp_path, [("MINE", "cy", "Orbisant")])
    assert status("MINE") == "disputed"
    [line] = opened(client, "MINE")["comparison"].conflicts
    assert {str(cell.name) for cell in line.cells} == {"Zorvane", "Orbisant"}


def test_rejecting_a_dyad_reopens_its_dispute_and_outlasts_a_recluster(client):
    pair = {"a": name("Quillotex Pharmaceuticals").pk, "b": name("Quillotex Pharmaceutical").pk}
    [question] = client.get("/dyads/?list=automatic").context["questions"]
    assert question.sentence.name == "Quillotex Pharmaceuticals"
    post(client, "answer", answer="unsure", **pair)
    assert client.get("/dyads/").context["counts"] == {"doubtful": 0, "automatic": 0, "unsure": 1}
    post(client, "answer", answer="different", **pair)
    recluster()
    assert status("TYPO") == "disputed" and len(members("Quillotex Pharmaceuticals")) == 1
    assert "question" in post(client, "answer", answer="same", **pair).json()
    post(client, "undo")
    assert status("TYPO") == "agreed"


def test_a_placeholder_does_not_merge_the_organisations_that_it_was_matched_with(tmp_path, client):
    rows = [("P1", "ana", "Zorvane"), ("P2", "ana", "Marbrelle")]
    load_codings(tmp_path, rows + [(article, "ben", "Unspecified entity") for article in ("P1", "P2")])
    settle(client, "MINE", same=[[name("Zorvane").pk, name("Marbrelle").pk]])
    post(client, "undo")
    for article, _, text in rows:
        assert settle(client, article, same=[[name(text).pk, name("Unspecified entity").pk]]).status_code == 200
    assert members("Zorvane") == {"Zorvane"} and status("MINE") == "disputed"


def test_a_corrected_coding_keeps_the_draft_of_the_rows_that_it_leaves_alone(tmp_path, client):
    before = opened(client, "MANY")["data"]
    load_codings(tmp_path, [row for row in ROWS if row[:2] == ("MANY", "ana") and row[2] != "Orbisant"])
    after = opened(client, "MANY")["data"]
    assert after["version"] != before["version"] and len(after["lines"]) == 3
    assert all(before["lines"].get(key) == line for key, line in after["lines"].items())


def test_keeping_a_tie_that_two_of_three_coders_spelt_differently_keeps_it_once(tmp_path, client):
    load_codings(tmp_path, [("TYPO", "cy", "Orbisant", "Patent")])
    lines = opened(client, "TYPO")["data"]["lines"].values()
    kept = sorted(entry["organisation"] for line in lines for entry in line["both"])
    assert kept == ["Orbisant", "Quillotex Pharmaceuticals"]


def test_a_placeholder_is_not_offered_as_the_same_as_a_named_organisation(tmp_path, client):
    rows = [(f"P{n}", "ben", "Unspecified entity") for n in range(3)]
    load_codings(tmp_path, [("P0", "ana", "Dunmarrow"), *rows])
    [line] = opened(client, "P0")["data"]["lines"].values()
    assert line["names"] is None and line["best"]["organisation"] == "Dunmarrow"
