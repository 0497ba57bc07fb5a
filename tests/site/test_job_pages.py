from datetime import timedelta

import pytest
from django.utils import timezone

from curation.jobs import presence
from curation.models import Job, Run, Study, Worker
from tests.curation.study import load_codings

HTMX = {"HX-Request": "true"}


@pytest.fixture
def as_admin(client, admin):
    client.force_login(admin)
    return client


@pytest.mark.parametrize("kind", ["recluster", "retrain"])
def test_starting_twice_queues_one_job_which_runs_on_an_empty_study(as_admin, run_jobs, kind):
    answers = [as_admin.post(f"/jobs/{kind}/") for _ in range(2)]
    job = Job.objects.get()
    assert [answer.url for answer in answers] == [job.get_absolute_url()] * 2
    assert "Waiting for its turn" in as_admin.get(job.get_absolute_url(), headers=HTMX).text
    run_jobs()
    job.refresh_from_db()
    assert job.outcome and "unexpected" not in job.outcome
    assert as_admin.get(job.get_absolute_url(), headers=HTMX)["HX-Refresh"] == "true"
    assert "hx-get" not in as_admin.get(job.get_absolute_url()).text


def test_cancel(as_admin):
    job = Job.objects.create(kind="recluster")
    assert "Cancelled" in as_admin.post(f"/jobs/{job.pk}/cancel/", follow=True).text
    assert Job.objects.get().state == "cancelled"


def test_an_admin_is_told_when_no_worker_is_alive(as_admin, monkeypatch):
    monkeypatch.setattr("curation.queries.jobs._SERVING_SINCE", timezone.now() - timedelta(minutes=1))
    assert "No worker" in as_admin.get("/jobs/running/").text
    presence.report_alive()
    assert "No worker" not in as_admin.get("/jobs/running/").text
    Worker.objects.update(seen_at=timezone.now() - presence.SILENCE)
    assert "No worker" in as_admin.get("/jobs/running/").text


def test_a_job_that_nobody_picks_up_gets_a_notice(as_admin):
    presence.report_alive()
    Job.objects.create(kind="recluster")
    assert "No worker" not in as_admin.get("/jobs/").text
    Job.objects.update(created_at=timezone.now() - timedelta(minutes=1))
    assert "No worker" in as_admin.get("/jobs/").text
    Job.objects.create(kind="load", state="running", heartbeat_at=timezone.now())
    assert "No worker" not in as_admin.get("/jobs/").text


def test_only_earlier_published_runs_can_be_restored(as_admin):
    earlier, current, unpublished = (
        Run.objects.create(kind="recluster", job=Job.objects.create(state="done"), data_version=0, published=published)
        for published in (True, True, False)
    )
    Study.objects.update(grouping=current)
    page = as_admin.get("/jobs/").text
    assert page.count("Restore this run") == 1 and f"/jobs/restore/{earlier.pk}/" in page
    assert as_admin.post(f"/jobs/restore/{unpublished.pk}/").status_code == 404
    as_admin.post(f"/jobs/restore/{earlier.pk}/")
    assert Job.objects.get(kind="restore").parameters == {"run": earlier.pk}


def test_a_coder_sees_progress_but_no_log(client, coder):
    Job.objects.create(kind="load", state="running", stage="Reading", progress=0.4, log="private")
    client.force_login(coder)
    page = client.get("/jobs/running/").text
    assert "40% · Reading" in page and "private" not in page


def test_a_load_offers_a_recluster_until_one_follows(as_admin, tmp_path):
    url = Job.objects.create(kind="load", state="done").get_absolute_url()
    without_names = as_admin.get(url).text
    assert "/jobs/recluster/" not in without_names and "See what is next" in without_names
    load_codings(tmp_path, [("A", "ana", "Zorvane")])
    assert "/jobs/recluster/" in as_admin.get(url).text
    as_admin.post("/jobs/recluster/")
    assert "/jobs/recluster/" not in as_admin.get(url).text
