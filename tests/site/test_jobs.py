import threading
import time
from datetime import timedelta

import pytest
from django.apps import apps
from django.core.exceptions import PermissionDenied
from django.db import connection
from django.utils import timezone

from curation import jobs
from curation.actions.tokens import account_with_role, make_token
from curation.actions.writing import study_transaction
from curation.errors import Refused
from curation.jobs import sweep
from curation.jobs.queue import claim
from curation.jobs.recovery import MAX_LOSSES, recover_stale_jobs
from curation.models import Article, Author, Coding, Dyad, Job, Placement, Relation, Role, Run, Study, Token, User
from curation.models.staging import Staged
from tests.site import job_functions
from tests.site.waiting import wait_for_job

SUCCEED = "tests.site.job_functions.succeed"


def leftovers():
    models = (Author, Coding, Relation, Run, Placement, Dyad)
    staged = Article.with_staged.exclude(staged_by=None).count() + User.objects.filter(imported=True).count()
    return staged + sum(model._base_manager.count() for model in models)


def fall_silent(job):
    Job.objects.filter(pk=job.pk).update(heartbeat_at=timezone.now() - timedelta(hours=1))


def in_thread(function):
    def run():
        try:
            function()
        finally:
            connection.close()

    thread = threading.Thread(target=run)
    thread.start()
    return thread


@pytest.fixture
def impatient(settings):
    settings.JOB_STALE_SECONDS = 0.3


def test_a_job_publishes_its_work_outcome_and_log(admin):
    job = jobs.run_now("count", SUCCEED, admin)
    assert (job.state, job.outcome, job.progress, list(job.result)) == ("done", "Counted.", 1, ["pid"])
    assert "Counting" in job.log and "Counted to three" in job.log
    assert Study.get().data_version == 1


def test_a_function_with_nothing_to_publish_is_done(db):
    job = jobs.run_now("idle", lambda execution: setattr(execution, "outcome", "Nothing to do."), None)
    assert (job.state, job.outcome) == ("done", "Nothing to do.")


@pytest.mark.parametrize(
    ("function", "reason"),
    [(job_functions.stage_then_refuse, "^Row 3 has no coder.$"), (job_functions.stage_then_crash, "a fault of ours")],
)
def test_a_failed_job_says_why_and_leaves_nothing(admin, function, reason):
    Article.objects.create(identifier="earlier", statement="")
    with pytest.raises(Refused, match=reason):
        jobs.run_now("load", function, admin)
    assert Job.objects.get().state == "failed"
    assert leftovers() == 0
    assert Article.objects.get().identifier == "earlier"


def test_ctrl_c_cancels(db):
    def interrupted(execution):
        job_functions.stage(execution)
        raise KeyboardInterrupt

    with pytest.raises(Refused, match="Cancelled"):
        jobs.run_now("load", interrupted, None)
    assert (Job.objects.get().state, leftovers()) == ("cancelled", 0)


def test_a_job_cancelled_after_its_last_step_does_not_publish(admin):
    def cancelled_late(execution):
        jobs.cancel(admin, execution.job)
        job_functions.succeed(execution)

    with pytest.raises(Refused, match="Cancelled"):
        jobs.run_now("count", cancelled_late, admin)
    assert Study.get().data_version == 0


def test_only_an_identical_waiting_job_is_reused(admin):
    first = jobs.submit("count", SUCCEED, admin, {"run": 1})
    assert jobs.submit("count", SUCCEED, admin, {"run": 1}) == first
    assert jobs.submit("count", SUCCEED, admin, {"run": 2}) != first
    claim(first.pk)
    assert jobs.submit("count", SUCCEED, admin, {"run": 1}) != first


def test_jobs_are_claimed_once_one_at_a_time_in_order(admin):
    first, second = (jobs.submit("count", SUCCEED, admin, {"n": n}) for n in range(2))
    assert claim(second.pk) is None
    assert claim(first.pk).attempts == 1
    assert claim(first.pk) is None
    assert claim(second.pk) is None


