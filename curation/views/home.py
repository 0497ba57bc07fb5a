from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.models import Role, Study, User
from curation.queries.assignment import desk_in_use
from curation.queries.audits import open_audit
from curation.queries.coding_progress import coding_summary
from curation.queries.focus import focus_progress
from curation.queries.history import history
from curation.queries.investigators import queue_in_use, queue_progress
from curation.queries.progress import Progress, study_progress
from curation.views.access import SignedInRequest, needs


def _next_task(user: User, progress: Progress, stages: dict[str, Any]) -> dict[str, str] | None:
    coding, investigators, focus = (stages.get(each) for each in ("coding", "investigators", "focus"))
    tasks = [
        # First, since coders can name an investigator only once the list is accepted.
        (investigators and investigators["waiting"], "investigators", "review investigators"),
        (coding and coding["waiting"], "code", "recode" if coding and coding["to_recode"] else "code"),
        (progress.doubtful_pairs, "dyads", "answer dyads"),
        (progress.articles["disputed"], "adjudicate", "adjudicate"),
        (progress.clusters["waiting"], "clusters", "review clusters"),
        (focus and focus.waiting, "focus", "confirm focus terms"),
        (user.is_curator and progress.closed, "results", "read the results"),
    ]
    return next(({"route": route, "words": words} for is_due, route, words in tasks if is_due), None)


@needs(Role.CODER)
def home(request: SignedInRequest) -> HttpResponse:
    study = Study.get()
    progress = study_progress(study)
    stages = {
        "coding": coding_summary(request.user) if desk_in_use() else None,
        "investigators": queue_progress() if queue_in_use() else None,
        "focus": focus_progress(),
    }
    context = {
        "progress": progress,
        "task": _next_task(request.user, progress, stages),
        "audit": open_audit(study.grouping_id),
        "decisions": history().filter(user=request.user)[:5],
    }
    return render(request, "home.html", context | stages)


routes = [path("", home, name="home")]
