from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.actions.model_coder import open_to_model, why_not
from curation.jobs.catalogue import start
from curation.models import Batch, Role
from curation.queries.settled_statements import fully_settled
from curation.queries.suggestions import suggester_runs
from curation.views.access import SignedInRequest, needs
from curation.views.jobs import start_job
from linking.text.relations.coded import LEAST_ARTICLES


@needs(Role.ADMIN)
def suggestions_page(request: SignedInRequest) -> HttpResponse:
    batches = Batch.objects.filter(practice=False).order_by("name")
    context = {
        "run": suggester_runs().select_related("job").defer("model", "job__log").first(),
        "settled": fully_settled().count(),
        "least": LEAST_ARTICLES,
        "batches": [(batch, open_to_model(batch).count(), why_not(batch)) for batch in batches],
    }
    return render(request, "suggestions/suggestions.html", context)


@needs(Role.ADMIN, "POST")
def start_model_coding(request: SignedInRequest, batch_id: int) -> HttpResponse:
    return redirect(start(request.user, "model coding", batch=get_object_or_404(Batch, pk=batch_id).pk))


routes = [
    path("suggestions/", suggestions_page, name="suggestions"),
    path("suggestions/retrain/", start_job, {"kind": "retrain suggestions"}, name="retrain_suggestions"),
    path("suggestions/reset/", start_job, {"kind": "reset suggestions"}, name="reset_suggestions"),
    path("suggestions/code/<int:batch_id>/", start_model_coding, name="start_model_coding"),
]
