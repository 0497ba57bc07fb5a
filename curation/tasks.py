import logging

from celery import Celery
from django.db import OperationalError, connection

from curation.jobs.queue import run_queued, send_next

logger = logging.getLogger(__name__)

app = Celery("coi_curator")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task
def run_job(job_id: int) -> None:
    try:
        run_queued(job_id)
        send_next()
    except OperationalError as error:
        logger.warning("Job %s waits, because the database cannot be used: %s", job_id, error)
        connection.close()
