"""Answers in the investigators queue, and what follows from them."""

from random import Random

import pytest

from curation.actions.entries import Entry
from curation.actions.undo import redo, undo
from curation.errors import Refused
from curation.formats import limits
from curation.models import Article, Author, Code, Decision, Relation
from curation.queries import desk
from tests.api.calling import Api
from tests.article_files import ORCID, contrib
from tests.curation.desk import client_of, post, screen, store, submit
from tests.curation.groups import (
    ARTICLE,
    GROUP,
    LIST,
    NAMES,
    OTHER_ORCID,
    accept,
    full_text,
    investigators,
    load_files,
    review,
)
from tests.curation.loading import export, load
from tests.curation.study import by


@pytest.fixture(autouse=True)
def study(tmp_path, db):
    load_files(tmp_path, {"a.xml": full_text()})


def tie(name="", **more):
    author = Author.at_desk.get(name=name).pk if name else None
    return Entry(author, Code.objects.get(key="Equity").pk, "Quillotex", **more)


def answer(client, names, key=None, **fields):
    shown = review()
    given = {"article_id": shown.source.article_id, "version": shown.version, "names": names} | fields
    return post(client, "investigators", key, **given)


def test_an_answer_is_stored_once_and_a_stale_one_is_refused(coder, other_coder, client):
    ours, version = client_of(coder), review().version
    assert answer(client, NAMES).status_code in (302, 401)
    replies = [answer(ours, NAMES, "same", version=version).json() for _ in range(2)]
    assert replies[0] == replies[1] and replies[0]["message"] == f"Accepted 6 investigators of {ARTICLE}"
    assert answer(client_of(other_coder), [], version=version).status_code == 409
    assert investigators() == sorted(NAMES) and Decision.objects.count() == 1


@pytest.mark.parametrize(
    ("names", "fields", "message"),
    [
        (["Ann Lee; Bo Li"], {}, "not one person's name"),
        (["12."], {}, "not one person's name"),
        (["x" * 1001], {}, "limit for a name is 1,000"),
        (NAMES, {"zones": [999]}, "no such zone"),
        (NAMES, {"article_id": 10**9}, "not in the investigators queue"),
        ("Ann", {}, "not understood"),
    ],
)
def test_bad_input_changes_nothing(coder, names, fields, message):
    reply = answer(client_of(coder), names, **fields)
    assert reply.status_code == 400 and message in reply.json()["message"]
    assert not Decision.objects.exists() and not investigators()


def test_the_limit_counts_the_byline_and_not_the_withdrawn(coder, monkeypatch):
    monkeypatch.setattr(limits, "AUTHORS_PER_ARTICLE", 7)
    with pytest.raises(Refused, match="8 authors and investigators, and the limit is 7"):
        accept(coder)
    accept(coder, NAMES[:5])
    accept(coder, NAMES[1:])
    assert investigators() == sorted(NAMES[1:])


def test_nobody_is_listed_twice_and_namesakes_are_told_apart(coder):
    Author.objects.filter(name="Birch, Bo").update(fields={"orcid": ORCID})
    names = ["A. Ash", f"Bo Maple | {ORCID}", "Wei Li | Fen", "Li, Wei", "Wei Li | Bog", "Al Ash", "", "Al Ash"]
    assert "3 investigators of 10.5555/one, beside 2 in its byline" in accept(coder, names).summary
    assert investigators() == ["Al Ash", "Wei Li", "Wei Li"]


def test_only_an_orcid_joins_investigators_across_articles(tmp_path, coder):
    load_files(tmp_path, {"b.xml": full_text(doi="10.5555/two")})
    for article in (ARTICLE, "10.5555/two"):
        accept(coder, [f"Maria Garcia | Fen | {OTHER_ORCID}", "David Miller"], article)
    identifiers = Author.objects.filter(investigator=True).values_list("name", "identifier").distinct()
    assert sorted(name for name, _ in identifiers) == ["David Miller", "David Miller", "Maria Garcia"]


def test_claims_progress_and_navigation(tmp_path, coder, other_coder, curator):
    load_files(tmp_path, {"b.xml": full_text(doi="10.5555/two")})
    shown = [client_of(each).get("/investigators/").context.get("article") for each in (coder, other_coder, curator)]
    assert [each and each.identifier for each in shown] == [ARTICLE, "10.5555/two", None]
    accept(coder, identifier=ARTICLE)
    home = client_of(coder).get("/")
    assert home.context["investigators"] == {"articles": 2, "waiting": 1, "answered": 1, "people": 6}
    assert 'href="/investigators/" data-go' in home.text


def test_the_api_lists_shows_and_answers(coder):
    api = Api(coder)
    [row] = api.get("/api/queues/investigators/").json()["results"]
    shown = api.get(f"/api/queues/investigators/{row['article_id']}/").json()
    assert [shown["zones"][each]["names"] for each in shown["chosen"]] == [NAMES]
    given = {key: shown[key] for key in ("article_id", "version", "names")}
    assert api.post("/api/decisions/investigators/", key="one", **given).status_code == 200
    assert api.get("/api/queues/investigators/").json()["results"] == []
    authors = api.get(f"/api/articles/{row['article_id']}/").json()["authors"]
    assert [each["investigator"] for each in authors] == [False] * 2 + [True] * 6


