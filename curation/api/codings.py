from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import F, Q, QuerySet
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation import coding_serializers
from curation.actions import assign, code
from curation.api.base import Endpoint, Listing, Paged, Strict, answers_row, id_field, prepared_rows
from curation.api.decisions import Gestured
from curation.coding_serializers import CodedEntry
from curation.models import Article, Coding, User
from curation.queries import desk
from curation.queries.codebook import surviving_codes
from curation.queries.recoding import hidden_from
from curation.queries.visible import visible_codings, visible_relations
from curation.serializers import EntryFields, GestureFields


class RelationRow(s.Serializer):
    author = s.IntegerField(allow_null=True, help_text="Null for the study.")
    author_identifier = s.CharField(allow_null=True)
    relationship = s.IntegerField()
    relationship_key = s.CharField()
    organisation = s.CharField(help_text="As typed. Blank if unnamed.")
    organisation_type = s.IntegerField(allow_null=True)
    organisation_type_key = s.CharField(allow_null=True)
    span = s.ListField(child=s.IntegerField(), allow_null=True, help_text="Start and end, in code points.")
    name = s.IntegerField(allow_null=True, help_text="Null until a closed article uses the name.")
    cluster = s.IntegerField(allow_null=True)
    answers = answers_row("About the relation, by the question's key.")


class CodingRow(s.Serializer):
    id = s.IntegerField()
    article = s.IntegerField(source="article_id")
    article_identifier = s.CharField()
    coder = s.CharField(source="coder_name")
    is_consensus = s.BooleanField()
    blind = s.BooleanField()
    assisted = s.BooleanField()
    codebook_version = s.IntegerField()
    created_at = s.DateTimeField()
    answers = answers_row("About the article, by the question's key. One that is missing is not recorded.")
    relations = prepared_rows(RelationRow, source="relation_rows")


class CodingFilters(Paged):
    article = id_field()
    article_identifier = s.CharField(required=False)
    coder = s.CharField(required=False, source="coder_name", help_text="A person's name.")
    is_consensus = s.BooleanField(required=False)


def _codings(viewer: User) -> QuerySet[Coding]:
    codings = visible_codings(viewer)
    if not viewer.is_curator:
        # As on the pages, an adjudicator is not told whose side is whose. A curator can export that anyway.
        hidden = Q(article__status=Article.Status.DISPUTED) | Q(article_id__among=hidden_from(viewer))
        codings = codings.filter(Q(coder=viewer) | ~hidden)
    return codings.annotate(article_identifier=F("article__identifier"), coder_name=F("coder__username")).order_by("id")


def _with_relations(viewer: User, codings: Sequence[Any]) -> Sequence[Any]:
    codes, rows = surviving_codes(), defaultdict(list)
    relations = visible_relations(viewer).filter(coding_id__among=[coding.pk for coding in codings])
    for coding, author, identifier, how, typed, type_id, start, end, name, uses, cluster, answers in relations.order_by(
        "coding_id", "id"
    ).values_list(
        "coding_id", "author_id", "author__identifier", "relationship_id", "typed", "organisation_type_id",
        "span_start", "span_end", "name_id", "name__uses", "name__cluster_id", "answers",
    ):  # fmt: skip
        type_ = codes.get(type_id)
        rows[coding].append(
            {
                "author": author,
                "author_identifier": identifier,
                "relationship": codes[how].pk,
                "relationship_key": codes[how].key,
                "organisation": typed,
                "organisation_type": type_ and type_.pk,
                "organisation_type_key": type_ and type_.key,
                "span": None if start is None else [start, end],
                # An unused name's id would tell whether the other coder had typed it first.
                "name": name if uses else None,
                "cluster": cluster,
                "answers": answers,
            }
        )
    for each in codings:
        each.relation_rows = rows[each.pk]
    return codings


class Codings(Listing):
    """Current codings and consensuses, in order of id. Of an open article you see your own alone. With the coder
    role, the same holds for a disputed one."""

    filters, serializer_class = CodingFilters, CodingRow

    def rows(self, **filters: Any) -> Any:
        return _codings(self.request.user).filter(**filters).values_list("id", flat=True)

    def complete(self, page: Sequence[int]) -> Sequence[Any]:
        return _with_relations(self.request.user, list(_codings(self.request.user).filter(id__among=page)))


class OneCoding(Endpoint):
    """One coding, if the list would show it to you."""

    serializer_class = CodingRow

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(*_with_relations(request.user, [get_object_or_404(_codings(request.user), pk=pk)]))


class TakeRequest(Strict):
    article_id = id_field(help_text="Without it, your next article.")


class Byline(s.Serializer):
    id = s.IntegerField()
    name = s.CharField()
    investigator = s.BooleanField(help_text="A member of a group author, and so not one of “all authors”.")


class TaskRow(s.Serializer):
    article_id = s.IntegerField()
    identifier = s.CharField()
    statement = s.CharField()
    authors = Byline(many=True)
    supersedes = s.IntegerField(allow_null=True, help_text="Your own coding of it, if you have one.")
    suggested = EntryFields(many=True, help_text="Empty unless the batch shows the model's suggestions.")
    earlier = CodedEntry(many=True, help_text="The relations that a correction or a recoding starts from.")
    answers = answers_row("The answers that it starts from.")
    reasons = s.ListField(child=s.CharField(), help_text="Why it was sent for recoding, if it was.")


class Take(Endpoint):
    """Take an article to code or to correct, as opening the Code screen does. The answer is 204 if none is left."""

    body, serializer_class = TakeRequest, TaskRow
    answers = {200: TaskRow, 204: None}

    def post(self, request: Request) -> Response:
        asked = self.given().get("article_id")
        task = assign.take(request.user, asked) if asked else assign.take_next(request.user)
        if task is None:
            return Response(status=204)
        article = task.article
        return self.answer(
            {
                "article_id": article.pk,
                "identifier": article.identifier,
                "statement": article.statement,
                "authors": [
                    {"id": pk, "name": name, "investigator": bool(role)}
                    for pk, name, *_, role in desk.describe(article)["authors"]
                    if role != desk.WITHDRAWN
                ],
                "supersedes": task.earlier and task.earlier.pk,
                "suggested": desk.suggested_entries(article) if task.shows_suggestions else [],
                "earlier": desk.entries_of(task.start) if task.start else [],
                "answers": task.start.answers if task.start else {},
                "reasons": [each.decision.value for each in task.recodings],
            }
        )


class SubmitRequest(Strict, GestureFields, coding_serializers.Submission):
    overriding = None


class SkipRequest(Strict, GestureFields, coding_serializers.Skip):
    overriding = None


class Receipt(s.Serializer):
    id = s.IntegerField()
    article = s.IntegerField(source="article_id")


class Submit(Gestured):
    """Submit your coding of an article that you have taken. No entries means that nothing is declared."""

    body, serializer_class, function = SubmitRequest, Receipt, staticmethod(code.submit)


class Skipped(s.Serializer):
    article = s.IntegerField(source="article_id")


class Skip(Gestured):
    """Hand back an article that you have taken, and say why."""

    body, serializer_class, function = SkipRequest, Skipped, staticmethod(code.skip)


routes = [
    path("codings/", Codings.as_view(), name="api_codings"),
    path("codings/<int:pk>/", OneCoding.as_view(), name="api_coding"),
    path("codings/take/", Take.as_view(), name="api_take"),
    path("codings/submit/", Submit.as_view(), name="api_submit"),
    path("codings/skip/", Skip.as_view(), name="api_skip"),
]
