"""Jobs through a broker and a real worker process."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta

import redis
from django.contrib.sessions.models import Session
from django.utils import timezone

from curation import jobs
from curation.models import Article, Job, Run
from tests.site.waiting import wait_for_job, wait_until

SUCCEED = "tests.site.job_functions.succeed"
WAIT = "tests.site.job_functions.stage_then_wait"


def test_a_job_runs_through_the_embedded_queue_which_is_then_purged(worker, admin, settings):
    job = wait_for_job(jobs.submit("count", SUCCEED, admin), state="done")
    assert job.result == {"pid": worker.pid}
    with closing(sqlite3.connect(settings.EMBEDDED_QUEUE)) as queue:
        wait_until(lambda: queue.execute("SELECT count(*) FROM kombu_message").fetchall() == [(0,)])


def test_a_job_runs_through_redis(redis_url, start_worker, transactional_db, pytestconfig):
    submit = f"import django; django.setup(); from curation import jobs; jobs.submit('count', '{SUCCEED}', None)"
    environment = os.environ | {"REDIS_URL": redis_url, "DJANGO_SETTINGS_MODULE": "coi_site.settings"}
    with redis.from_url(redis_url) as broker:
        before = broker.llen("coi_curator")
        subprocess.run([sys.executable, "-c", submit], env=environment, cwd=pytestconfig.rootpath, check=True)
        assert broker.llen("coi_curator") == before + 1
        worker = start_worker(REDIS_URL=redis_url)
        assert wait_for_job(Job.objects.get(), state="done").result == {"pid": worker.pid}


def test_a_job_whose_message_was_lost_is_sent_again(worker):
    job = Job.objects.create(kind="count", function=SUCCEED)
    assert wait_for_job(job, state="done").attempts == 1


def test_a_running_job_shows_progress_and_can_be_cancelled(worker, admin, tmp_path):
    job = jobs.submit("wait", WAIT, admin, {"gate": str(tmp_path / "gate")})
    following = jobs.submit("count", SUCCEED, admin)
    assert wait_for_job(job, stage="Waiting").progress == 0.25
    jobs.cancel(admin, job)
    wait_for_job(job, state="cancelled")
    assert not Article.with_staged.exists()
    wait_for_job(following, state="done")


def test_a_killed_workers_job_is_swept_and_run_again(start_worker, admin, tmp_path):
    doomed = start_worker()
    job = jobs.submit("wait", WAIT, admin, {"gate": str(tmp_path / "gate")})
    wait_for_job(job, stage="Waiting")
    doomed.kill()
    doomed.wait()
    assert (Article.objects.count(), Article.with_staged.count()) == (0, 1)
    (tmp_path / "gate").touch()
    start_worker(COI_JOB_STALE_SECONDS="1")
    assert wait_for_job(job, state="done").attempts == 2
    assert (Article.objects.count(), Article.with_staged.count(), Run.objects.count()) == (1, 1, 1)


def test_a_worker_told_to_stop_hands_its_job_back(worker, admin, tmp_path):
    job = jobs.submit("wait", WAIT, admin, {"gate": str(tmp_path / "gate")})
    wait_for_job(job, stage="Waiting")
    worker.terminate()
    assert worker.wait(timeout=30) == 0
    assert Job.objects.get().state == "queued"


def test_a_second_worker_makes_a_report_while_the_first_changes_the_study(start_worker, admin, tmp_path):
    start_worker(), start_worker()
    change = wait_for_job(jobs.submit("load", WAIT, admin, {"gate": str(tmp_path / "gate")}), stage="Waiting")
    following = jobs.submit("recluster", SUCCEED, admin)
    wait_for_job(jobs.submit("agreement", "analysis.actions.agreement.measure", admin), state="done")
    assert Job.objects.get(pk=following.pk).state == "queued"
    # The report swept nothing of the load's.
    assert Article.with_staged.count() == 1
    (tmp_path / "gate").touch()
    assert wait_for_job(following, state="done").started_at >= wait_for_job(change, state="done").finished_at


def test_expired_sessions_are_cleared(start_worker):
    for key, days in (("expired", -1), ("live", 1)):
        Session.objects.create(session_key=key, expire_date=timezone.now() + timedelta(days=days))
    start_worker()
    wait_until(lambda: list(Session.objects.values_list("pk", flat=True)) == ["live"])
