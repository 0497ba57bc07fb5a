"""The Types queue: predicted types, first those on which most articles' "industry or not" depends."""

from collections.abc import Collection
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from curation.models import Cluster, Code, Name
from curation.queries.clusters import live_clusters
from curation.queries.settled import settled_columns

TYPES_A_PAGE = 20


class Predicted(NamedTuple):
    cluster: Cluster
    # The articles that would change sides if this type were wrong about industry.
    articles: int


def predicted_clusters(percent: int = 0) -> QuerySet[Cluster]:
    return live_clusters().filter(type_source=Cluster.TypeSource.PREDICTED, type_probability__gte=percent / 100)


def dependent_articles() -> dict[int, int]:
    """For a company, the articles with no other. For any other organisation, its articles with no company."""
    companies = Code.objects.filter(Q(key="corporation") | Q(parent__key="corporation"), kind=Code.Kind.ORGANISATION)
    industry = list(live_clusters().filter(type__in=companies.values("key")).order_by().values_list("id", flat=True))
    members = np.array(list(Name.objects.filter(cluster__isnull=False).values_list("id", "cluster_id")), np.int64)
    ties = settled_columns()
    if not len(members) or not len(ties.name):
        return {}
    cluster_of = np.zeros(max(members[:, 0].max(), ties.name.max()) + 1, np.int64)
    cluster_of[members[:, 0]] = members[:, 1]
    article, cluster = np.divmod(np.unique(ties.article << 32 | cluster_of[ties.name]), 1 << 32)
    is_company = np.isin(cluster, industry)
    hinges = np.bincount(article, is_company)[article] == is_company
    ids, counts = np.unique(cluster[hinges], return_counts=True)
    return dict(zip(ids.tolist(), counts.tolist(), strict=True))


def next_types(dependent: dict[int, int], taken: Collection[int], count: int) -> list[Predicted]:
    free = predicted_clusters().exclude(id__among=taken).values_list("id", flat=True)
    first = sorted(free, key=lambda cluster: -dependent.get(cluster, 0))[:count]
    clusters = Cluster.objects.in_bulk(first)
    return [Predicted(clusters[cluster], dependent.get(cluster, 0)) for cluster in first]
