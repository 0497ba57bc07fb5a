"""One attempt at a job: its progress, its heartbeat and its ending."""

import logging
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError
from django.db import OperationalError, connection
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.module_loading import import_string

from curation.actions.writing import study_transaction
from curation.errors import Refused
from curation.jobs.lanes import CHANGES, lane_of
from curation.jobs.sweep import sweep_unpublished
from curation.models import Job, Study

logger = logging.getLogger(__name__)

JobFunction = Callable[["Execution"], object]
CANCELLED = "Cancelled. The study is as it was."


class Interrupted(BaseException):
    """The job was cancelled or handed to another worker. No `except Exception` in a job's function may swallow it."""


def heartbeat_seconds() -> float:
    return min(0.5, settings.JOB_STALE_SECONDS / 10)


def is_lost_connection(error: Exception) -> bool:
    """PostgreSQL gave no answer, or one of its codes for a broken connection or a server that is stopping."""
    code = getattr(error.__cause__, "sqlstate", "")
    return isinstance(error, OperationalError) and (code is None or code.startswith(("08", "57P")))


class Execution:
    """What a job's function is given."""

    def __init__(self, job: Job, on_progress: Callable[[str, float], None] | None = None) -> None:
        self.job = job
        self.outcome = ""
        self.result: dict[str, Any] = {}
        self._on_progress = on_progress
        self._stage, self._fraction, self._log = "", 0.0, job.log
        self._started = time.monotonic()
        self._interrupted = job.cancel_requested
        self._published = False

    def progress(self, stage: str, fraction: float) -> None:
        """Say how far the whole job is, from 0 to 1. Only memory is touched: the heartbeat stores it."""
        if self._interrupted and not self._published:
            raise Interrupted
        if stage != self._stage:
            self.log(stage)
        self._stage, self._fraction = stage, min(max(float(fraction), 0.0), 1.0)
        if self._on_progress:
            self._on_progress(stage, self._fraction)

    def log(self, line: str) -> None:
        self._log += f"{time.monotonic() - self._started:6.1f} s  {line}\n"

    @contextmanager
    def publishing(self, outcome: str = "", result: dict[str, Any] | None = None) -> Iterator[Study]:
        """The job's last transaction: its work shows and it is marked done, or neither."""
        self.outcome, self.result = outcome or self.outcome, result or self.result
        with study_transaction() as study:
            wanted = self._own_row().filter(cancel_requested=False)
            if not wanted.exists():
                raise Interrupted
            yield study
            if not wanted.update(**self._ending(Job.State.DONE, self.outcome), progress=1, result=self.result):
                raise Interrupted
        self._published = True

    def run(self, function: str | JobFunction) -> None:
        """Take a claimed job to its end, whatever its function does."""
        logger.info("Job %s (%s) started, attempt %s.", self.job.pk, self.job.kind, self.job.attempts)
        with self._heartbeat():
            try:
                self._sweep()
                self.progress("Starting", 0)
                (import_string(function) if isinstance(function, str) else function)(self)
                if not self._published:
                    with self.publishing():
                        pass
            except (Interrupted, KeyboardInterrupt):
                self._abandon(Job.State.CANCELLED, CANCELLED)
            except Refused as refusal:
                self._abandon(Job.State.FAILED, str(refusal))
            except (OperationalError, OSError) as error:
                if is_lost_connection(error):
                    # No fault of the job's. It falls silent, and so starts afresh once the database is back.
                    raise
                reason = f"The job stopped, perhaps because a disk is full: {error}. The study is as it was."
                self._abandon(Job.State.FAILED, reason)
            except Exception as error:
                logger.exception("Job %s failed", self.job.pk)
                self.log(f"{type(error).__name__}: {error}")
                self._abandon(Job.State.FAILED, f"An unexpected error stopped the job: {error or type(error).__name__}")
        self.job.refresh_from_db()
        seconds = time.monotonic() - self._started
        logger.info(
            "Job %s (%s) is %s after %.1f s. %s", self.job.pk, self.job.kind, self.job.state, seconds, self.job.outcome
        )

    def hand_back(self) -> None:
        """Queue the job again at once, for a worker that is about to exit."""
        self.log("The worker was stopped. The job will start again.")
        self._own_row().update(state=Job.State.QUEUED, stage="", progress=0, log=self._log)

    def _own_row(self) -> QuerySet[Job]:
        return Job.objects.filter(pk=self.job.pk, attempts=self.job.attempts, state=Job.State.RUNNING)

    def _ending(self, state: str, outcome: str) -> dict[str, Any]:
        return {"state": state, "outcome": outcome, "stage": "", "log": self._log, "finished_at": timezone.now()}

    def _abandon(self, state: str, outcome: str) -> None:
        # What is unpublished may by now be a later attempt's work.
        if not self._own_row().exists():
            return
        try:
            self._sweep()
        except OperationalError as error:
            # On a full disk even deleting needs room. The next job sweeps before it starts.
            self.log(f"What the job left could not be cleared yet: {error}")
        self._own_row().update(**self._ending(state, outcome))

    def _sweep(self) -> None:
        if lane_of(self.job.kind) == CHANGES:
            sweep_unpublished()

    @contextmanager
    def _heartbeat(self) -> Iterator[None]:
        if connection.in_atomic_block:
            # Inside a caller's transaction no other connection can see the job, this thread's included.
            yield
            return
        stop = threading.Event()
        thread = threading.Thread(target=self._beat_until, args=[stop], name="heartbeat", daemon=True)
        thread.start()
        try:
            yield
        finally:
            stop.set()
            thread.join()

    def _beat_until(self, stop: threading.Event) -> None:
        while not stop.wait(heartbeat_seconds()):
            try:
                state = {"stage": self._stage[:200], "progress": self._fraction, "log": self._log}
                self._own_row().update(heartbeat_at=timezone.now(), **state)
                self._interrupted = not self._own_row().filter(cancel_requested=False).exists()
            except DatabaseError:
                # A long transaction holds SQLite's lock, or the server is restarting. The next beat reconnects.
                connection.close()
        connection.close()
