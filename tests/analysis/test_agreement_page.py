import json
from datetime import timedelta

import pytest
from django.utils import timezone

from analysis.queries.agreement import agreement_summary
from curation.actions import codebook
from curation.actions.adjudicate import adjudicate
from curation.models import Article, Code, Coding, Job, User
from curation.queries.codings import coded_articles
from tests.curation.study import by, load_codings, recluster

ROWS = [
    ("A1", "ana", "Zorvane Pharmaceuticals"),
    ("A1", "ben", "Zorvane Pharmaceutical"),
    ("A2", "ana", "Quillotex"),
    ("A2", "ben", "Quillotex", "Honorarium"),
    ("A3", "ana", "Marrowby Trust", "Award"),
    ("A3", "ben", "Marrowby Trust", "Award"),
]


@pytest.fixture
def study(tmp_path, client, curator):
    load_codings(tmp_path, ROWS)
    recluster()
    client.force_login(curator)


@pytest.fixture
def measured(client, run_jobs):
    def measured(**query):
        client.post("/agreement/update/")
        run_jobs()
        return client.get("/agreement/", query)

    return measured


def f1(linking="after", group="independent"):
    rows = agreement_summary()["figures"]
    [row] = [r for r in rows if (r["group"], r["linking"], r["measure"]) == (group, linking, "f1")]
    return row["value"] and round(row["value"], 3), row["n"]


def code(key):
    return Code.objects.get(key=key).pk


def test_linking_raises_agreement_and_the_summary_is_plain_data(study, measured):
    assert (f1("before"), f1("after")) == ((0.333, 6), (0.667, 6))
    computed = agreement_summary()
    assert "n = 6 relations" in measured().text
    assert agreement_summary() == computed == json.loads(json.dumps(computed, allow_nan=False))


def test_row_order_changes_no_figure(tmp_path, db):
    load_codings(tmp_path, ROWS)
    forwards = agreement_summary()
    for article in Article.objects.all():
        article.codings.update(blind=False)
        Article.objects.filter(pk=article.pk).update(identifier=f"Old {article}")
    load_codings(tmp_path, ROWS[::-1])
    assert agreement_summary() == forwards


def test_corrections_and_adjudication_after_closing_change_nothing(tmp_path, study, measured, client, coder):
    before = measured().context["group"]
    load_codings(tmp_path, [("A2", "ben", "Quillotex"), ("A1", "ben", "Zorvane Pharmaceuticals")])
    [coded] = coded_articles([Article.objects.get(identifier="A3").pk], None)
    adjudicate(by(coder), coded.article, coded.version, [])
    assert "out of date" not in client.get("/agreement/").text
    recluster()
    assert measured().context["group"] == before


def test_a_correction_while_the_article_is_open_counts(tmp_path, db):
    load_codings(tmp_path, [("A1", "ana", "Zorvane")], options=["--require", 2])
    load_codings(tmp_path, [("A1", "ana", "Quillotex")])
    load_codings(tmp_path, [("A1", "ben", "Quillotex")])
    assert f1() == (1, 2)


def test_a_further_loaded_coder_counts_and_an_open_article_does_not(tmp_path, study, measured):
    load_codings(tmp_path, [("OPEN", "ana", "Hushmere"), ("OPEN", "ben", "Hushmere")], options=["--require", 3])
    load_codings(tmp_path, [("A3", "cy", "Marrowby Trust", "Award")])
    assert f1() == (0.8, 10)
    pairs = [(*each["coders"], each["articles"]) for each in measured().context["group"]["pairs"]]
    assert pairs == [("ana", "ben", 3), ("ana", "cy", 1), ("ben", "cy", 1)]


def test_practice_stays_out(tmp_path, study):
    load_codings(tmp_path, [("P", "ana", "Zorvane")], options=["--require", 2])
    Article.objects.filter(identifier="P").update(desk_only=True)
    first = Coding.objects.get(article__identifier="P")
    first.pk, first.coder = None, User.objects.get(username="ben")
    first.save()
    assert agreement_summary()["articles"] == 3


