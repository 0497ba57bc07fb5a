"""The ties and sentences behind an edge or a figure."""

import numpy as np
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse

from analysis.queries.evidence import decisions_behind, name_routes, sources, tie_rows
from analysis.queries.network import Subject, only_investigators, subjects
from analysis.queries.selection import Selection
from analysis.queries.ties import STUDY
from analysis.stats.counting import distinct
from analysis.views.drawing import subject_url
from analysis.views.filters import explaining_refusals, filter_context, query_of, select
from curation.models import Article, Author, Cluster, Role
from curation.queries.persons import Persons
from curation.queries.visible import visible_names
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number, page_of

ARTICLES_A_PAGE = 20


def living_cluster(pk: int) -> Cluster:
    """A merged id stands for the organisation that now holds its most used name."""
    cluster = get_object_or_404(Cluster, pk=pk)
    return cluster if cluster.live else get_object_or_404(Cluster, names__id=cluster.anchor_id)


def lines_of(identifier: str) -> list[Author]:
    lines = Persons().lines(identifier).select_related("article")
    if not (found := list(lines.order_by("id"))):
        raise Http404
    return found


def identifier_in(request: SignedInRequest, parameter: str) -> str:
    # Not `text`, which would cut a long identifier short.
    given = request.GET.get(parameter, "").replace("\0", "")
    return given and Persons().of(given)


def edge_url(selection: Selection, subject: Subject, cluster: int) -> str:
    end = {"study": subject.article} if subject.article else {"author": subject.identifier}
    return reverse("edge") + query_of(selection, organisation=cluster, **end)


@needs(Role.CODER)
@explaining_refusals
def edge(request: SignedInRequest) -> HttpResponse:
    cluster = living_cluster(number(request.GET.get("organisation")))
    if identifier := identifier_in(request, "author"):
        lines = lines_of(identifier)
        subject, articles = Subject(str(lines[0]), identifier), [line.article_id for line in lines]
        if only := number(request.GET.get("article")):
            articles = [article for article in articles if article == only]
    else:
        articles = [get_object_or_404(Article, pk=number(request.GET.get("study"))).pk]
    selected = select(request, articles)
    ties, cluster = selected.ties, selected.standing_for(cluster)
    if identifier:
        own = np.isin(ties.author, [place for place, each in enumerate(ties.identifiers) if each == identifier])
    else:
        own, [subject] = ties.author == STUDY, subjects(ties, [-articles[0]]).values()
    ties = ties.where(own & (ties.cluster == cluster.pk))
    page = page_of(request, distinct(ties.article).tolist(), ARTICLES_A_PAGE)
    context = {
        "cluster": cluster,
        "subject": subject,
        "subject_url": subject_url(subject),
        "tie_count": len(ties),
        "page": page,
        "sources": sources(selected, ties.where(np.isin(ties.article, list(page)))),
        "names": name_routes(ties, cluster),
        "decisions": page_of(request, decisions_behind(ties), 15, "history"),
        "unfiltered": edge_url(Selection(roll_up=selected.selection.roll_up), subject, cluster.pk),
    }
    return render(request, "network/edge.html", filter_context(selected) | context)


@needs(Role.CODER)
@explaining_refusals
def tie_list(request: SignedInRequest) -> HttpResponse:
    """The rows behind any figure."""
    cluster = living_cluster(pk) if (pk := number(request.GET.get("organisation"))) else None
    name = get_object_or_404(visible_names(), pk=pk) if (pk := number(request.GET.get("name"))) else None
    selected = select(request)
    ties = selected.ties
    if cluster:
        cluster = selected.standing_for(cluster)
        ties = ties.where(ties.cluster == cluster.pk)
    if name:
        ties = ties.where(ties.name == name.pk)
    page = page_of(request, range(len(ties)))
    rows = tie_rows(selected, ties.where(np.array(page.object_list, np.int64)))
    context = {
        "cluster": cluster,
        "name": name,
        "page": page,
        "rows": [
            (row, subject_url(row.subject), edge_url(selected.selection, row.subject, row.cluster)) for row in rows
        ],
        "tie_count": len(distinct(ties.tie)),
        "article_count": len(distinct(ties.article)),
        "author_count": len(distinct(ties.author[ties.of_authors])),
        "investigator_count": len(only_investigators(ties)),
    }
    return render(request, "network/ties.html", filter_context(selected) | context)


routes = [
    path("network/edge/", edge, name="edge"),
    path("network/ties/", tie_list, name="ties"),
]
