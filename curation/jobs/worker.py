"""The worker process: Celery in the main thread, with upkeep and an orderly stop beside it."""

import logging
import os
import signal
import sqlite3
import sys
import threading
import time
from contextlib import closing, suppress
from itertools import count

from django.conf import settings
from django.contrib.sessions.backends.db import SessionStore
from django.db import connection
from kombu.transport.sqlalchemy import Transport

from curation.actions.uploads import delete_old_uploads
from curation.jobs.follow_coding import recluster_if_due
from curation.jobs.follow_focus import read_if_due
from curation.jobs.presence import REPORT_SECONDS, report_alive, report_leaving
from curation.jobs.queue import executions, send_next
from curation.jobs.recovery import recover_stale_jobs
from curation.tasks import app

logger = logging.getLogger(__name__)

UPKEEP_SECONDS = 2
CLEAR_SESSIONS_SECONDS = 3600


def run_worker(until_input_ends: bool) -> None:
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    if until_input_ends:
        threading.Thread(target=_watch_input, args=[stop], daemon=True).start()
    threading.Thread(target=_exit_when, args=[stop], daemon=True).start()
    threading.Thread(target=_keep_up, daemon=True).start()
    if settings.EMBEDDED_QUEUE:
        settings.EMBEDDED_QUEUE.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        # As a transport option, this would be passed on to SQLAlchemy, which refuses it.
        Transport.polling_interval = 0.2
    os.environ["CELERY_SKIP_CHECKS"] = "1"
    # Unlike `app.Worker`, this leaves signals alone: Celery's own handlers would wait for a long job to end.
    app.WorkController(
        pool_cls="solo", concurrency=1, without_gossip=True, without_mingle=True, without_heartbeat=True
    ).start()


def purge_delivered_messages() -> None:
    """The embedded queue only hides a message that it has delivered."""
    if settings.EMBEDDED_QUEUE and settings.EMBEDDED_QUEUE.exists():
        # The table is missing until the queue is first used, and a busy one can wait for the next round.
        with suppress(sqlite3.OperationalError), closing(sqlite3.connect(settings.EMBEDDED_QUEUE)) as queue, queue:
            queue.execute("DELETE FROM kombu_message WHERE NOT visible")


def _keep_up() -> None:
    for round_ in count():
        try:
            if round_ % (REPORT_SECONDS // UPKEEP_SECONDS) == 0:
                report_alive()
            time.sleep(UPKEEP_SECONDS)
            recover_stale_jobs()
            recluster_if_due()
            read_if_due()
            send_next()
            purge_delivered_messages()
            delete_old_uploads()
            if round_ % (CLEAR_SESSIONS_SECONDS // UPKEEP_SECONDS) == 0:
                SessionStore.clear_expired()
        except Exception as error:
            logger.warning("Upkeep of the job queue failed, and will be tried again: %s", error)
            connection.close()
            time.sleep(UPKEEP_SECONDS)


def _watch_input(stop: threading.Event) -> None:
    # The server holds the other end of this pipe, which the system closes however the server ends.
    while os.read(sys.stdin.fileno(), 1):
        pass
    stop.set()


def _exit_when(stop: threading.Event) -> None:
    stop.wait()
    # If the database is busy, the job's silence gets it requeued instead.
    threading.Timer(3, os._exit, [0]).start()
    try:
        for execution in list(executions):
            execution.hand_back()
        report_leaving()
    finally:
        os._exit(0)
