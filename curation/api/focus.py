"""The term list, each article's terms, and the makers."""

from collections.abc import Sequence
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.base import Endpoint, Listing, Paged, words
from curation.models import Article, Maker, Role
from curation.queries.focus import CONFIRMED, PREDICTED, ArticleFocus, focus_of, in_queue_order
from curation.queries.makers import DECIDED, GUESSED, SPELT, UNMATCHED, matched_makers
from curation.queries.terms import matching_terms


class TermRow(s.Serializer):
    id = s.IntegerField()
    identifier = s.CharField(help_text="As in the loaded list.")
    names = s.ListField(child=s.CharField())
    kind = s.CharField()
    makers = s.ListField(child=s.CharField())


class TermFilters(Paged):
    q = words("Part of a name, identifier or maker.")


class Terms(Listing):
    """The drugs, devices and pathogens that are looked for in titles and abstracts."""

    filters, serializer_class = TermFilters, TermRow

    def rows(self, **filters: Any) -> Any:
        return matching_terms(filters["q"]).order_by("id")


class TermVerdict(s.Serializer):
    focus = s.BooleanField()
    rule = s.CharField()
    support = s.FloatField()
    confidence = s.FloatField()


class TermMention(s.Serializer):
    part = s.CharField(help_text="`title` or `abstract`.")
    start = s.IntegerField()
    end = s.IntegerField()


class ArticleTerm(s.Serializer):
    term = TermRow()
    focus = s.BooleanField(help_text="A person's answer, else the verdict.")
    status = s.CharField(help_text=f"`{CONFIRMED}` or `{PREDICTED}`.")
    verdict = TermVerdict(allow_null=True, help_text="Null for an answered term that is no longer found.")
    mentions = TermMention(many=True)


class FocusRow(s.Serializer):
    article_id = s.IntegerField()
    version = s.CharField()
    title = s.CharField()
    abstract = s.CharField()
    terms = ArticleTerm(many=True)


def _row(focus: ArticleFocus) -> dict[str, Any]:
    terms = [
        {
            "term": term,
            "focus": judged.focus,
            "status": judged.status,
            "verdict": judged.verdict,
            "mentions": [
                dict(zip(("part", "start", "end"), each, strict=True)) for each in focus.mentions.get(term.pk, ())
            ],
        }
        for term, judged in focus.terms
    ]
    texts = {part: focus.article.fields.get(part, "") for part in ("title", "abstract")}
    return {"article_id": focus.article.pk, "version": focus.version, "terms": terms, **texts}


class FocusOfArticle(Endpoint):
    """The listed terms in an article's title and abstract, each with its verdict."""

    serializer_class = FocusRow

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(_row(focus_of([get_object_or_404(Article, pk=pk)])[0]))


class FocusQueue(Listing):
    """The articles with terms to confirm, in the queue's order."""

    serializer_class = FocusRow

    def rows(self, **filters: Any) -> Any:
        return list(in_queue_order())

    def complete(self, page: Sequence[int]) -> Sequence[Any]:
        articles = {each.pk: each for each in Article.objects.filter(id__among=page).defer("statement")}
        return [*map(_row, focus_of([articles[pk] for pk in page]))]


class MakerRow(s.Serializer):
    maker = s.CharField()
    how = s.CharField(help_text=f"`{DECIDED}`, `{SPELT}`, `{GUESSED}` or `{UNMATCHED}`.")
    names = s.ListField(child=s.IntegerField())
    clusters = s.ListField(child=s.IntegerField())
    decision = s.IntegerField(help_text="The one that matched it, or 0.")


class Makers(Listing):
    """Each maker of the term list, with the study's organisations that count as it."""

    role, serializer_class = Role.CURATOR, MakerRow

    def rows(self, **filters: Any) -> Any:
        return Maker.objects.order_by("id").values_list("text", flat=True)

    def complete(self, page: Sequence[str]) -> Sequence[Any]:
        return list(matched_makers(page).values())


routes = [
    path("terms/", Terms.as_view(), name="api_terms"),
    path("makers/", Makers.as_view(), name="api_makers"),
    path("articles/<int:pk>/focus/", FocusOfArticle.as_view(), name="api_article_focus"),
    path("queues/focus/", FocusQueue.as_view(), name="api_focus"),
]
