"""A coder's own work, and their practice beside its consensus."""

from collections.abc import Mapping

from django.db.models import Count, Q
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path

from curation.models import Article, Author, Code, Name, Question, Role
from curation.models.questions import Answers
from curation.queries.coding_progress import coding_summary
from curation.queries.practice import Score, exercises, scores
from curation.queries.questions import as_tags, questions_by_key
from curation.queries.visible import own_codings
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import page_of


@needs(Role.CODER)
def my_codings(request: SignedInRequest) -> HttpResponse:
    user = request.user
    page = page_of(request, own_codings(user).order_by("-id").values_list("id", flat=True))
    codings = own_codings(user).filter(id__among=page).select_related("article")
    questions = questions_by_key()
    unfinished = user.assignments.filter(Q(draft__isnull=False) | ~Q(skip_reason=""))
    context = {
        "page": page,
        "codings": [
            (each, _notable(questions, each.answers))
            for each in codings.annotate(size=Count("relations")).order_by("-id")
        ],
        "unfinished": unfinished.select_related("article").defer("draft", "article__statement").order_by("-id"),
        **coding_summary(user),
        "score": scores(user).get(user.pk),
    }
    return render(request, "code/mine.html", context)


def _notable(questions: Mapping[str, Question], answers: Answers) -> list[str]:
    brief = {key: answer for key, answer in answers.items() if questions[key].form != Question.Form.TEXT}
    return as_tags(questions, {key: answer for key, answer in brief.items() if answer != questions[key].default})


@needs(Role.CODER)
def practice(request: SignedInRequest, pk: int) -> HttpResponse:
    article, user = get_object_or_404(Article.at_desk, pk=pk), request.user
    if (exercise := exercises(user, article=article).get(pk)) is None:
        raise Http404
    rows = exercise.compared(user.pk) if exercise.consensus is not None else []
    ties = [tie for row in rows for tie in row.ties]
    authors = Author.at_desk.filter(id__among={tie.author or 0 for tie in ties}).in_bulk()
    names = Name.objects.filter(id__among={tie.name or 0 for tie in ties}).in_bulk()
    codes, questions = Code.objects.in_bulk(), questions_by_key()
    details = exercise.details[user.pk], exercise.consensus_details
    lines = [
        {
            "agreed": row.agreed,
            "subject": authors.get(row.ties[0].author or 0),
            "cells": [
                tie
                and (
                    codes[tie.relationship],
                    names.get(tie.name or 0),
                    codes.get(tie.organisation_type or 0),
                    as_tags(questions, given.get(tie, {})),
                )
                for tie, given in zip(row.cells, details, strict=True)
            ],
        }
        for row in sorted(rows, key=lambda row: row.agreed)
    ]
    sides = exercise.answers[user.pk], exercise.consensus_answers
    answers = [
        (question, *(question.shown(side.get(key, "")) for side in sides))
        for key, question in questions.items()
        if any(key in side for side in sides)
    ]
    context = {"article": article, "exercise": exercise, "lines": lines, "answers": answers, "score": Score().add(rows)}
    return render(request, "code/practice.html", context)


routes = [
    path("code/mine/", my_codings, name="my_codings"),
    path("code/practice/<int:pk>/", practice, name="practice"),
]
