"""What waits in each review queue. Reading claims nothing: a decision's stale check guards against a colleague's."""

from collections.abc import Sequence
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.api.articles import ArticleRow, with_authors
from curation.api.base import Endpoint, Listing, Paged, Strict
from curation.api.clusters import ClusterLine, Clusters, NameRow
from curation.models import Article, Audit, Study
from curation.queries import dyads
from curation.queries.adjudication import Comparison, Line, compare, disputed_articles
from curation.queries.audits import waiting_items
from curation.queries.clusters import waiting_clusters
from curation.queries.doubts import confident_clusters, doubts_in_order, selection_version
from curation.queries.investigators import queue_progress
from curation.queries.progress import study_progress
from curation.queries.provisional import provisional
from curation.queries.types import predicted_clusters
from curation.serializers import PERCENTS, EntryFields


class ProgressRow(s.Serializer):
    articles = s.DictField(child=s.IntegerField(), help_text="By status.")
    clusters = s.DictField(child=s.IntegerField(), help_text="By review.")
    doubtful_pairs = s.IntegerField()
    automatic_pairs = s.IntegerField()
    answered_pairs = s.IntegerField()
    investigators = s.DictField(child=s.IntegerField(), help_text="Articles in that queue, and the people accepted.")
    needs_recluster = s.BooleanField()
    provisional = s.CharField(help_text="What figures and exports leave out. Blank once every article is settled.")


class Progress(Endpoint):
    """How far each stage has come."""

    serializer_class = ProgressRow

    def get(self, request: Request) -> Response:
        more = {"provisional": provisional(), "investigators": queue_progress()}
        return self.answer(vars(study_progress(Study.get())) | more)


class Disputed(Listing):
    """The articles to adjudicate."""

    serializer_class = ArticleRow

    def rows(self, **filters: Any) -> Any:
        return disputed_articles().order_by("id")

    def complete(self, page: Sequence[Article]) -> Sequence[Any]:
        return with_authors(page)


class LineRow(s.Serializer):
    conflicts = s.ListField(child=s.CharField(), help_text="Empty where the coders agree.")
    sides = s.ListField(child=EntryFields(allow_null=True), help_text="Shuffled and unnamed. Null: that side lacks it.")
    best = EntryFields(help_text="The more used spelling, ready to send as an entry.")
    names = s.ListField(child=s.IntegerField(), allow_null=True, help_text="Two that may be one organisation.")


class AnswerLineRow(s.Serializer):
    question = s.CharField(source="question.key")
    agreed = s.CharField(help_text="Blank if nobody answered, or the coders differ.")
    sides = s.ListField(
        source="given", child=s.CharField(), help_text="Shuffled and unnamed. Empty unless they differ."
    )


class ComparisonRow(s.Serializer):
    article_id = s.IntegerField()
    version = s.CharField()
    lines = LineRow(many=True)


class ComparedAnswersRow(s.Serializer):
    version = s.CharField()
    answers = AnswerLineRow(many=True)


def _comparison(pk: int) -> Comparison:
    if (comparison := compare(get_object_or_404(Article, pk=pk), Study.get())) is None:
        raise Http404
    return comparison


class Compared(Endpoint):
    """A closed article's codings, aligned, with the conflicts first."""

    serializer_class = ComparisonRow

    def get(self, request: Request, pk: int) -> Response:
        comparison = _comparison(pk)

        def row(line: Line) -> dict[str, Any]:
            sides = [cell and cell.entry(line.author) for cell in line.cells]
            return vars(line) | {"sides": sides, "best": line.best.entry(line.author)}

        lines = map(row, comparison.conflicts + comparison.agreed)
        return self.answer(vars(comparison) | {"article_id": pk, "lines": lines})


class ComparedAnswers(Endpoint):
    """The coders' answers about a closed article, question by question."""

    serializer_class = ComparedAnswersRow

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(_comparison(pk))


