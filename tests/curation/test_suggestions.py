import csv

import pytest
from django.core.management import CommandError
from django.urls import reverse

from curation.actions import model_coder, people
from curation.actions.batches import Rules, change_batch, create_batch, version_of
from curation.errors import Refused
from curation.jobs.catalogue import start
from curation.models import Article, Code, Coding, Job, User
from curation.queries.settled_statements import settled_statements
from curation.queries.suggestions import suggestions_for
from curation.queries.visible import visible_codings, visible_names
from tests.curation.desk import STATEMENT, article, client_of, entry, load_articles, screen, store
from tests.curation.loading import coi, export, load


def suggested(identifier):
    found = article(identifier)
    authors, codes = dict(found.authors.values_list("id", "name")), dict(Code.objects.values_list("id", "key"))
    return {(authors.get(s.author_id), codes[s.relationship_id], s.organisation) for s in suggestions_for(found)}


@pytest.fixture
def run(admin, run_jobs):
    def run(kind, **parameters):
        job = start(admin, kind, **parameters)
        run_jobs()
        job.refresh_from_db()
        return job

    return run


@pytest.fixture
def batch(tmp_path, admin):
    return create_batch(admin, Rules("Spring"), [each.pk for each in load_articles(tmp_path, ["A1", "A2"])])


def test_suggestions_follow_the_codebook(tmp_path, db):
    [loaded] = load_articles(tmp_path, ["A1"])
    assert suggested("A1") == {("Ash", "Consultant", "Zorvane"), ("Birch", "Equity", "Quillotex")}
    assert [STATEMENT[slice(*each.span)] for each in suggestions_for(loaded)] == ["Zorvane", "Quillotex"]
    Code.objects.filter(key="Equity").update(retired=True)
    Code.objects.filter(key="Consultant").update(retired=True, merged_into=Code.objects.get(key="Personal fees"))
    assert suggested("A1") == {("Ash", "Personal fees", "Zorvane")}


def test_the_model_takes_one_place_and_stays_blind(batch, coder, other_coder, run):
    store(coder, "A1", "Zorvane")
    job = run("model coding", batch=batch.pk)
    assert job.outcome == "The model coded 2 articles of Spring. Closed: 1. Waiting for a person: 1."
    assert (article("A1").status, article("A2").status) == ("disputed", "open")
    assert set(visible_codings().values_list("article__identifier", "coder__username")) == {
        ("A1", "coder"),
        ("A1", "Suggestions (model)"),
    }
    assert screen(client_of(other_coder))["article"] == article("A2").pk
    assert "has a place" in run("model coding", batch=batch.pk).outcome
    assert Coding.objects.count() == 3


def test_the_model_never_closes_an_article_alone(batch, admin, run):
    run("model coding", batch=batch.pk)
    assert change_batch(admin, batch.pk, version_of(batch), Rules("Spring", required_codings=1)) == 0
    assert not visible_names().exists()


def test_the_models_coding_is_never_shown_as_suggestions(batch, coder, admin, run):
    run("model coding", batch=batch.pk)
    change_batch(admin, batch.pk, version_of(batch), Rules("Spring", suggestions="both"))
    assert screen(client_of(coder))["suggested"] == []


def test_the_model_keeps_off_articles_coded_with_its_help(batch, coder, admin, run):
    Coding.objects.filter(pk=store(coder, "A1", "Zorvane").pk).update(assisted=True)
    assert "coded 1 article " in run("model coding", batch=batch.pk).outcome
    change_batch(admin, batch.pk, version_of(batch), Rules("Spring", suggestions="both"))
    assert run("model coding", batch=batch.pk).state == Job.State.FAILED


def test_people_who_finish_during_the_job_keep_their_places(batch, coder, other_coder, run, monkeypatch):
    suggest = model_coder.suggest

    def meanwhile(each, *rest):
        if each.identifier == "A2":
            store(coder, "A1", "Zorvane")
            store(other_coder, "A1", "Zorvane")
        return suggest(each, *rest)

    monkeypatch.setattr(model_coder, "suggest", meanwhile)
    assert "coded 1 article " in run("model coding", batch=batch.pk).outcome
    assert article("A1").status == "agreed"
    assert not Coding.objects.filter(article__identifier="A1", coder__is_model=True).exists()


