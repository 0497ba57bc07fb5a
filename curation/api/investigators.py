from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.base import Endpoint, Listing, Paged, prepared_rows
from curation.queries.investigators import review_of, sources


class InvestigatorSourceRow(s.Serializer):
    article_id = s.IntegerField()
    identifier = s.CharField(source="article.identifier")
    file = s.CharField(help_text="Of its full text. Blank if it has only a tagged list.")
    answered = s.BooleanField()


class SourceFilters(Paged):
    list = s.ChoiceField(["waiting", "answered"], default="waiting")


class InvestigatorQueue(Listing):
    """The group-authored articles whose investigators are to be reviewed, or have been."""

    filters, serializer_class = SourceFilters, InvestigatorSourceRow

    def rows(self, **filters: Any) -> Any:
        listed = sources().filter(**{"answered": filters["list"] == "answered"})
        return listed.select_related("article").only("file", "article__identifier")


class ZoneRow(s.Serializer):
    text = s.CharField()
    kind = s.CharField()
    heading = s.CharField()
    probability = s.FloatField(allow_null=True, help_text="Null unless it was taken for a list of investigators.")
    names = s.ListField(child=s.CharField(), help_text="Without those in the byline.")


class InvestigatorReviewRow(s.Serializer):
    article_id = s.IntegerField()
    version = s.CharField()
    zones = prepared_rows(ZoneRow)
    chosen = s.ListField(child=s.IntegerField(), help_text="Places in `zones`: those answered, else those proposed.")
    names = s.ListField(child=s.CharField(), help_text="Likewise. Each is `name` or `name | affiliation | ORCID`.")


class InvestigatorReview(Endpoint):
    """An article's zones, and the investigators who were found or accepted."""

    serializer_class = InvestigatorReviewRow

    def get(self, request: Request, pk: int) -> Response:
        review = review_of(get_object_or_404(sources(), article_id=pk))
        zones = [each._asdict() for each in review.passages]
        return self.answer(vars(review) | {"article_id": pk, "version": review.version, "zones": zones})


routes = [
    path("queues/investigators/", InvestigatorQueue.as_view(), name="api_investigators"),
    path("queues/investigators/<int:pk>/", InvestigatorReview.as_view(), name="api_investigator_review"),
]