def test_assisted_codings_and_the_model_are_shown_apart(tmp_path, study, measured):
    load_codings(tmp_path, [("A1", "model", "Elsewhere")])
    User.objects.filter(username="model").update(is_model=True)
    Coding.objects.filter(article__identifier="A3", coder__username="ben").update(assisted=True)
    assert [f1(group=group) for group in ("independent", "assisted", "model")] == [(0.5, 4), (1, 2), (0, 4)]
    assert "not agreement between people" in measured(group="model").text


def test_the_page_opens_on_codings_that_can_be_compared(study, measured):
    Coding.objects.filter(coder__username="ben").update(assisted=True)
    assert measured().context["group_name"] == "assisted"
    assert "Agreement is undefined" in measured(group="independent").text


def test_a_count_of_the_confusion_table_opens_its_articles(study, measured, client):
    [cell] = measured().context["tables"][0]["commonest"]
    assert {cell.a, cell.b} == {code("Consultant"), code("Honorarium")}
    page = client.get("/agreement/articles/", {"table": "relationship", "a": cell.a, "b": cell.b})
    assert [str(each.article) for each in page.context["sentences"]] == ["A2"]
    # An adjudicator must not learn here whose side is whose.
    assert "<mark>Quillotex</mark>" in page.text and ">ben" not in page.text


@pytest.mark.parametrize("query", ["", "table=x&a=3", "table=relationship&a=999", "table=organisation&a=%00&b=-1"])
def test_there_is_no_such_cell(study, measured, client, query):
    measured()
    assert client.get(f"/agreement/articles/?{query}").status_code == 404


def test_a_merge_makes_the_report_out_of_date_and_then_raises_it(study, measured, client, curator):
    measured()
    codebook.merge(curator, code("Honorarium"), 1, code("Consultant"))
    assert "out of date" in client.get("/agreement/").text and f1() == (1, 6)
    assert "out of date" not in measured().text


def test_the_first_visit_asks_for_one_job_and_the_poll_ends_with_it(study, client, run_jobs):
    htmx = {"HX-Request": "true"}
    assert 'hx-trigger="submit, load"' in client.get("/agreement/").text
    assert all("Waiting to measure" in client.post("/agreement/update/", headers=htmx).text for _ in range(2))
    assert Job.objects.filter(kind="agreement").count() == 1
    run_jobs()
    assert client.get("/agreement/update/", headers=htmx)["HX-Refresh"] == "true"


def test_a_failed_job_is_explained_and_not_retried_by_itself(study, measured, monkeypatch):
    monkeypatch.setattr("analysis.actions.agreement.computed_report", lambda: 1 / 0)
    page = measured().text
    assert "division by zero" in page and 'hx-trigger="submit"' in page


def test_the_chart_shows_the_periods(study, measured, client):
    Coding.objects.filter(article__identifier="A1").update(created_at=timezone.now() - timedelta(days=3))
    assert "Day of the later coding" in client.get(measured().context["chart_url"]).text


@pytest.mark.parametrize("rows", [ROWS[::2], [ROWS[0], ROWS[3]]], ids=["one coder", "no overlap"])
def test_without_double_coding_it_is_out_of_the_menu_and_undefined(tmp_path, client, curator, rows):
    load_codings(tmp_path, rows)
    client.force_login(curator)
    assert "/agreement/" not in client.get("/").text
    assert client.get("/agreement/").text.count(">undefined<") == 12 and f1() == (None, 0)


def test_it_stays_in_the_menu_once_everything_is_adjudicated(study, client, coder):
    for coded in coded_articles(list(Article.objects.values_list("id", flat=True)), None):
        adjudicate(by(coder), coded.article, coded.version, [])
    assert "/agreement/" in client.get("/").text
