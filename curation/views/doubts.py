from typing import Any

from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.actions.claims import claim
from curation.models import Role, Study
from curation.queries.doubts import confident_clusters, next_doubt, remaining_errors, selection_version, sides
from curation.queries.progress import needs_recluster
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import percent


@needs(Role.CODER)
def doubts(request: SignedInRequest) -> HttpResponse:
    context: dict[str, Any] = {"remaining": remaining_errors(), "needs_recluster": needs_recluster(Study.get())}

    def choose(own: list[str], taken: list[str]) -> list[str]:
        context["doubt"] = doubt = next_doubt(taken)
        return [doubt.item] if doubt else []

    if claim(request.user, "doubts", choose):
        context["sides"] = sides(context["doubt"])
    return render(request, "queues/doubts.html", context)


@needs(Role.CODER)
def confident(request: SignedInRequest) -> HttpResponse:
    least = percent(request, default=90)
    clusters = confident_clusters(least)
    shown = clusters.prefetch_related("names").filter(size__lte=12)[:15]
    context = {"percent": least, "count": clusters.count(), "version": selection_version(clusters), "clusters": shown}
    return render(request, "queues/confident.html", context)


routes = [
    path("doubts/", doubts, name="doubts"),
    path("doubts/confident/", confident, name="confident"),
]
