"""The Code screen, and where it sends drafts and codings."""

from collections.abc import Callable, Sequence
from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import path, reverse
from django.utils import timezone
from django.views.decorators.cache import never_cache
from rest_framework.serializers import Serializer

from curation import coding_serializers as fields
from curation.actions import assign, code
from curation.actions.decide import Gesture
from curation.actions.entries import Entry
from curation.errors import Refused
from curation.formats import limits
from curation.formats.problems import counted
from curation.models import Coding, Question, Role, User
from curation.models.questions import (
    DECLARED_NONE,
    FUNDING_STATUS,
    HELD_ELSEWHERE,
    INTERESTS_STATUS,
    NOT_STATED,
    OUTSIDE_TEXT,
    TEXT_CHARACTERS,
    Answers,
    excludes,
)
from curation.queries import desk
from curation.queries.article_filters import additions
from curation.queries.practice import exercises
from curation.views.access import SignedInRequest, needs
from curation.views.decide import answer_gesture
from curation.views.parameters import number, text

SKIP_REASONS = (
    "I have a conflict of interest here",
    "The statement is cut off or unreadable",
    "It is in a language that I do not read",
    "The author list does not fit the statement",
)
CHOICE_KEYS = {
    (INTERESTS_STATUS, NOT_STATED): "s",
    (INTERESTS_STATUS, HELD_ELSEWHERE): "h",
    (FUNDING_STATUS, NOT_STATED): "S",
    (FUNDING_STATUS, HELD_ELSEWHERE): "H",
}


@needs(Role.CODER)
@never_cache
def code_screen(request: SignedInRequest) -> HttpResponse:
    user, asked = request.user, number(request.GET.get("article"))
    try:
        task = assign.take(user, asked) if asked else assign.take_next(user)
    except Refused as refusal:
        messages.warning(request, str(refusal))
        return redirect("code")
    if task is None:
        return render(request, "code/desk.html")
    consensus = "consensus" in request.GET
    data = desk.describe(task.article) | (_to_set_consensus(user, task) if consensus else _to_code(task))
    midnight = timezone.localtime().replace(hour=0, minute=0, second=0, microsecond=0)
    context = {
        "article": task.article,
        "consensus": consensus,
        "data": data | {"most_relations": limits.RELATIONS_PER_CODING, "longest_name": limits.NAME_CHARACTERS},
        "today": desk.count_submitted_since(user, midnight),
        "longest_note": limits.NOTE_CHARACTERS,
        "skip_reasons": SKIP_REASONS,
        "questions": _with_keys([Question(**each) for each in data["questions"]], data["answers"]),
        "longest_answer": TEXT_CHARACTERS,
    }
    if task.recodings and task.start:
        added = additions(task.start.codebook_version).values()
        context |= {
            "requests": [each.decision for each in task.recodings],
            "new_in_codebook": [label for labels in added for label in labels],
        }
    return render(request, "code/desk.html", context)


def _with_keys(questions: Sequence[Question], earlier: Answers) -> list[tuple[Question, str, list[tuple[Any, str]]]]:
    """The questions about the article, each with the key that leads to it and its choices with theirs."""
    asked = [each for each in questions if each.about == Question.About.ARTICLE and not each.retired]
    # A question that comes and goes has no digit, so that the others keep theirs.
    keys = dict(zip((each.key for each in asked if not each.asked_if), "123456789", strict=False)) | {OUTSIDE_TEXT: "p"}
    return [
        (
            each,
            keys.get(each.key, ""),
            [
                (choice, CHOICE_KEYS.get((each.key, choice["key"]), ""))
                for choice in each.choices
                if not choice["retired"] or choice["key"] == earlier.get(each.key)
            ],
        )
        for each in asked
    ]


def _to_code(task: assign.Task) -> dict[str, Any]:
    earlier = task.earlier
    return {
        "action": "submit",
        "supersedes": earlier and earlier.pk,
        "recoding": bool(task.recodings),
        "earlier": _plain(desk.entries_of(task.start) if task.start else []),
        "suggested": _plain(desk.suggested_entries(task.article) if task.shows_suggestions else []),
        "fields": {"note": earlier.note if earlier else ""},
        "answers": task.start.answers if task.start else {},
        "draft": task.assignment.draft,
        "draft_version": task.assignment.draft_version,
    }


def _to_set_consensus(user: User, task: assign.Task) -> dict[str, Any]:
    exercise = exercises(user, article=task.article).get(task.article.pk)
    if not (user.is_curator and exercise and task.earlier):
        raise PermissionDenied("Only a curator who has coded a practice article can set its consensus.")
    return {
        "action": "consensus",
        "supersedes": exercise.set_by_curator and exercise.set_by_curator.pk,
        "earlier": _plain(desk.consensus_entries(task.article, exercise, task.earlier)),
        "suggested": [],
        "fields": {},
        "answers": task.earlier.answers if exercise.consensus is None else exercise.consensus_answers,
    }


def _plain(entries: Sequence[Entry]) -> list[dict[str, Any]]:
    return [entry._asdict() for entry in entries]


@needs(Role.CODER)
def names(request: SignedInRequest) -> HttpResponse:
    return JsonResponse({"names": desk.settled_names(text(request, "q"))})


@needs(Role.CODER)
def read_ahead(request: SignedInRequest) -> HttpResponse:
    desk.read_ahead(request.user)
    return HttpResponse(status=204)


def _gesture_view(serializer: type[Serializer], act: Callable[..., dict[str, Any]]) -> Callable[..., Any]:
    @needs(Role.CODER, "POST")
    def view(request: SignedInRequest) -> HttpResponse:
        return answer_gesture(request, serializer, act)

    return view


def _submit(gesture: Gesture, **given: Any) -> dict[str, Any]:
    return _stored(code.submit(gesture, **given), len(given["entries"]), "Submitted")


def _set_consensus(gesture: Gesture, **given: Any) -> dict[str, Any]:
    return _stored(code.set_practice_consensus(gesture, **given), len(given["entries"]), "Set the consensus of")


def _stored(coding: Coding, count: int, verb: str) -> dict[str, Any]:
    article = coding.article
    declares_none = coding.answers.get(INTERESTS_STATUS, DECLARED_NONE) == DECLARED_NONE
    found = counted(count, "relation") if count else "nothing declared" if declares_none else "no relations"
    return {
        "message": f"{verb} {article}: {found}{', excluded' * excludes(coding.answers)}",
        "url": reverse("practice", args=[article.pk]) if article.desk_only else reverse("code"),
    }


def _skip(gesture: Gesture, **given: Any) -> dict[str, Any]:
    return {"message": f"Skipped {code.skip(gesture, **given).article}", "url": reverse("code")}


def _save_draft(gesture: Gesture, **given: Any) -> dict[str, Any]:
    if code.save_draft(gesture.user, **given):
        return {}
    return {"warning": "This article now has all the coders it needs. You can still submit it, or skip it."}


routes = [
    path("code/", code_screen, name="code"),
    path("code/ahead/", read_ahead, name="read_ahead"),
    path("code/names/", names, name="settled_names"),
    path("code/draft/", _gesture_view(fields.Draft, _save_draft), name="save_draft"),
    # The outbox sends to addresses under decide/.
    path("decide/code/submit/", _gesture_view(fields.Submission, _submit), name="submit_coding"),
    path("decide/code/consensus/", _gesture_view(fields.Submission, _set_consensus), name="set_practice_consensus"),
    path("decide/code/skip/", _gesture_view(fields.Skip, _skip), name="skip_article"),
]
