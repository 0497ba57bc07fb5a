from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.models import Role, Study
from curation.queries.assignment import desk_in_use
from curation.queries.audits import open_audit
from curation.queries.coding_progress import coding_summary
from curation.queries.focus import focus_progress
from curation.queries.history import history
from curation.queries.investigators import queue_in_use, queue_progress
from curation.queries.progress import study_progress
from curation.views.access import SignedInRequest, needs


@needs(Role.CODER)
def home(request: SignedInRequest) -> HttpResponse:
    context = {"progress": study_progress(Study.get()), "decisions": history().filter(user=request.user)[:5]}
    context["audit"] = open_audit(Study.get().grouping_id)
    if queue_in_use():
        context["investigators"] = queue_progress()
    context["focus"] = focus_progress()
    if desk_in_use():
        context["coding"] = coding_summary(request.user)
    return render(request, "home.html", context)


routes = [path("", home, name="home")]
