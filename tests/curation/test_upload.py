from datetime import timedelta

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.utils import timezone

from curation.models import Article, Job, Relation, Role, Upload, UploadedFile, User
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN


@pytest.fixture
def send(client, admin):
    client.force_login(admin)

    def send(*texts, **options):
        files = [SimpleUploadedFile(f"file{number}.csv", text.encode()) for number, text in enumerate(texts)]
        response = client.post("/load/", {"files": files, **options}, follow=True)
        return response.request["PATH_INFO"], response.text

    return send


def test_preview_then_load_then_recluster(client, send, run_jobs):
    url, preview = send(ARTICLES, AUTHORS, ANA, BEN)
    assert "4 new" in preview
    assert not Article.objects.exists()
    first, second = (client.post(url, {"load": ""}).url for _ in range(2))
    run_jobs()
    assert first == second == client.post(url, {"load": ""}).url
    assert list(Job.objects.order_by("id").values_list("kind", "state")) == [("load", "done"), ("recluster", "done")]
    assert Relation.objects.count() == 3
    assert not UploadedFile.objects.exists()


def test_required_codings_reach_the_import(client, send, run_jobs):
    url, preview = send(ARTICLES, AUTHORS, ANA, require=2)
    assert 'name="require" value="2"' in preview
    client.post(url, {"load": "", "require": "0"})
    assert not Job.objects.exists()
    client.post(url, {"load": "", "require": "2"})
    run_jobs()
    assert set(Article.objects.values_list("status", "required_codings")) == {("open", 2)}
    assert Job.objects.get().kind == "load"


def test_an_unknown_type_is_offered_for_mapping(client, send, run_jobs):
    url, preview = send(ARTICLES, AUTHORS, ANA.replace("Consultant", "Paid consultant"))
    assert '<option value="Consultant" selected>' in preview
    assert 'name="load"' not in preview
    answer = {"spelling": "Paid consultant", "kind": "relationship", "target": "Personal fees"}
    assert 'name="load"' in client.post(url, answer).text
    client.post(url, {**answer, "load": ""})
    run_jobs()
    assert Relation.objects.get().relationship.key == "Personal fees"


def test_problems_are_shown_as_text(send):
    _, preview = send(ARTICLES, ANA.replace("A2", "<b>"), AUTHORS)
    assert "file1.csv, row 3, column article_id: there is no article &quot;&lt;b&gt;&quot;" in preview
    assert 'name="load"' not in preview


def test_no_files_or_too_large_ones_are_refused(send, monkeypatch):
    assert "Choose at least one file" in send()[1]
    monkeypatch.setattr("curation.formats.limits.UPLOAD_BYTES", 10)
    assert "limit of 500 MB" in send(ARTICLES)[1]
    assert not Upload.objects.exists()


def test_uploads_go_when_discarded_or_a_day_old(client, send):
    discarded, old = send(ARTICLES)[0], send(ARTICLES)[0]
    client.post(f"{discarded}discard/")
    assert Upload.objects.update(created_at=timezone.now() - timedelta(hours=25)) == 1
    assert "no longer here" in client.get(old, follow=True).text
    assert not UploadedFile.objects.exists()


def test_an_upload_is_its_own_admins_alone(client, send, curator):
    url, _ = send(ARTICLES)
    client.force_login(User.objects.create_user("second", role=Role.ADMIN))
    assert client.post(url, {"load": ""}).url == "/load/"
    client.post(f"{url}discard/")
    client.force_login(curator)
    assert {client.post(address).status_code for address in ("/load/", url, f"{url}discard/")} == {403}
    assert (Upload.objects.count(), Job.objects.count()) == (1, 0)
