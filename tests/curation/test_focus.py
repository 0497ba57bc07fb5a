from random import Random

import pytest

from curation.actions import read_abstracts
from curation.actions.focus import match_maker
from curation.actions.terms import save_term
from curation.actions.undo import redo, undo
from curation.jobs.follow_focus import read_if_due, read_now
from curation.models import Article, Decision, Finding, FocusReading, FocusRules, Job, Term
from curation.queries.focus import focus_progress
from curation.queries.focus_reading import Basis, reading_is_due
from curation.queries.terms import Wording, term_version
from tests.api.calling import Api
from tests.curation.desk import client_of
from tests.curation.loading import coi, export, load
from tests.curation.study import by, name, post
from tests.curation.terms import (
    STUDIES_ZORVASTATIN,
    answer,
    fields_of_answer,
    load_articles_with_ties,
    load_study,
    shown,
    term,
    verdicts,
)

pytestmark = pytest.mark.django_db
PREDICTED = {("A1", "D1"): ("1", "predicted"), ("A1", "D2"): ("0", "predicted"), ("A2", "D2"): ("1", "predicted")}


def queued(user, query=""):
    return [each.article.identifier for each in client_of(user).get(f"/focus/{query}").context["shown"]]


def test_terms_are_found_on_loading_and_an_article_with_no_abstract_has_none(tmp_path, coder):
    assert "found in 2 of 2 abstracts" in load_study(tmp_path)
    assert verdicts(tmp_path) == PREDICTED
    page = client_of(coder).get(shown("A1").article.get_absolute_url()).text
    assert f'<mark class="term" data-terms="{term("D1").pk}">Zorvex</mark>' in page
    assert f'<mark class="term background" data-terms="{term("D2").pk}">quillomab</mark>' in page
    assert "(support " in page and "confidence " in page
    assert "What it studies" not in client_of(coder).get(shown("A3").article.get_absolute_url()).text
    assert "2 articles without an abstract" in coi("export", "focus", "--out", tmp_path / "focus.csv")


def test_a_study_without_terms_has_no_trace_of_them(tmp_path, coder):
    load_articles_with_ties(tmp_path)
    assert not reading_is_due() and not Job.objects.filter(kind="read abstracts").exists()
    home = client_of(coder).get("/").text
    assert "/focus/" not in home and "/product-ties/" not in home
    assert "has no term list" in client_of(coder).get("/focus/").text


def test_a_new_abstract_is_read_and_old_highlights_never_show_on_it(tmp_path, run_jobs):
    load_study(tmp_path)
    Article.objects.filter(identifier="A1").update(fields={"title": "<i>Short</i>", "abstract": "No Zorvex."})
    Article.objects.filter(identifier="A2").update(fields={})
    assert shown("A1").terms == []
    Job.objects.create(kind="load", state=Job.State.DONE)
    for _ in range(2):
        read_if_due()
    assert Job.objects.filter(state=Job.State.QUEUED).count() == 1
    run_jobs()
    assert [passage.text for passage in shown("A1").abstract] == ["No ", "Zorvex", "."]
    assert verdicts(tmp_path).keys() == {("A1", "D1")} and not reading_is_due()


def test_a_reading_that_fails_changes_nothing_and_says_so(tmp_path, curator, run_jobs, monkeypatch):
    load_study(tmp_path)
    save_term(curator, Wording("X", ["asthma"], "", []))
    with monkeypatch.context() as patch:
        patch.setattr(read_abstracts, "match_makers", lambda *_: 1 / 0)
        run_jobs()
    read_if_due()
    assert not Job.objects.filter(state=Job.State.QUEUED).exists()
    assert verdicts(tmp_path) == PREDICTED and Finding.with_staged.count() == 3
    assert "Provisional" in coi("export", "focus", "--out", tmp_path / "focus.csv")
    assert "could not be read" in client_of(curator).get("/terms/").text
    client_of(curator).post("/terms/reading/")
    run_jobs()
    assert ("A2", "X") in verdicts(tmp_path)


def test_reading_only_what_changed_equals_reading_everything(tmp_path, curator):
    random, words = Random(3), ["alfin", "borex", "cadmol", "dunate", "elvir", "fossin", "gantrel", "hexol"]

    def phrase(most):
        return " ".join(random.choices(words, k=random.randint(1, most)))

    def stored():
        return sorted(Finding.objects.values_list("article", "term", "mentions", "items", "focus", "rule"))

    rows = "".join(f"R{number},None.,{phrase(2)},{phrase(5)}. {phrase(4)}.\n" for number in range(15))
    load(tmp_path, f"article_id,statement,title,abstract\n{rows}")
    for step in range(25):
        old = random.choice([None, *Term.objects.order_by("id")])
        wording = Wording(f"T{step}", [phrase(2), phrase(2)], "", [], removed=bool(old) and random.random() < 0.3)
        save_term(curator, wording, *([old.pk, term_version(old)] if old else []))
        if step % 3:
            read_now()
            stepwise = stored()
            FocusReading.objects.all().delete()
            read_now()
            assert stepwise == stored()
    assert len(stored()) > 3


