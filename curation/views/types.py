from django.http import HttpResponse
from django.shortcuts import render
from django.urls import path

from curation.actions.claims import claim
from curation.models import Code, Role
from curation.queries.doubts import selection_version
from curation.queries.types import TYPES_A_PAGE, Predicted, dependent_articles, next_types, predicted_clusters
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import percent


@needs(Role.CODER)
def types(request: SignedInRequest) -> HttpResponse:
    dependent, rows = dependent_articles(), list[Predicted]()

    def choose(own: list[str], taken: list[str]) -> list[str]:
        rows.extend(next_types(dependent, [*map(int, taken)], TYPES_A_PAGE))
        return [str(row.cluster.pk) for row in rows]

    claim(request.user, "types", choose)
    least = percent(request, default=95)
    sure = predicted_clusters(least)
    context = {
        "rows": rows,
        "remaining": predicted_clusters().count(),
        "types": Code.objects.filter(kind=Code.Kind.ORGANISATION, retired=False),
        "bulk": {"percent": least, "count": sure.count(), "version": selection_version(sure)},
    }
    return render(request, "queues/types.html", context)


routes = [path("types/", types, name="types")]
