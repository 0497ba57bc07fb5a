from functools import cached_property, partial
from typing import Any

import numpy as np
from django.http import Http404, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.urls import path, reverse

from analysis.queries.neighbourhood import leading_part, neighbourhood
from analysis.queries.network import Network
from analysis.queries.network_export import graph_of
from analysis.queries.selection import UNNAMED
from analysis.queries.ties import publication
from analysis.views.drawing import lay_out, subject_url
from analysis.views.evidence import ARTICLES_A_PAGE, edge_url, identifier_in, lines_of, living_cluster
from analysis.views.filters import explaining_refusals, filter_context, note_for_download, query_of, select
from curation.formats.graphs import without_forbidden
from curation.models import Role
from curation.queries.exports import EXPORTS
from curation.views.access import SignedInRequest, needs
from curation.views.exports import file_name, send_sheet
from curation.views.parameters import number, page_of, text


class Part:
    """The edges that an address asks for: all, one organisation's or one author's, under the filters."""

    def __init__(self, request: SignedInRequest, cluster_id: int = 0, identifier: str = "") -> None:
        self.request, self.words = request, text(request, "q")
        cluster_id = cluster_id or number(request.GET.get("organisation"))
        self.identifier = identifier or identifier_in(request, "author")
        self.lines = lines_of(self.identifier) if self.identifier else []
        self.selected = select(request)
        self.cluster = self.selected.standing_for(living_cluster(cluster_id)) if cluster_id else None
        self.network = Network(self.selected)
        self.cluster_id = self.cluster.pk if self.cluster else 0
        self.positions = self.network.matching(self.cluster_id, self.identifier, self.words)
        self.edge_url = partial(edge_url, self.selected.selection)

    @cached_property
    def query(self) -> str:
        return query_of(self.selected.selection, organisation=self.cluster_id, author=self.identifier, q=self.words)

    @property
    def description(self) -> str:
        ends = " and ".join(str(end) for end in (*self.lines[:1], self.cluster) if end)
        phrases = [f"of {ends}"] * bool(ends) + [f"that match “{self.words}”"] * bool(self.words)
        return f"Edges {' '.join(phrases)}." if phrases else ""

    @cached_property
    def size(self) -> dict[str, int]:
        return self.network.size(self.positions)

    def drawing(self, note: str = "") -> dict[str, Any] | None:
        if not len(self.positions):
            return None
        if self.cluster or self.identifier:
            columns = neighbourhood(self.network, self.positions, of_organisation=self.cluster is not None)
        else:
            columns = leading_part(self.network, self.positions)
        return lay_out(self.network, columns, self.edge_url, note)

    def context(self) -> dict[str, Any]:
        return filter_context(self.selected) | {"part": self, "drawing": self.drawing()}

    def table(self) -> dict[str, Any]:
        page, labels = page_of(self.request, self.positions.tolist()), self.selected.codes.relationships

        def labels_of(relationships: list[int]) -> list[str]:
            return [label for each, label in labels.items() if each in relationships]

        edges = [
            (edge, subject_url(edge.subject), self.edge_url(*edge[:2]), labels_of(edge.relationships))
            for edge in self.network.edges(np.array(page.object_list, np.int64))
        ]
        return {"page": page, "edges": edges}


@needs(Role.CODER)
@explaining_refusals
def network(request: SignedInRequest) -> HttpResponse:
    part = Part(request)
    unnamed_url = reverse("ties") + query_of(part.selected.selection, type=[UNNAMED])
    context = {"formats": EXPORTS["network"].formats, "unnamed_url": unnamed_url}
    return render(request, "network/network.html", part.context() | part.table() | context)


@needs(Role.CODER)
@explaining_refusals
def drawing(request: SignedInRequest) -> HttpResponse:
    part = Part(request)
    if (laid_out := part.drawing(f"{part.description} {note_for_download(part.selected)}".strip())) is None:
        raise Http404
    svg = render(request, "network/drawing.svg", {"drawing": laid_out, "standalone": True}).text
    return HttpResponse(without_forbidden(svg), "image/svg+xml")


@needs(Role.CURATOR)
@explaining_refusals
def download(request: SignedInRequest, extension: str) -> HttpResponseBase:
    if (format_ := EXPORTS["network"].formats.get(extension)) is None:
        raise Http404
    part = Part(request)
    name = file_name(
        "-".join(filter(None, ["network", part.selected.selection.definition.key])),
        extension,
        EXPORTS["network"].caveats(),
    )
    return send_sheet(request, graph_of(part.network, part.positions, part.description), format_, name)


@needs(Role.CODER)
@explaining_refusals
def organisation_neighbourhood(request: SignedInRequest, pk: int) -> HttpResponse:
    return render(request, "network/pieces.html#neighbourhood", Part(request, cluster_id=pk).context())


@needs(Role.CODER)
@explaining_refusals
def author(request: SignedInRequest) -> HttpResponse:
    if not (identifier := identifier_in(request, "id")):
        raise Http404
    part = Part(request, identifier=identifier)
    ties = part.selected.ties
    own = ties.where(ties.author == part.network.author_number(identifier))
    tied, counts = np.unique(own.article[np.unique(own.tie, return_index=True)[1]], return_counts=True)
    tie_counts = dict(zip(tied.tolist(), counts.tolist(), strict=True))
    told = part.selected.known("authors")
    articles = [
        (
            each.article,
            publication(each.article.fields),
            tie_counts.get(each.article_id, 0 if each.article_id in told else None),
            each.investigator,
        )
        for each in part.lines
    ]
    context = {
        "names": list(dict.fromkeys(line.name for line in part.lines if line.name)) or [identifier],
        "articles": page_of(request, articles, ARTICLES_A_PAGE, "articles"),
        "closed": sum(line.article_id in told for line in part.lines),
        "tied": len(tied),
        "only_investigator": all(line.investigator for line in part.lines),
    }
    return render(request, "network/author.html", part.context() | part.table() | context)


routes = [
    path("network/", network, name="network"),
    path("network/drawing.svg", drawing, name="network_drawing"),
    path("network/download.<slug:extension>", download, name="network_download"),
    path("network/organisations/<int:pk>/", organisation_neighbourhood, name="neighbourhood"),
    path("author/", author, name="author"),
]