def test_a_cancelled_waiting_job_never_runs(admin, coder, run_jobs):
    job = jobs.submit("count", SUCCEED, admin)
    with pytest.raises(PermissionDenied):
        jobs.cancel(coder, job)
    jobs.cancel(admin, job)
    run_jobs()
    assert (job.state, Study.get().data_version) == ("cancelled", 0)


def test_an_attempt_given_up_for_dead_neither_publishes_nor_sweeps(admin, impatient):
    job = jobs.submit("count", SUCCEED, admin)
    overtaken = jobs.Execution(claim(job.pk))

    def overtake(execution):
        fall_silent(job)
        recover_stale_jobs()
        job_functions.stage(jobs.Execution(claim(job.pk)))
        job_functions.succeed(execution)

    overtaken.run(overtake)
    job.refresh_from_db()
    assert (job.state, job.attempts, Study.get().data_version) == ("running", 2, 0)
    assert leftovers() > 0


def test_a_job_that_keeps_killing_its_worker_fails_with_a_reason(admin, impatient):
    job = jobs.submit("count", SUCCEED, admin)
    for attempt in range(MAX_LOSSES):
        claimed = claim(job.pk)
        assert claimed.attempts == attempt + 1
        if attempt == 0:
            job_functions.stage(jobs.Execution(claimed))
        fall_silent(job)
        recover_stale_jobs()
    job.refresh_from_db()
    assert (job.state, leftovers()) == ("failed", 0)
    assert "stopped 3 times" in job.outcome


def test_a_killed_command_is_not_repeated_and_blocks_nothing(db, impatient):
    killed = Job.objects.create(kind="load", state="running", attempts=1)
    job_functions.stage(jobs.Execution(killed))
    fall_silent(killed)
    assert jobs.run_now("count", SUCCEED, None).state == "done"
    killed.refresh_from_db()
    assert (killed.state, leftovers()) == ("failed", 0)
    assert "run the command again" in killed.outcome


def test_a_long_publishing_transaction_is_not_taken_for_death(transactional_db, impatient):
    thread = in_thread(lambda: jobs.run_now("slow", job_functions.publish_slowly, None, {"seconds": 1.5}))
    while thread.is_alive():
        recover_stale_jobs()
        time.sleep(0.02)
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 1)]


def test_somebody_elses_long_transaction_does_not_kill_a_job(transactional_db, admin, settings, tmp_path):
    settings.JOB_STALE_SECONDS = 1
    job = jobs.submit("wait", "tests.site.job_functions.stage_then_wait", admin, {"gate": str(tmp_path / "gate")})
    thread = in_thread(lambda: jobs.Execution(claim(job.pk)).run(job.function))
    try:
        wait_for_job(job, stage="Waiting")
        with study_transaction():
            time.sleep(1.5)
        recover_stale_jobs()
    finally:
        (tmp_path / "gate").touch()
        thread.join()
    assert list(Job.objects.values_list("state", "attempts")) == [("done", 1)]


def test_the_sweep_takes_in_every_staged_table(db, monkeypatch):
    swept = set()
    monkeypatch.setattr(sweep, "_delete_in_chunks", lambda rows: swept.add(rows.model))
    sweep.sweep_unpublished()
    assert swept >= {model for model in apps.get_models() if issubclass(model, Staged)}


def test_an_account_left_by_a_killed_import_stays_once_it_is_used(db, run_jobs):
    for name in ("ana", "ben"):
        User.objects.create_user(name, imported=True)
    ana = account_with_role("ana", Role.ADMIN)[0]
    make_token(ana, "A script", Role.ADMIN, Token.Scope.API)
    job = jobs.submit("count", SUCCEED, ana)
    run_jobs()
    assert Job.objects.get(pk=job.pk).state == "done" and User.objects.get() == ana and ana.tokens.exists()
