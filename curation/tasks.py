from celery import Celery

from curation.jobs.queue import run_queued, send_next

app = Celery("coi_curator")
app.config_from_object("django.conf:settings", namespace="CELERY")


@app.task
def run_job(job_id: int) -> None:
    run_queued(job_id)
    send_next()
