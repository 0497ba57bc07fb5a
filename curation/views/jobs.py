from typing import Any

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path
from django_htmx.http import HttpResponseClientRefresh

from curation import jobs
from curation.jobs.catalogue import start
from curation.models import Job, Role, Run
from curation.queries.jobs import awaits_recluster, jobs_with_groupings, unfinished_jobs, worker_seems_absent
from curation.views.access import SignedInRequest, needs


def _activity() -> dict[str, Any]:
    unfinished = unfinished_jobs()
    return {"unfinished": unfinished, "worker_absent": worker_seems_absent(unfinished)}


@needs(Role.ADMIN)
def job_list(request: SignedInRequest) -> HttpResponse:
    # Asked first: a job that ends in between then costs one more poll, where it would otherwise stay "running".
    activity = _activity()
    page = Paginator(jobs_with_groupings().defer("log", "result", "parameters"), 30).get_page(request.GET.get("page"))
    return render(request, "jobs/list.html#jobs" if request.htmx else "jobs/list.html", {"page": page, **activity})


@needs(Role.ADMIN)
def job_page(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(jobs_with_groupings(), pk=job_id)
    if request.htmx and job.state not in Job.UNFINISHED:
        return HttpResponseClientRefresh()
    context = {"job": job, "is_unfinished": job.state in Job.UNFINISHED, **_activity()}
    context["awaits_recluster"] = awaits_recluster(job)
    return render(request, "jobs/job.html#state" if request.htmx else "jobs/job.html", context)


@needs(Role.CODER)
def running_jobs(request: SignedInRequest) -> HttpResponse:
    return render(request, "jobs/running.html", _activity())


@needs(Role.ADMIN, "POST")
def start_job(request: SignedInRequest, kind: str) -> HttpResponse:
    return redirect(start(request.user, kind))


@needs(Role.ADMIN, "POST")
def restore_run(request: SignedInRequest, run_id: int) -> HttpResponse:
    run = get_object_or_404(Run, pk=run_id, kind=Run.Kind.RECLUSTER, published=True)
    return redirect(start(request.user, "restore", run=run.pk))


@needs(Role.ADMIN, "POST")
def cancel_job(request: SignedInRequest, job_id: int) -> HttpResponse:
    job = get_object_or_404(Job, pk=job_id)
    jobs.cancel(request.user, job)
    return redirect(job)


routes = [
    path("jobs/", job_list, name="jobs"),
    path("jobs/running/", running_jobs, name="running_jobs"),
    path("jobs/recluster/", start_job, {"kind": "recluster"}, name="start_recluster"),
    path("jobs/retrain/", start_job, {"kind": "retrain"}, name="start_retrain"),
    path("jobs/restore/<int:run_id>/", restore_run, name="restore_run"),
    path("jobs/<int:job_id>/", job_page, name="job"),
    path("jobs/<int:job_id>/cancel/", cancel_job, name="cancel_job"),
]
