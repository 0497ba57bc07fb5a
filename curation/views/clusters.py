from typing import Any

from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import path

from curation.actions.claims import claim, holder
from curation.models import Cluster, Code, Role, Study
from curation.queries.clusters import Member, live_clusters, next_cluster, surroundings, waiting_clusters
from curation.queries.progress import needs_recluster
from curation.queries.search import matching_clusters
from curation.queries.visible import visible_names
from curation.templatetags.names import type_label
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, text

QUEUE = "clusters"


@needs(Role.CODER)
def clusters(request: SignedInRequest) -> HttpResponse:
    """The next cluster, or the one that holds `name`: a name outlasts any merge or split."""
    study, asked = Study.get(), None
    if "name" in request.GET:
        name = get_object_or_404(visible_names(), pk=number(request.GET["name"]))
        if name.cluster_id is None:
            return redirect(name)
        asked = name.cluster_id

    def choose(own: list[str], taken: list[str]) -> list[str]:
        found = asked or next_cluster([*map(int, own)], [*map(int, taken)])
        return [str(found)] if found else []

    claimed = claim(request.user, QUEUE, choose)
    context: dict[str, Any] = {"remaining": waiting_clusters().count(), "needs_recluster": needs_recluster(study)}
    if claimed:
        cluster = Cluster.objects.get(pk=claimed[0])
        members, nearest = surroundings(cluster, study)
        context |= {
            "cluster": cluster,
            "member_rows": [_row(member, cluster) for member in members],
            "nearest": nearest,
            "holder": asked and holder(request.user, QUEUE, claimed[0]),
            "types": Code.objects.filter(kind=Code.Kind.ORGANISATION, retired=False),
        }
    else:
        context["deferred"] = live_clusters().filter(review=Cluster.Review.DEFERRED).count()
    return render(request, "queues/clusters.html", context)


def _row(member: Member, cluster: Cluster) -> tuple[object, ...]:
    """Formatted here, because template filters take most of the page's time on a cluster of a thousand names."""
    other_type = type_label(member.coded_type) if member.coded_type != cluster.type else ""
    level = f"{member.level:.2f}"
    likeness = "most used" if member.id == cluster.anchor_id else "decided" if member.bound else level
    return str(member.id), member.text, f"{member.uses:,}", [*filter(None, (member.mark, other_type))], likeness, level


@needs(Role.CODER)
def picker(request: SignedInRequest) -> HttpResponse:
    query = text(request, "q")
    found = matching_clusters(query).exclude(pk=number(request.GET.get("not")))[:10] if query else []
    return render(request, "queues/picker.html", {"found": found, "query": query})


routes = [
    path("clusters/", clusters, name="clusters"),
    path("clusters/picker/", picker, name="picker"),
]
