from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from curation.actions.claims import claim, holder
from curation.models import Role
from curation.queries.investigators import next_article, queue_progress, review_of, sources
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number

QUEUE = "investigators"


@needs(Role.CODER)
def investigators(request: SignedInRequest) -> HttpResponse:
    asked, after = number(request.GET.get("article")), number(request.GET.get("after"))

    def choose(own: list[str], taken: list[str]) -> list[str]:
        found = asked or next_article([*map(int, own)], [*map(int, taken)], after)
        return [str(found)] if found else []

    context: dict[str, Any] = {"progress": queue_progress()}
    if claimed := claim(request.user, QUEUE, choose):
        review = review_of(get_object_or_404(sources().select_related("article"), article_id=claimed[0]))
        article = review.source.article
        data = {key: getattr(review, key) for key in ("version", "passages", "chosen", "names", "byline")}
        context |= {
            "article": article,
            "review": review,
            "groups": article.fields.get("collective_names", "").splitlines(),
            "holder": asked and holder(request.user, QUEUE, claimed[0]),
            "data": data | {"article": article.pk},
        }
    return render(request, "queues/investigators.html", context)


routes = [path("investigators/", investigators, name="investigators")]
