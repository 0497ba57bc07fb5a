"""No broker brings back a task whose worker was killed, so a silent job is found here by its heartbeat."""

import logging
import time
from datetime import timedelta

from django.conf import settings
from django.utils import timezone

from curation.actions.writing import study_transaction
from curation.errors import Refused
from curation.jobs.execution import Execution, heartbeat_seconds
from curation.models import Job

logger = logging.getLogger(__name__)

MAX_LOSSES = 3
LOST = "The worker stopped without a word."


def recover_stale_jobs() -> None:
    """Queue a dead worker's job again, or end it if that cannot help."""
    limit = timezone.now() - timedelta(seconds=settings.JOB_STALE_SECONDS)
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lt=limit):
        if _had_the_chance_to_beat():
            _recover(job)


def _had_the_chance_to_beat() -> bool:
    """A long transaction or a sleeping laptop silences a live job too. Watch a few beats in which writing works."""
    for _ in range(6):
        asked = time.monotonic()
        with study_transaction():
            if time.monotonic() - asked > 0.5:
                return False
        time.sleep(heartbeat_seconds())
    return True


def _recover(job: Job) -> None:
    silent = Job.objects.filter(pk=job.pk, state=Job.State.RUNNING, heartbeat_at=job.heartbeat_at)
    log = f"{job.log}{LOST}\n"
    if job.function:
        logger.warning("Job %s (%s) has fallen silent. Its worker is taken for dead.", job.pk, job.kind)
    if not job.function:
        reason = "The command that ran this job was stopped. The study is as it was: run the command again."
    elif job.cancel_requested or log.count(LOST) >= MAX_LOSSES:
        reason = f"The worker stopped {MAX_LOSSES} times during this job, perhaps for lack of memory."
    else:
        silent.update(state=Job.State.QUEUED, stage="", progress=0, log=log)
        return

    def give_up(execution: Execution) -> None:
        raise Refused(reason)

    # Ending it as an attempt of our own sweeps up what it left, before any other job starts.
    if silent.update(attempts=job.attempts + 1, heartbeat_at=timezone.now(), log=log):
        job.refresh_from_db()
        Execution(job).run(give_up)
