from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.actions import questions
from curation.api.base import Endpoint, Listing, Paged, Strict
from curation.formats import limits
from curation.models import Question, Role, Study


class ChoiceFields(Strict):
    key = s.SlugField(max_length=50, required=False, help_text="What an answer holds. Leave it out of a new choice.")
    label = s.CharField(max_length=200)
    retired = s.BooleanField(default=False)


class AskingFields(Strict):
    label = s.CharField(max_length=200)
    definition = s.CharField(max_length=5000, allow_blank=True, default="")
    required = s.BooleanField(default=False)
    choices = s.ListField(child=ChoiceFields(), max_length=limits.CHOICES_PER_QUESTION, default=list)
    asked_if = s.DictField(
        child=s.ListField(child=s.CharField()), default=dict, help_text="Ask it only after these choices, by question."
    )


class NewQuestion(AskingFields):
    key = s.CharField(max_length=32, allow_blank=True, default="", help_text="By default it is made from the label.")
    about = s.ChoiceField(Question.About.values)
    form = s.ChoiceField(Question.Form.values)


class Seen(Strict):
    seen = s.IntegerField(min_value=1, max_value=2**31 - 1, help_text="The `codebook_version` that you read.")


class QuestionEdit(AskingFields, Seen):
    pass


class Retiring(Seen):
    retired = s.BooleanField(help_text="False restores it.")


class QuestionRow(NewQuestion):
    id = s.IntegerField()
    default = s.CharField(help_text="The choice that the Code screen starts from, if any.")
    retired = s.BooleanField()
    added_in = s.IntegerField(help_text="The version of the codebook that first had it.")
    codebook_version = s.IntegerField()


def _rows(**where: Any) -> list[Question]:
    # Read first, so that a change in between makes the next edit stale.
    version = Study.get().codebook_version
    found: list[Any] = list(Question.objects.filter(**where))
    for question in found:
        question.codebook_version = version
    return found


class QuestionFilters(Paged):
    about = s.ChoiceField(Question.About.values, required=False)


class Questions(Listing):
    """The codebook's questions, in the order in which they are asked. Answers refer to them by key."""

    filters, serializer_class = QuestionFilters, QuestionRow

    def rows(self, **filters: Any) -> Any:
        return _rows(**filters)


class AddQuestion(Endpoint):
    """Add a question. The same request again adds no second one."""

    role, body, serializer_class = Role.CURATOR, NewQuestion, QuestionRow

    def post(self, request: Request) -> Response:
        given = self.given()
        about, form, key = (given.pop(name) for name in ("about", "form", "key"))
        return self.answer(*_rows(pk=questions.add(request.user, about, form, questions.Asking(**given), key).pk))


class EditQuestion(Endpoint):
    """Replace a question's wording. Give every choice that it has, in order: one can be retired, but not left out."""

    role, body, serializer_class = Role.CURATOR, QuestionEdit, QuestionRow

    def post(self, request: Request, pk: int) -> Response:
        given, key = self.given(), get_object_or_404(Question, pk=pk).key
        questions.edit(request.user, key, given.pop("seen"), questions.Asking(**given))
        return self.answer(*_rows(pk=pk))


class RetireQuestion(Endpoint):
    """Retire or restore a question. Its answers stay."""

    role, body, serializer_class = Role.CURATOR, Retiring, QuestionRow

    def post(self, request: Request, pk: int) -> Response:
        questions.set_retired(request.user, get_object_or_404(Question, pk=pk).key, **self.given())
        return self.answer(*_rows(pk=pk))


routes = [
    path("questions/", Questions.as_view(), name="api_questions"),
    path("questions/add/", AddQuestion.as_view(), name="api_add_question"),
    path("questions/<int:pk>/edit/", EditQuestion.as_view(), name="api_edit_question"),
    path("questions/<int:pk>/retire/", RetireQuestion.as_view(), name="api_retire_question"),
]