def test_an_answer_is_saved_once_undone_and_redone(tmp_path, coder):
    load_study(tmp_path)
    client, fields = client_of(coder), fields_of_answer("A1", D1=True, D2=True)
    first, again = (post(client, "focus", key="one", **fields).json() for _ in range(2))
    assert first == again and first["message"] == "A1 studies “zorvastatin” and “quillomab”"
    assert verdicts(tmp_path)["A1", "D2"] == ("1", "confirmed")
    assert focus_progress() == (2, 1) and queued(coder) == ["A2"]

    correction = answer(coder, "A1", D2=False)
    assert verdicts(tmp_path)["A1", "D2"] == ("0", "confirmed")
    undo(by(coder), correction.pk)
    assert verdicts(tmp_path)["A1", "D2"] == ("1", "confirmed")
    undo(by(coder))
    assert verdicts(tmp_path) == PREDICTED
    redo(by(coder), first["id"])
    assert verdicts(tmp_path)["A1", "D2"] == ("1", "confirmed")


def test_undoing_an_answer_that_was_given_again_names_the_later_one(tmp_path, curator):
    load_study(tmp_path)
    both, first, second = answer(curator, "A1", D1=True, D2=True), *(answer(curator, "A1", D1=False) for _ in "ab")
    assert f"because of decision {second.pk}" in undo(by(curator), first.pk).summary
    assert "because" not in undo(by(curator), both.pk).summary

    first = match_maker(by(curator), "Marbrelle", 0, [name("Hawthrex").pk])
    second, other = match_maker(by(curator), "Marbrelle", first.pk, []), match_maker(by(curator), "Zorvane", 0, [])
    summary = undo(by(curator), first.pk).summary
    assert f"because of decision {second.pk}" in summary and f"decision {other.pk}" not in summary


def test_a_stale_or_senseless_answer_saves_nothing(tmp_path, coder, other_coder):
    load_study(tmp_path)
    client, fields = client_of(coder), fields_of_answer("A1", D1=True)
    assert post(client, "focus", **fields | {"answers": []}).status_code == 400
    assert post(client, "focus", **fields | {"answers": fields["answers"] * 2}).status_code == 400
    assert post(client, "focus", **fields | {"article_id": 10**9}).status_code == 400
    assert post(client, "focus", **fields_of_answer("A1", P1=True)).status_code == 409
    answer(other_coder, "A1", D1=False)
    assert post(client, "focus", **fields).status_code == 409
    assert Decision.objects.count() == 1


def test_an_answer_outlasts_the_name_that_found_its_term(tmp_path, coder, curator, run_jobs):
    load_study(tmp_path)
    answer(coder, "A1", D1=True, D2=True)
    save_term(curator, Wording("D2", ["Quillex"], "", []), term("D2").pk)
    save_term(curator, Wording("X", ["heart failure"], "", []))
    run_jobs()
    assert verdicts(tmp_path)["A1", "D2"] == ("1", "confirmed") and ("A2", "D2") not in verdicts(tmp_path)
    assert queued(coder) == ["A1"]


def test_two_people_get_different_articles_and_can_skip(tmp_path, coder, other_coder):
    load_study(tmp_path)
    assert queued(coder, f"?skip={shown('A1').article.pk}") == ["A2"]
    assert queued(other_coder) == ["A1"]
    assert "coder has this open" in client_of(other_coder).get(f"/focus/?article={shown('A2').article.pk}").text


def test_the_api_serves_the_queue_and_takes_answers(tmp_path, coder):
    load_study(tmp_path)
    api = Api(coder)
    [row] = [each for each in api.get("/api/queues/focus/").json()["results"] if len(each["terms"]) == 2]
    first = row["terms"][0]
    assert first["term"]["identifier"] == "D1" and first["mentions"][0] == {"part": "title", "start": 0, "end": 11}
    answers = [{"term": each["term"]["id"], "focus": False} for each in row["terms"]]
    said = {"key": "k", "article_id": row["article_id"], "version": row["version"], "answers": answers}
    assert api.post("/api/decisions/focus/", **said).status_code == 200
    now = api.get(f"/api/articles/{row['article_id']}/focus/").json()["terms"][0]
    assert (now["focus"], now["status"], now["verdict"]["focus"]) == (False, "confirmed", True)


def test_retrained_rules_change_verdicts_but_no_answer_and_can_be_left(tmp_path, coder, curator, admin, run_jobs):
    load_study(tmp_path)
    answer(coder, "A2", D2=False)
    assert "Too little to learn the focus rules from: 1 answer" in coi("retrain")
    # This team counts a comparator as a focus.
    rows = "".join(f"M{number},None.,{STUDIES_ZORVASTATIN}\n" for number in range(200))
    load(tmp_path, f"article_id,statement,title,abstract\n{rows}")
    for number in range(200):
        answer(coder, f"M{number}", D1=True, D2=True)
    assert "retrained focus rules are in use. On 401 answers" in coi("retrain")
    assert verdicts(tmp_path)["A1", "D2"] == ("1", "predicted") and verdicts(tmp_path)["A2", "D2"] == ("0", "confirmed")

    retrained = FocusRules.objects.get().pk
    back = {"rules": 0, "was": retrained}
    assert client_of(curator).post("/terms/rules/use/", back).status_code == 403
    assert client_of(curator).post("/terms/rules/retrain/").status_code == 403
    assert "put in use meanwhile" in client_of(admin).post("/terms/rules/use/", back | {"was": 0}, follow=True).text
    client_of(admin).post("/terms/rules/use/", back)
    asked = client_of(admin).post("/terms/rules/retrain/")
    run_jobs()
    assert "same focus rules as before" in client_of(admin).get(asked.url).text and Basis.current().rules == 0
    assert verdicts(tmp_path)["A1", "D2"] == ("0", "predicted")
    assert sum(row["status"] == "confirmed" for row in export(tmp_path, "focus")) == 401
