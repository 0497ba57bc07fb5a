"""For load balancers and monitors. Neither answer says anything about the study."""

from django.db import connection
from django.http import HttpRequest, JsonResponse
from django.urls import path

from curation.jobs.presence import live_workers
from curation.queries.jobs import jobs_are_stuck, unfinished_jobs
from curation.views.access import public


@public()
def health(request: HttpRequest) -> JsonResponse:
    """People can work without a worker, so this asks only for the database. Its failure is answered with 503."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1 FROM curation_study")
    return JsonResponse({"status": "ok"})


@public()
def jobs_health(request: HttpRequest) -> JsonResponse:
    workers, unfinished = live_workers().count(), unfinished_jobs()
    status = "no worker" if not workers else "jobs are stuck" if jobs_are_stuck(unfinished) else "ok"
    return JsonResponse({"status": status, "workers": workers}, status=200 if status == "ok" else 503)


routes = [path("health/", health, name="health"), path("health/jobs/", jobs_health, name="jobs_health")]
