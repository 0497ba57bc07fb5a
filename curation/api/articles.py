from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.base import Endpoint, Listing, Paged, answers_row, id_field, prepared_rows, words
from curation.models import Article, Author, Code
from curation.queries.article_filters import narrowed
from curation.queries.recoding import hidden_from
from curation.queries.search import matching_articles
from curation.queries.settled import SettledRelation, settled_answers, settled_relations


class AuthorRow(s.Serializer):
    id = s.IntegerField(help_text="In this article alone.")
    identifier = s.CharField(help_text="The same for one person in every article.")
    name = s.CharField()
    position = s.IntegerField(allow_null=True)
    investigator = s.BooleanField(help_text="A member of a group author, who is not in the byline.")


class ArticleRow(s.Serializer):
    id = s.IntegerField()
    identifier = s.CharField()
    status = s.ChoiceField(Article.Status.values)
    statement = s.CharField()
    fields = s.JSONField(help_text="Every other imported column.")
    authors = prepared_rows(AuthorRow, source="author_rows")


class SettledRow(s.Serializer):
    author = s.IntegerField(source="author.pk", allow_null=True, help_text="Null for the study.")
    relationship_key = s.CharField(
        source="relationship.key", allow_null=True, help_text="Null while disputed, or with `possible_types`."
    )
    possible_types = s.SerializerMethodField(help_text="The keys of the types of which one or more hold.")
    organisation = s.CharField(source="name.text", allow_null=True)
    name = s.IntegerField(source="name.pk", allow_null=True)
    cluster = s.IntegerField(source="name.cluster_id", allow_null=True)
    answers = answers_row("About the relation. One on which the coders differ reads `(disputed)`.")

    def get_possible_types(self, relation: SettledRelation) -> list[str]:
        return [code.key for code in relation.possible_types]


class ArticleInFull(ArticleRow):
    settled = SettledRow(many=True, help_text="The consensus, else the only coding, else what both coders found.")
    answers = answers_row("The settled answers about the article, by the question's key.")
    disputed_answers = s.ListField(child=s.CharField(), help_text="The keys of those on which the coders differ.")


class ArticleFilters(Paged):
    q = words("Words of the statement or of an author's name.")
    status = s.ChoiceField(Article.Status.values, required=False)
    identifier = s.CharField(required=False)
    author = words("An author's identifier.")
    answer = words("`key:answer`, with a blank for not recorded, or `(any)` or `(disputed)`.")
    before = id_field(help_text="Coded before this version of the codebook, such as a question's `added_in`.")
    elsewhere = s.BooleanField(required=False, help_text="True for statements that only point to forms elsewhere.")
    waiting = s.BooleanField(required=False, help_text="True for those that were sent back and are not done.")


def with_authors(articles: Sequence[Any]) -> Sequence[Any]:
    authors, rows = Author.objects.filter(article_id__among=[each.pk for each in articles]), defaultdict(list)
    columns = ("article_id", "id", "identifier", "name", "position", "investigator")
    for row in map(dict, authors.order_by("investigator", "position", "id").values(*columns)):
        rows[row.pop("article_id")].append(row)
    for article in articles:
        article.author_rows = rows[article.pk]
    return articles


class Articles(Listing):
    """Articles with their authors, in order of id."""

    filters, serializer_class = ArticleFilters, ArticleRow

    def rows(self, **filters: Any) -> Any:
        articles = matching_articles(filters.pop("q"))
        if author := filters.pop("author"):
            articles = articles.filter(id__in=Author.objects.filter(identifier=author).values("article_id"))
        # The ids are read once, since counting and slicing would each search every statement.
        coded = {name: filters.pop(name) for name in ("answer", "before", "elsewhere", "waiting") if name in filters}
        return narrowed(self.request.user, articles.filter(**filters), **coded)

    def complete(self, page: Sequence[int]) -> Sequence[Any]:
        return with_authors(list(Article.objects.filter(id__among=page).order_by("id")))


class OneArticle(Endpoint):
    """An article with its settled ties and answers. An open article has none."""

    serializer_class = ArticleInFull

    def get(self, request: Request, pk: int) -> Response:
        [article] = with_authors([get_object_or_404(Article, pk=pk)])
        article.settled, answers = settled_relations(article), settled_answers([pk])
        article.answers, article.disputed_answers = answers.get(pk, {}), sorted(answers.disputed.get(pk, ()))
        if pk in hidden_from(request.user):
            article.answers, article.disputed_answers = {}, []
            article.settled = [relation._replace(answers={}) for relation in article.settled]
        return self.answer(article)


class CodeRow(s.ModelSerializer):
    class Meta:
        model = Code
        fields = (
            "id",
            "kind",
            "key",
            "label",
            "definition",
            "parent",
            "about_study",
            "retired",
            "merged_into",
            "added_in",
        )
        read_only_fields = fields


class CodeFilters(Paged):
    kind = s.ChoiceField(Code.Kind.values, required=False)


class Codes(Listing):
    """The codebook's relationship types and organisation types. Codings refer to them by id."""

    filters, serializer_class = CodeFilters, CodeRow

    def rows(self, **filters: Any) -> Any:
        return Code.objects.filter(**filters)


routes = [
    path("articles/", Articles.as_view(), name="api_articles"),
    path("articles/<int:pk>/", OneArticle.as_view(), name="api_article"),
    path("codebook/", Codes.as_view(), name="api_codebook"),
]
