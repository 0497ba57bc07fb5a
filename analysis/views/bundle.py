from io import BytesIO
from typing import Any

from django.http import FileResponse, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import path

from analysis.actions.bundle import KIND, start_bundle
from analysis.bundle.methods import methods
from analysis.bundle.results import Results
from analysis.models import Bundle
from curation.models import Job, Role, Settlement, Study
from curation.queries.codings import has_double_coding
from curation.queries.gold import live_gold
from curation.queries.jobs import unfinished_jobs, worker_seems_absent
from curation.views.access import SignedInRequest, needs


def _state() -> dict[str, Any]:
    # Asked first: a job that ends in between then costs one more poll.
    last = Job.objects.filter(kind=KIND).defer("log").last()
    return {
        "job": last if last and last.state in Job.UNFINISHED else None,
        "stopped": last if last and last.state in (Job.State.FAILED, Job.State.CANCELLED) else None,
        "worker_absent": worker_seems_absent(unfinished_jobs()),
        "made": Bundle.objects.defer("content").last(),
    }


@needs(Role.CURATOR)
def bundle(request: SignedInRequest) -> HttpResponse:
    context = {
        "results": Results(Study.get()),
        "has_closed": Settlement.objects.exists(),
        "has_double_coding": has_double_coding(),
        "has_gold": any(state.scope_id for state in live_gold()),
    }
    return render(request, "bundle/bundle.html", context | _state())


@needs(Role.CURATOR)
def methods_paragraph(request: SignedInRequest) -> HttpResponse:
    return render(request, "bundle/bundle.html#methods", {"methods": methods(Results(Study.get()))})


@needs(Role.CURATOR, "GET", "HEAD", "POST")
def make(request: SignedInRequest) -> HttpResponse:
    """Starts the job, and then answers the page's polls until it ends."""
    if request.method == "POST":
        start_bundle(request.user)
    return render(request, "bundle/bundle.html#state", _state()) if request.htmx else redirect("bundle")


@needs(Role.CURATOR)
def download(request: SignedInRequest) -> HttpResponseBase:
    if (made := Bundle.objects.last()) is None:
        return redirect("bundle")
    return FileResponse(BytesIO(made.content), as_attachment=True, filename="replication_bundle.zip")


routes = [
    path("bundle/", bundle, name="bundle"),
    path("bundle/methods/", methods_paragraph, name="bundle_methods"),
    path("bundle/make/", make, name="make_bundle"),
    path("bundle/download.zip", download, name="bundle_download"),
]
