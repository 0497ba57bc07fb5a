from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404, redirect
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.base import Endpoint, Listing, Paged, id_field, prepared_rows, words
from curation.models import Cluster, Name, Study
from curation.queries.clusters import standing_cluster, surroundings
from curation.queries.search import matching_clusters, matching_names
from curation.queries.visible import visible_names


class MemberRow(s.Serializer):
    id = s.IntegerField()
    text = s.CharField()
    uses = s.IntegerField()
    mark = s.CharField(help_text="Blank, `placeholder`, `ambiguous` or `joint`.")


class NameRow(MemberRow):
    cluster = s.IntegerField(source="cluster_id", allow_null=True)
    coded_type = s.CharField()
    credits = s.ListField(child=s.IntegerField(), help_text="The names that a joint name credits.")


class ClusterLine(s.Serializer):
    id = s.IntegerField()
    canonical_name = s.CharField()
    type = s.CharField(help_text="An organisation type's key, or blank.")
    type_source = s.CharField(help_text="`decided`, `coded`, `predicted` or blank.")
    review = s.ChoiceField(Cluster.Review.values)
    size = s.IntegerField()
    uses = s.IntegerField()
    anchor = s.IntegerField(source="anchor_id", help_text="Its most used name.")
    version = s.CharField(help_text="Stands for it in a decision about another cluster.")
    registry_id = s.CharField()
    link = s.CharField(help_text="How far its link to the registry has come, such as `automatic` or `confirmed`.")
    link_version = s.CharField()


class ClusterRow(ClusterLine):
    names = prepared_rows(MemberRow, source="name_rows")


class NeighbourRow(s.Serializer):
    cluster = ClusterLine()
    closeness = s.FloatField()


class ClusterInFull(ClusterRow):
    nearest = NeighbourRow(many=True)


class ClusterFilters(Paged):
    q = words("Words of any of its names.")
    type = s.CharField(required=False)
    review = s.ChoiceField(Cluster.Review.values, required=False)
    link = s.ChoiceField(Cluster.Link.values, required=False)
    registry_id = s.CharField(required=False)


def with_names(clusters: Sequence[Any]) -> Sequence[Any]:
    names, rows = visible_names().filter(cluster_id__among=[each.pk for each in clusters]), defaultdict(list)
    for row in map(dict, names.order_by("-uses", "id").values("cluster_id", "id", "text", "uses", "mark")):
        rows[row.pop("cluster_id")].append(row)
    for cluster in clusters:
        cluster.name_rows = rows[cluster.pk]
    return clusters


class Clusters(Listing):
    """Organisations with their names, the most used first."""

    filters: type[s.Serializer] = ClusterFilters
    serializer_class = ClusterRow

    def rows(self, **filters: Any) -> Any:
        return matching_clusters(filters.pop("q")).filter(**filters)

    def complete(self, page: Sequence[Cluster]) -> Sequence[Any]:
        return with_names(page)


class OneCluster(Endpoint):
    """A cluster and its nearest others. A merged id redirects, for as long as the merge stands."""

    serializer_class = ClusterInFull
    answers = {200: ClusterInFull, 302: None}

    def get(self, request: Request, pk: int) -> Any:
        [cluster] = with_names([get_object_or_404(standing_cluster(pk))])
        if cluster.pk != pk:
            return redirect("api_cluster", cluster.pk)
        cluster.nearest = surroundings(cluster, Study.get())[1]
        return self.answer(cluster)


class NameFilters(Paged):
    q = words("Words of the name.")
    text = s.CharField(required=False, help_text="The whole name, exactly.")
    cluster = id_field()
    mark = s.ChoiceField(Name.Mark.values, required=False)


class Names(Listing):
    """Names from closed articles, the most used first."""

    filters, serializer_class = NameFilters, NameRow

    def rows(self, **filters: Any) -> Any:
        return matching_names(filters.pop("q")).filter(**filters).defer("type_votes", "folded", "digest")


class OneName(Endpoint):
    """A name, with the cluster that holds it now."""

    serializer_class = NameRow

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(get_object_or_404(visible_names(), pk=pk))


routes = [
    path("clusters/", Clusters.as_view(), name="api_clusters"),
    path("clusters/<int:pk>/", OneCluster.as_view(), name="api_cluster"),
    path("names/", Names.as_view(), name="api_names"),
    path("names/<int:pk>/", OneName.as_view(), name="api_name"),
]
