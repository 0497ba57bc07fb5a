"""What the Code screen sends: codings, drafts and skips."""

import pytest
from django.utils import timezone

from curation.models import Assignment, Code, Coding
from tests.curation.desk import article, client_of, entry, load_articles, save_draft, screen, skip, store, submit
from tests.curation.study import load_codings, recluster, status


@pytest.fixture
def client(tmp_path, coder):
    load_articles(tmp_path, "AB")
    return client_of(coder)


def test_a_coding_sent_twice_is_stored_once(client):
    data = screen(client)
    replies = [submit(client, data, entry("A", "Zorvane", span=(20, 27)), key="k", seconds=40) for _ in range(2)]
    assert [reply.json()["message"] for reply in replies] == ["Submitted A: 1 relation"] * 2
    assert (Coding.objects.get().seconds, screen(client)["article"]) == (40, article("B").pk)


def test_a_correction_supersedes_and_a_stale_page_is_refused(client):
    stale = screen(client)
    submit(client, stale, entry("A", "Zorvane", span=(20, 27)), note="Odd", seconds=40)
    assert submit(client, stale).status_code == save_draft(client, stale, {"groups": []}).status_code == 409
    assert skip(client, stale, "Too late").status_code == 409
    again = screen(client, article=stale["article"])
    assert [each["span"] for each in again["earlier"]] == [(20, 27)] and again["fields"] == {"note": "Odd"}
    assert submit(client, again, seconds=5).status_code == 200
    assert list(Coding.objects.order_by("id").values_list("current", "seconds")) == [(False, 40), (True, None)]
    assert status("A") == "open"


def test_coding_a_closed_article_is_marked_not_blind(client, other_coder, admin):
    store(other_coder, "A", "Zorvane")
    store(admin, "A", "Zorvane")
    submit(client, screen(client, article=article("A").pk))
    assert not Coding.objects.latest("id").blind and status("A") == "disputed"


@pytest.mark.parametrize(
    "change",
    [{"span": (5, 5000)}, {"span": (7, 3)}, {"organisation": "x" * 1001}, {"relationship": 10**6}, {"author": 10**6}],
)
def test_a_bad_relation_is_refused_and_the_draft_kept(client, change):
    data = screen(client)
    save_draft(client, data, {"groups": [1]})
    added = entry("A", "Quillotex", author=None, new_author="Cedar")
    assert submit(client, data, added, entry("A", "Zorvane")._replace(**change)).status_code == 400
    assert not Coding.objects.exists() and screen(client)["draft"] == {"groups": [1]}


def test_only_an_article_that_was_handed_over_can_be_coded(client):
    other = {"article": article("B").pk, "supersedes": None}
    assert submit(client, other).status_code == save_draft(client, other, {}).status_code == 400
    assert submit(client, screen(client), entry("B", "Zorvane")).status_code == 400


def test_a_draft_builds_on_the_version_that_was_seen(client):
    data = screen(client)
    assert [save_draft(client, data, {"n": 1}).status_code for _ in range(2)] == [200, 200]
    refused = save_draft(client, data, {"n": 2}, "other window", seen=[""])
    assert (refused.status_code, refused.json()["draft"]) == (409, {"n": 1})
    assert save_draft(client, data, {"n": 3}, "v3", seen=["", "v1", "v2"]).status_code == 200


def test_a_skipped_article_goes_to_others_and_can_be_taken_up_again(client, other_coder):
    data = screen(client)
    assert skip(client, data, " ").status_code == 400
    assert skip(client, data, "My own paper").status_code == skip(client, data, "My own paper").status_code == 200
    assert screen(client)["article"] == article("B").pk and "My own paper" in client.get("/code/mine/").text
    assert screen(client_of(other_coder))["article"] == data["article"]
    assert submit(client, screen(client, article=data["article"])).status_code == 200
    assert not Assignment.objects.exclude(skip_reason="").exists()


def test_names_complete_from_closed_articles(tmp_path, client):
    load_codings(tmp_path, [("C", "ana", "Zörvane Inc"), ("C", "ana", "Quillotex")])
    assert client.get("/code/names/", {"q": "zor"}).json() == {"names": ["Zörvane Inc"]}


def test_the_screen_knows_which_codes_live_on(client):
    old, new = (Code.objects.get(key=key) for key in ("Honorarium", "Personal fees"))
    Code.objects.filter(pk=old.pk).update(retired=True, merged_into=new)
    shown = {code["id"]: code for code in screen(client)["codes"]}
    assert shown[old.pk]["retired"] and shown[old.pk]["survivor"] == new.pk and shown[new.pk]["definition"]


def test_home_offers_coding_first(client):
    assert "Next: code" in client.get("/").text
    for _ in "AB":
        submit(client, screen(client), seconds=75)
    home = client.get("/").text
    assert "Next: code" not in home and "1 min 15 s" in home and screen(client) is None


def test_home_says_that_a_recluster_follows_and_then_leads_to_the_results(client, other_coder, curator):
    for identifier in "AB":
        submit(client, screen(client), entry(identifier, "Zorvane"))
        store(other_coder, identifier, "Zorvane")
    assert "starts by itself" in client.get("/").text and "Nothing is waiting for you" in client.get("/").text
    recluster()
    home = client_of(curator).get("/").text
    assert "starts by itself" not in home and "Next: read the results" in home


@pytest.mark.parametrize(
    ("statement", "underlined"),
    [
        ("RP is an Institute (UK) Scientist, and studies AIDS.", ["RP"]),
        ("The UK Council paid Zorvane, Bethesda, MD; the MD trial; and RP.", ["RP"]),
        ("UK has shares. MD and UK: none. Funded by Zorvane (MD).", ["UK", "MD", "UK", "MD"]),
        ("Besides Zorvane, MD advised U.K. on it.", ["MD", "U.K."]),
    ],
)
def test_an_acronym_is_not_underlined_as_an_author(tmp_path, coder, statement, underlined):
    load_articles(tmp_path, "A", statement, ("Pell, R.", "Kent, U.", "Dunn, M.", "Stone, A.I.D."))
    assert [statement[start:end] for start, end, _ in screen(client_of(coder))["mentions"]] == underlined


def test_work_on_a_page_left_overnight_takes_its_place_again_or_says_that_it_is_gone(client, other_coder, admin):
    data, own = screen(client), Assignment.objects.filter(coder__username="coder")
    store(admin, "A")
    own.update(held_until=timezone.now())
    assert save_draft(client, data, {"n": 1}).json() == {}
    assert screen(client_of(other_coder))["article"] == article("B").pk

    own.update(held_until=timezone.now())
    store(other_coder, "A")
    assert "all the coders it needs" in save_draft(client, data, {"n": 2}).json()["warning"]
    assert own.get().draft == {"n": 2}


def test_a_correction_that_is_taken_back_leaves_no_draft(client):
    submit(client, screen(client), entry("A", "Zorvane"))
    data = screen(client, article=article("A").pk)
    assert save_draft(client, data, {"n": 1}).json() == save_draft(client, data, None, "v2", ["v1"]).json() == {}
    assert "Drafts and skipped" not in client.get("/code/mine/").text
    assert save_draft(client, data, {"n": 2}, "other window", ["v1"]).status_code == 200
