"""Jobs that a command runs in its own process."""

import sys
import time
from typing import Any

from django.utils import timezone
from tqdm import tqdm

from curation.actions.writing import study_transaction
from curation.errors import Refused
from curation.jobs.execution import Execution, JobFunction
from curation.jobs.lanes import is_busy
from curation.jobs.recovery import recover_stale_jobs
from curation.models import Job, User


def run_now(kind: str, function: str | JobFunction, user: User | None, parameters: dict[str, Any] | None = None) -> Job:
    """Run a job here once its lane is free, with a progress bar on a terminal. Ctrl+C cancels it."""
    if is_busy(kind):
        print("Waiting for another job to end.", file=sys.stderr, flush=True)
    while not (job := _start(kind, user, parameters or {})):
        while is_busy(kind):
            recover_stale_jobs()
            time.sleep(0.2)
    with tqdm(total=1, disable=None, leave=False, miniters=0, bar_format="{percentage:3.0f}% {bar:24} {desc}") as bar:

        def show(stage: str, fraction: float) -> None:
            bar.set_description_str(stage, refresh=stage != getattr(bar, "desc", stage))
            bar.update(fraction - bar.n)

        Execution(job, show).run(function)
    if job.state != Job.State.DONE:
        raise Refused(job.outcome)
    return job


def _start(kind: str, user: User | None, parameters: dict[str, Any]) -> Job | None:
    with study_transaction():
        if is_busy(kind):
            return None
        now = timezone.now()
        # It names no function, so that no worker repeats a command that somebody killed.
        running = {"state": Job.State.RUNNING, "attempts": 1, "started_at": now, "heartbeat_at": now}
        return Job.objects.create(kind=kind, parameters=parameters, started_by=user, **running)
