"""The Types queue: predicted types, first those on which most articles' "industry or not" depends."""

from collections.abc import Collection
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np
from django.db.models import Q, QuerySet

from curation.models import Cluster, Code, Decision, Name, Settlement, Study
from curation.queries.clusters import live_clusters
from curation.queries.settled import Ids, settled_columns
from linking.arrays import distinct

TYPES_A_PAGE = 20


class Predicted(NamedTuple):
    cluster: Cluster
    # The articles that would change sides if this type were wrong about industry.
    articles: int


def predicted_clusters(percent: int = 0) -> QuerySet[Cluster]:
    return live_clusters().filter(type_source=Cluster.TypeSource.PREDICTED, type_probability__gte=percent / 100)


class _Named(NamedTuple):
    """Each article with each name that it is tied to, as of one settlement."""

    last: int
    article: Ids
    name: Ids


@lru_cache(1)
def _kept_names(run: object) -> list[_Named]:
    """A place for them, which a recluster or another database empties."""
    return [_Named(0, np.empty(0, np.int64), np.empty(0, np.int64))]


def _named(run: object, last: int) -> _Named:
    """Settling an article again gives it a new row, so only the rows since the last reading need to be read."""
    [old] = kept = _kept_names(run)
    if last <= old.last:
        return old
    changed = list(Settlement.objects.filter(id__gt=old.last).values_list("article_id", flat=True))
    ties, same = settled_columns(changed), ~np.isin(old.article, changed)
    article, name = np.divmod(distinct(ties.article << 32 | ties.name), 1 << 32)
    kept[0] = new = _Named(last, np.r_[old.article[same], article], np.r_[old.name[same], name])
    return new


@lru_cache(1)
def _tied_clusters(run: object, last_settlement: int, last_regrouping: int | None) -> tuple[Ids, Ids]:
    """Each article with each of its clusters, or 0. Working through the queue changes none of this."""
    named = _named(run, last_settlement)
    rows = Name.objects.filter(cluster__isnull=False).values_list("id", "cluster_id")
    name, cluster = np.fromiter(chain.from_iterable(rows), np.int64).reshape(-1, 2).T
    cluster_of = np.zeros(max(name.max(initial=0), named.name.max(initial=0)) + 1, np.int64)
    cluster_of[name] = cluster
    return np.divmod(distinct(named.article << 32 | cluster_of[named.name]), 1 << 32)


def dependent_articles() -> Ids:
    """By cluster id. For a company, the articles with no other. For any other, its articles with no company."""
    article, cluster = _tied_clusters(
        Study.objects.values_list("grouping_id", "grouping__created_at").first(),
        Settlement.objects.order_by("id").values_list("id", flat=True).last() or 0,
        Decision.objects.exclude(kind=Decision.Kind.TYPE).order_by("id").values_list("id", flat=True).last(),
    )
    companies = Code.objects.filter(Q(key="corporation") | Q(parent__key="corporation"), kind=Code.Kind.ORGANISATION)
    industry = live_clusters().filter(type__in=companies.values("key")).order_by().values_list("id", flat=True)
    is_company = np.isin(cluster, np.fromiter(industry, np.int64))
    hinges = np.bincount(article, is_company)[article] == is_company
    return np.bincount(cluster[hinges])


def next_types(dependent: Ids, taken: Collection[int], count: int) -> list[Predicted]:
    free = predicted_clusters().exclude(id__among=taken).values_list("id", flat=True)
    # Most clusters have few such articles or none, and are not read until the queue comes to them.
    least, first = int(dependent.max(initial=0)), list[int]()
    while least and len(first) < count:
        most, least = least, least // 4
        ids = np.flatnonzero((dependent > least) & (dependent <= most)).tolist()
        first += sorted(free.filter(id__among=ids), key=lambda cluster: -dependent[cluster])
    articles = {cluster: int(dependent[cluster]) for cluster in first[:count]}
    if len(articles) < count:
        articles |= dict.fromkeys(free.exclude(id__among=first)[: count - len(articles)], 0)
    clusters = Cluster.objects.in_bulk(articles)
    return [Predicted(clusters[cluster], number) for cluster, number in articles.items()]
