from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation import jobs
from curation.api.base import Endpoint, Listing, Paged, Strict, id_field
from curation.jobs.catalogue import start
from curation.models import Job, Role
from curation.queries.clusterings import reclusters
from curation.queries.jobs import jobs_with_groupings


class JobRow(s.Serializer):
    id = s.IntegerField()
    kind = s.CharField()
    state = s.ChoiceField(Job.State.values)
    stage = s.CharField()
    progress = s.FloatField(help_text="From 0 to 1.")
    outcome = s.CharField(help_text="What came of it, or why it failed.")
    run = s.IntegerField(source="grouping_id", allow_null=True, help_text="The recluster run that it published.")
    started_by = s.CharField(source="started_by.username", allow_null=True)
    created_at = s.DateTimeField()
    finished_at = s.DateTimeField(allow_null=True)


class JobInFull(JobRow):
    log = s.CharField()


class JobFilters(Paged):
    kind = s.CharField(required=False)
    state = s.ChoiceField(Job.State.values, required=False)


class Jobs(Listing):
    """Jobs, newest first."""

    role, filters, serializer_class = Role.ADMIN, JobFilters, JobRow

    def rows(self, **filters: Any) -> Any:
        return jobs_with_groupings().defer("log", "result", "parameters").filter(**filters)


class OneJob(Endpoint):
    """A job with its log. Ask again until its state is `done`, `failed` or `cancelled`."""

    role, serializer_class = Role.ADMIN, JobInFull

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(get_object_or_404(jobs_with_groupings(), pk=pk))


class Start(Endpoint):
    """Queue the job. If the same one already waits, that one is the answer."""

    role, serializer_class, kind = Role.ADMIN, JobRow, ""

    def post(self, request: Request) -> Response:
        self.given()
        return self.answer(start(request.user, self.kind))


class RunRequest(Strict):
    run = id_field(required=True)


class Restore(Endpoint):
    """Queue a job that puts an earlier recluster run back in use. Every decision still holds."""

    role, body, serializer_class = Role.ADMIN, RunRequest, JobRow

    def post(self, request: Request) -> Response:
        run = get_object_or_404(reclusters(), pk=self.given()["run"])
        return self.answer(start(request.user, "restore", run=run.pk))


class Cancel(Endpoint):
    """End a waiting job now, or a running one at its next step."""

    role, serializer_class = Role.ADMIN, JobRow

    def post(self, request: Request, pk: int) -> Response:
        job = get_object_or_404(jobs_with_groupings(), pk=pk)
        jobs.cancel(request.user, job)
        return self.answer(job)


routes = [
    path("jobs/", Jobs.as_view(), name="api_jobs"),
    path("jobs/<int:pk>/", OneJob.as_view(), name="api_job"),
    path("jobs/<int:pk>/cancel/", Cancel.as_view(), name="api_cancel"),
    path("jobs/recluster/", Start.as_view(kind="recluster"), name="api_recluster"),
    path("jobs/retrain/", Start.as_view(kind="retrain"), name="api_retrain"),
    path("jobs/restore/", Restore.as_view(), name="api_restore"),
]