def test_an_undo_loses_no_relation_and_tells_of_no_blind_one(tmp_path, coder, other_coder, curator):
    decision = accept(curator)
    store(coder, ARTICLE, tie("Maria Garcia"))
    undo(by(curator), decision.pk)
    roles = {name: role for _, name, *_, role in desk.describe(Article.objects.get())["authors"]}
    assert investigators() == [] and {roles[name] for name in NAMES} == {"withdrawn"}
    assert screen(client_of(coder), article=Article.objects.get().pk)["supersedes"]

    store(other_coder, ARTICLE, tie(new_author="Maria Garcia"))
    [row] = export(tmp_path, "relations")
    assert (row["author_name"], row["investigator"], row["basis"]) == ("Maria Garcia", "yes", "agreed")
    assert investigators() == ["Maria Garcia"]
    again = redo(by(curator), decision.pk)
    assert investigators() == sorted(NAMES)
    undo(by(curator), again.pk)
    assert export(tmp_path, "relations") == [row]


def test_new_full_text_and_a_correction_keep_an_investigators_relation(tmp_path, coder, other_coder, curator):
    first = accept(curator)
    for each in (coder, other_coder):
        store(each, ARTICLE, tie("Maria Garcia"))
    [row] = export(tmp_path, "relations")
    load_files(tmp_path, {"a.xml": full_text(listed=LIST.replace("Maria Garcia", "Sarah Klein"))})
    assert investigators() == sorted(NAMES) and review().names == [*NAMES, "Sarah Klein"]
    second = accept(curator, [*NAMES[1:], "Sarah Klein"])
    assert export(tmp_path, "relations") == [row]
    for decision in (second, first):
        undo(by(curator), decision.pk)
        assert export(tmp_path, "relations") == [row]
    redo(by(curator), second.pk)
    accept(curator, ["Maria L Garcia"])
    assert export(tmp_path, "relations") == [row | {"author_name": "Maria L Garcia"}]


def test_a_draft_that_names_a_withdrawn_investigator_is_still_taken(coder, curator):
    decision, client = accept(curator), client_of(coder)
    data = screen(client)
    undo(by(curator), decision.pk)
    assert submit(client, data, tie("Maria Garcia")).status_code == 200


def test_a_person_whom_a_blind_coder_added_becomes_the_investigator(tmp_path, coder, curator):
    store(coder, ARTICLE, tie(new_author="Garcia M"), tie(new_author="Hushmere, Al"))
    assert "Maria Garcia" in review().names
    accept(curator)
    assert Relation.objects.filter(author__name="Maria Garcia", author__investigator=True).count() == 1
    assert not any(word in str(export(tmp_path, "authors")) for word in ("Garcia M", "Hushmere"))


def test_an_undo_makes_an_added_author_one_again(coder, other_coder, curator):
    for each in (coder, other_coder):
        store(each, ARTICLE, tie(new_author="Garcia M"))
    decision = accept(curator)
    assert "Garcia M" in investigators() and len(investigators()) == 6
    undo(by(curator), decision.pk)
    assert investigators() == [] and Author.objects.filter(name="Garcia M").exists()


def test_the_list_is_always_the_latest_standing_answer(curator):
    random, standing, undone = Random(4), {}, {}
    for _ in range(40):
        step = random.random()
        if step < 0.4 and standing:
            undo(by(curator), pk := random.choice(list(standing)))
            undone[pk] = standing.pop(pk)
        elif step < 0.55 and undone and max(undone) > max(standing, default=0):
            standing[redo(by(curator), max(undone)).pk] = undone[max(undone)]
        else:
            names = random.sample(NAMES, random.randint(0, 6))
            standing[accept(curator, names).pk] = names
        assert investigators() == sorted(standing[max(standing)] if standing else [])
    assert Author.with_staged.count() == 2 + len(NAMES)


def test_undoing_an_earlier_answer_names_the_later_one(coder):
    first, second = accept(coder), accept(coder, NAMES[:1])
    assert f"because of decision {second.pk}" in undo(by(coder), first.pk).summary
    with pytest.raises(Refused, match="answered again"):
        redo(by(coder), first.pk)


def test_the_authors_export_loads_back(tmp_path, coder):
    accept(coder, [f"Maria Garcia | Fen | {OTHER_ORCID}", "David Miller"])
    rows = export(tmp_path, "authors")
    assert [row["investigator"] for row in rows] == ["", "", "yes", "yes"]
    text = (tmp_path / "exported.csv").read_text(encoding="utf-8-sig")
    assert "nothing changed" in load(tmp_path, text)
    load(tmp_path, "article_id,statement\nCOPY,None.\n", text.replace(f"\n{ARTICLE},", "\nCOPY,"))
    assert export(tmp_path, "authors")[4:] == [row | {"article_id": "COPY"} for row in rows]


def test_a_table_neither_demotes_an_author_nor_loses_its_own_investigators(tmp_path, coder):
    load(tmp_path, f"article_id,author_name,Investigator\n{ARTICLE},Ann Ash,TRUE\n{ARTICLE},Laura Rossi,Yes\n")
    undo(by(coder), accept(coder).pk)
    assert investigators() == ["Laura Rossi"]


def test_a_byline_that_comes_later_takes_its_author_from_the_investigators(tmp_path, coder):
    decision = accept(coder)
    load_files(tmp_path, {"a.xml": full_text(contrib("Garcia", "M") + GROUP)})
    assert "Maria Garcia" not in investigators() and Author.objects.count() == 8
    undo(by(coder), decision.pk)
    assert Author.objects.get(position=3).name == "Maria Garcia" and Author.objects.count() == 3
