"""The form under a list of articles that sends them back. It carries the ids that were listed, as runs such as 1-40."""

from collections.abc import Iterable
from itertools import groupby
from typing import Any
from uuid import uuid4

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import path

from curation.actions.decide import Gesture
from curation.actions.send_back import send_for_adjudication, send_for_recoding
from curation.errors import Refused
from curation.formats import limits
from curation.models import Article, Role
from curation.serializers import GestureFields, Recode
from curation.views.access import SignedInRequest, needs
from curation.views.parameters import number


def send_form(article_ids: Iterable[int]) -> dict[str, Any]:
    """What `articles/send.html#form` needs, as `send`."""
    ids = sorted(article_ids)
    runs = ([pk for _, pk in run] for _, run in groupby(enumerate(ids), key=lambda each: each[1] - each[0]))
    listed = ",".join(f"{run[0]}-{run[-1]}" for run in runs)
    return {"listed": listed, "count": len(ids), "key": uuid4().hex, "longest": limits.NOTE_CHARACTERS}


def _listed(runs: str) -> list[int]:
    last, ids = Article.objects.order_by("id").values_list("id", flat=True).last() or 0, list[int]()
    for start, _, end in (run.partition("-") for run in runs.split(",")):
        ids += range(max(number(start), ids[-1] + 1 if ids else 1), min(number(end), last) + 1)
    return ids


@needs(Role.CURATOR, "POST")
def send_back(request: SignedInRequest) -> HttpResponse:
    given = request.POST
    ids = list(map(number, given.getlist("ticked"))) or _listed(given.get("listed", ""))
    gesture = GestureFields(data={"key": given.get("key")})
    fields = Recode(data={"article_ids": [], "reason": given.get("reason", ""), "people": given.get("people") or None})
    try:
        if not (gesture.is_valid() and fields.is_valid()) or given.get("to") not in ("recode", "adjudicate"):
            raise Refused(f"Give a reason of at most {limits.NOTE_CHARACTERS:,} characters, and choose where they go.")
        by, reason = Gesture(request.user, **gesture.validated_data), fields.validated_data["reason"]
        if given["to"] == "recode":
            decision = send_for_recoding(by, ids, reason, fields.validated_data["people"])
        else:
            decision = send_for_adjudication(by, ids, reason)
    except Refused as refusal:
        messages.error(request, str(refusal))
        return render(request, "articles/send.html", {"send": send_form(ids)}, status=400)
    return redirect(decision)


routes = [path("articles/send/", send_back, name="send_back")]