class DyadRow(s.Serializer):
    a = NameRow(source="dyad.name_a")
    b = NameRow(source="dyad.name_b")
    probability = s.FloatField(source="dyad.probability", allow_null=True)
    reasons = s.ListField(source="dyad.reasons", child=s.CharField())
    articles = s.IntegerField(help_text="How many articles the pair stands in.")
    article = s.IntegerField(source="dyad.article_id", help_text="The first of them.")


class DyadFilters(Paged):
    list = s.ChoiceField([*dyads.LISTS], default="doubtful")


class Dyads(Listing):
    """One question for each pair of names, in the queue's order."""

    filters, serializer_class = DyadFilters, DyadRow

    def rows(self, **filters: Any) -> Any:
        study = Study.get()
        return dyads.next_pairs(study, filters["list"], (), dyads.pair_count(study, filters["list"]))

    def complete(self, page: Sequence[Any]) -> Sequence[Any]:
        return dyads.questions(Study.get(), page)


class Waiting(Clusters):
    """The clusters to review, the most used first."""

    filters = Paged

    def rows(self, **filters: Any) -> Any:
        return waiting_clusters()


class DoubtRow(s.Serializer):
    action = s.SerializerMethodField(help_text="The decision that answers it.")
    a = NameRow(source="name")
    b = NameRow(source="other_name")
    chance_of_same = s.FloatField(source="chance_of_yes")
    reasons = s.CharField()

    def get_action(self, doubt: Any) -> str:
        return "doubted-merge" if doubt.other_id else "doubted-member"


class Doubts(Listing):
    """Where the clusters may be wrong, first the answers that would mend most."""

    serializer_class = DoubtRow

    def rows(self, **filters: Any) -> Any:
        return doubts_in_order().prefetch_related("name", "other_name")


class PredictedRow(ClusterLine):
    type_probability = s.FloatField()


class Predicted(Listing):
    """The clusters whose type is only predicted, the most used first."""

    serializer_class = PredictedRow

    def rows(self, **filters: Any) -> Any:
        return predicted_clusters()


class AuditRow(s.Serializer):
    audit_id = s.IntegerField()
    a = NameRow(source="name_a")
    b = NameRow(source="name_b")
    article = s.IntegerField(source="article_id", allow_null=True)


class Audited(Listing):
    """The unanswered pairs of an audit's sample."""

    serializer_class = AuditRow

    def rows(self, **filters: Any) -> Any:
        audit = get_object_or_404(Audit, pk=self.kwargs["pk"])
        return waiting_items(audit).select_related("name_a", "name_b").order_by("id")


class BulkFilters(Strict):
    percent = s.IntegerField(min_value=PERCENTS.start, max_value=PERCENTS[-1], default=95)


class Selection(s.Serializer):
    count = s.IntegerField()
    version = s.CharField()


class BulkRow(s.Serializer):
    percent = s.IntegerField()
    accept_confident = Selection()
    confirm_types = Selection()


class Bulk(Endpoint):
    """How many clusters each bulk decision would take at this confidence."""

    filters, serializer_class = BulkFilters, BulkRow

    def get(self, request: Request) -> Response:
        percent = self.given()["percent"]
        chosen = {"accept_confident": confident_clusters(percent), "confirm_types": predicted_clusters(percent)}
        found = {key: {"count": each.count(), "version": selection_version(each)} for key, each in chosen.items()}
        return self.answer({"percent": percent, **found})


routes = [
    path("queues/", Progress.as_view(), name="api_queues"),
    path("queues/adjudicate/", Disputed.as_view(), name="api_disputed"),
    path("queues/adjudicate/<int:pk>/", Compared.as_view(), name="api_comparison"),
    path("queues/adjudicate/<int:pk>/answers/", ComparedAnswers.as_view(), name="api_compared_answers"),
    path("queues/dyads/", Dyads.as_view(), name="api_dyads"),
    path("queues/clusters/", Waiting.as_view(), name="api_waiting"),
    path("queues/doubts/", Doubts.as_view(), name="api_doubts"),
    path("queues/types/", Predicted.as_view(), name="api_types"),
    path("queues/audits/<int:pk>/", Audited.as_view(), name="api_audit"),
    path("queues/bulk/", Bulk.as_view(), name="api_bulk"),
]
