"""Putting jobs in the queue, and taking them from it in order."""

import logging
from typing import Any

from django.db import transaction
from django.utils import timezone

from curation.actions.writing import require_role, study_transaction
from curation.jobs.execution import CANCELLED, Execution
from curation.jobs.lanes import startable_job_ids
from curation.models import Job, Role, User

logger = logging.getLogger(__name__)

# What this process is running for the queue, so that a worker told to stop can hand it back.
executions: set[Execution] = set()


def submit(kind: str, function: str, user: User | None, parameters: dict[str, Any] | None = None) -> Job:
    """Queue the function at a dotted path, unless the same job already waits. The caller checks the role."""
    parameters = parameters or {}
    with study_transaction():
        waiting = Job.objects.filter(state=Job.State.QUEUED, kind=kind, function=function, cancel_requested=False)
        job = next((job for job in waiting if job.parameters == parameters), None)
        job = job or Job.objects.create(kind=kind, function=function, parameters=parameters, started_by=user)
        transaction.on_commit(send_next)
    return job


def cancel(user: User, job: Job) -> None:
    """End a waiting job now, or a running one at its next step. A finished job stays as it is."""
    require_role(user, Role.CODER if job.started_by_id == user.pk else Role.ADMIN)
    with study_transaction():
        row = Job.objects.filter(pk=job.pk)
        row.filter(state=Job.State.QUEUED).update(
            state=Job.State.CANCELLED, outcome=CANCELLED, finished_at=timezone.now()
        )
        row.filter(state=Job.State.RUNNING).update(cancel_requested=True)
    job.refresh_from_db()


def send_next() -> None:
    """Wake workers. Sending twice is harmless, and workers call this every few seconds in case a message is lost."""
    for job_id in startable_job_ids():
        # Celery is slow to import, and most commands never need it.
        from curation.tasks import run_job

        try:
            run_job.delay(job_id)
        except Exception as error:
            logger.warning("Job %s waits, because the queue cannot be reached: %s", job_id, error)
            return


def claim(job_id: int) -> Job | None:
    with study_transaction():
        if job_id not in startable_job_ids():
            return None
        job, now = Job.objects.get(pk=job_id), timezone.now()
        job.state, job.attempts, job.started_at, job.heartbeat_at = Job.State.RUNNING, job.attempts + 1, now, now
        job.save()
    return job


def run_queued(job_id: int) -> None:
    if job := claim(job_id):
        execution = Execution(job)
        executions.add(execution)
        try:
            execution.run(job.function)
        finally:
            executions.discard(execution)
