"""Search over names and articles. Every word of the query must occur."""

from django.db.models import Q, QuerySet

from curation.actions.recount import fold
from curation.models import Article, Author, Cluster, Name
from curation.queries.clusters import live_clusters
from curation.queries.visible import visible_names

MOST_WORDS = 12


def _words(query: str) -> list[str]:
    return query.replace("\0", " ").split()[:MOST_WORDS]


def matching_names(query: str) -> QuerySet[Name]:
    return visible_names().filter(*(Q(folded__contains=word) for word in _words(fold(query)))).order_by("-uses", "id")


def matching_clusters(query: str) -> QuerySet[Cluster]:
    if not _words(query):
        return live_clusters()
    renamed = Q(*(Q(canonical_name__icontains=word) for word in _words(query)))
    return live_clusters().filter(Q(id__in=matching_names(query).order_by().values("cluster_id")) | renamed)


def matching_articles(query: str) -> QuerySet[Article]:
    articles, words = Article.objects.order_by("id"), _words(query)
    if not words:
        return articles
    phrase = " ".join(words)
    authors = Author.objects.filter(Q(identifier=phrase) | Q(*(Q(name__icontains=word) for word in words)))
    in_statement = Q(*(Q(statement__icontains=word) for word in words))
    return articles.filter(Q(identifier__iexact=phrase) | Q(id__in=authors.values("article_id")) | in_statement)
