from typing import Any

from django.db.models import Count
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.actions.claims import claim, holder
from curation.actions.load_registry import start_removal, start_upload
from curation.errors import Refused
from curation.models import Cluster, Role, Study
from curation.queries.clusters import live_clusters
from curation.queries.progress import needs_recluster
from curation.queries.registry import LISTS, candidates, queue, records_by_id, search_records
from curation.queries.sentences import first_articles, sentences
from curation.queries.visible import visible_names
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, text

QUEUE = "registry"
# Several are on screen at once, so that an answer never waits for the network.
AT_ONCE = 5
NAMES_LISTED = 6


@needs(Role.CURATOR)
def registry_queue(request: SignedInRequest) -> HttpResponse:
    """The most used clusters of a list, after the one that holds `name`. `skip` counts those passed over."""
    study, asked = Study.get(), []
    which = text(request, "list") if text(request, "list") in LISTS else "waiting"
    skip = min(number(request.GET.get("skip")), 10**6)
    if "name" in request.GET:
        name = get_object_or_404(visible_names().select_related("cluster"), pk=number(request.GET["name"]))
        if name.cluster is None or not name.cluster.link:
            return redirect(name)
        asked = [name.cluster.pk]

    def choose(own: list[str], taken: list[str]) -> list[str]:
        free = queue(which).exclude(id__among=[*map(int, taken), *asked]).values_list("id", flat=True)
        return [*map(str, [*asked, *free[skip : skip + AT_ONCE - len(asked)]])]

    claimed = [*map(int, claim(request.user, QUEUE, choose))] if study.registry_id else []
    clusters, counts = Cluster.objects.in_bulk(claimed), _counts()
    context = {
        "registry": study.registry,
        "cards": [_card(clusters[each], study) for each in claimed],
        "which": which,
        "skip": skip,
        "counts": {each: sum(counts.get(link, 0) for link in links) for each, links in LISTS.items()},
        "holder": asked and holder(request.user, QUEUE, str(asked[0])),
        "needs_recluster": needs_recluster(study),
    }
    return render(request, "registry/queue.html", context)


def _counts() -> dict[str, int]:
    return dict(live_clusters().order_by().values_list("link").annotate(Count("id")))


def _card(cluster: Cluster, study: Study) -> dict[str, Any]:
    others = cluster.names.exclude(text=cluster.canonical_name).order_by("-uses", "id").values_list("text", flat=True)
    lost = cluster.link == Cluster.Link.WITHDRAWN and records_by_id([cluster.registry_id]).get(cluster.registry_id)
    return {
        "cluster": cluster,
        "names": others[:NAMES_LISTED],
        "sentences": sentences({cluster.anchor_id}, first_articles(cluster.anchor_id, 1)),
        "options": candidates(cluster, study),
        "withdrawn": lost,
    }


@needs(Role.CURATOR)
def search(request: SignedInRequest) -> HttpResponse:
    query = text(request, "q")
    return render(request, "registry/found.html", {"options": search_records(query), "query": query})


@needs(Role.ADMIN, "GET", "HEAD", "POST")
def load_page(request: SignedInRequest) -> HttpResponse:
    problem = ""
    if "remove" in request.POST:
        return redirect(start_removal(request.user))
    if request.method == "POST":
        try:
            return redirect(start_upload(request.user, request.FILES.get("file")))
        except Refused as refusal:
            problem = str(refusal)
    counts = _counts()
    links = [(link.label, counts.get(link, 0)) for link in Cluster.Link if link]
    context = {"registry": Study.get().registry, "problem": problem, "links": links}
    return render(request, "registry/load.html", context, status=400 if problem else 200)


routes = [
    path("registry/", registry_queue, name="registry"),
    path("registry/search/", search, name="registry_search"),
    path("load-registry/", load_page, name="load_registry"),
]