def test_the_model_cannot_sign_in_and_is_labelled(batch, coder, admin, run, tmp_path):
    store(coder, "A1", "Zorvane", entry("A1", "Quillotex", "Equity", "Birch"))
    run("model coding", batch=batch.pk)
    model = User.objects.get(is_model=True)
    assert not (model.is_active or model.has_password)
    for action in (people.invite_back, people.reactivate):
        with pytest.raises(Refused, match="no person"):
            action(admin, model)
    assert "A model, cannot sign in" in client_of(admin).get(reverse("people")).text
    assert "Suggestions (model)" in client_of(admin).get(article("A1").get_absolute_url()).text
    assert "Suggestions (model)" in {row["coder"] for row in export(tmp_path, "codings")}


def test_a_loaded_coding_by_the_model_is_known_as_one(tmp_path, db):
    load_articles(tmp_path, ["A1"])
    load(tmp_path, "article_id,coder,author_id,relationship,organisation\nA1,Suggestions (model),Ash,Equity,Zorvane\n")
    assert Coding.objects.get().coder.is_model


def test_retraining_learns_from_settled_articles_alone(tmp_path, coder, other_coder, run):
    settled = [f"S{number}" for number in range(20)]
    load_articles(tmp_path, [*settled, "open", "disputed"])
    assert "Too little" in run("retrain suggestions").outcome
    Code.objects.create(kind="relationship", key="Adviser", label="Adviser")
    for identifier in settled:
        ties = entry(identifier, "Zorvane", "Adviser"), entry(identifier, "Quillotex", "Equity", "Birch")
        store(coder, identifier, *ties)
        store(other_coder, identifier, *ties)
    store(coder, "open", "Hushmere")
    store(coder, "disputed", "Hushmere")
    store(other_coder, "disputed")
    assert {name for each in settled_statements() for _, _, name in each.relations} == {"Zorvane", "Quillotex"}

    assert "follow 20 settled articles. On 4 articles set aside" in run("retrain suggestions").outcome
    assert suggested("open") == {("Ash", "Adviser", "Zorvane"), ("Birch", "Equity", "Quillotex")}
    run("reset suggestions")
    assert ("Ash", "Consultant", "Zorvane") in suggested("open")


def test_only_an_admin_starts_the_jobs_and_a_repeat_queues_one(batch, curator, admin):
    urls = [
        reverse("retrain_suggestions"),
        reverse("reset_suggestions"),
        reverse("start_model_coding", args=[batch.pk]),
    ]
    before = Job.objects.count()
    assert client_of(curator).get(reverse("suggestions")).status_code == 403
    assert {client_of(curator).post(url).status_code for url in urls} == {403}
    assert "Let the model code 2" in client_of(admin).get(reverse("suggestions")).text
    assert {client_of(admin).post(url).status_code for url in urls * 2} == {302}
    assert Job.objects.count() == before + 3
    assert client_of(admin).post(reverse("start_model_coding", args=[batch.pk + 1])).status_code == 404
    assert set(Article.objects.values_list("status", flat=True)) == {"open"}


ARTICLES = f'article_id,statement\nA1,"{STATEMENT} This study was funded by the Tessaly Trust."\nA2,\n'
AUTHORS = "article_id;author_id;author_name\nA1;p1;Ash, K.\nA1;p2;Birch, T.\nA9;p3;Cole, M.\n"


def command(folder, articles=ARTICLES, authors=AUTHORS, out="out.csv"):
    (folder / "articles.csv").write_text(articles)
    (folder / "authors.csv").write_text(authors)
    coi("suggest_relations", folder / "articles.csv", folder / "authors.csv", "--out", folder / out)
    with (folder / out).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def test_the_command_needs_no_database(tmp_path):
    header, *rows = command(tmp_path)
    assert header == ["article_id", "author_id", "relationship", "organisation", "probability"]
    assert [row[:4] for row in rows] == [
        ["A1", "p1", "Consultant", "Zorvane"],
        ["A1", "p2", "Equity", "Quillotex"],
        ["A1", "", "Funded the study", "Tessaly Trust"],
    ]
    assert all(0 < float(row[4]) <= 1 for row in rows)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"articles": AUTHORS}, "no statements"),
        ({"authors": ARTICLES}, "no table of authors"),
        ({"authors": "article_id,author_name\nB1,Ash\n"}, "no author's article_id"),
        ({"authors": "article_id,author_id\nA1,p1\n"}, "no author has a name"),
        ({"out": "authors.csv"}, "one of the input files"),
    ],
)
def test_the_command_names_what_is_wrong(tmp_path, given, message):
    with pytest.raises(CommandError, match=message):
        command(tmp_path, **given)
