"""The history, and an endpoint for each of `serializers.ACTIONS`."""

from collections.abc import Callable
from typing import Any

from django.shortcuts import get_object_or_404
from django.urls import URLPattern, path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.actions.decide import Gesture
from curation.api.base import Endpoint, Listing, Paged, Strict, id_field, words
from curation.models import Decision, Role
from curation.queries.history import history, history_of_names
from curation.serializers import ACTIONS, GestureFields

_SEEN = "`seen` has the ids of all its names."
_PAIR = "`answer` is `same`, `different` or `unsure`."
_BULK = "`percent` and `version` come from `/api/queues/bulk/`."
MEANINGS = {
    "adjudicate": "Store an article's consensus. `version` comes from its comparison; `same` pairs name ids.",
    "answer": f"Answer the dyad of names `a` and `b`. {_PAIR}",
    "audit": f"Answer a pair in an audit's sample. {_PAIR}",
    "accept": f"Accept a cluster. {_SEEN}",
    "defer": f"Put a cluster off. {_SEEN}",
    "eject": f"Take one name out of a cluster. {_SEEN}",
    "split": f"Make `names` a cluster of their own. {_SEEN}",
    "merge": f"Merge a cluster with the others, each given by its `version`. {_SEEN}",
    "different": f"Keep a cluster apart from the one with this `version`. {_SEEN}",
    "rename": f"Give a cluster its canonical `name`, in place of `was`. {_SEEN}",
    "type": f"Give a cluster the type whose key is `code`, in place of `was`. {_SEEN}",
    "mark": "Mark a name as `placeholder`, `ambiguous` or `joint`, or blank. `credits` has name ids.",
    "gold_start": "Start a gold cluster from a `seed` name, or else from a random one. The answer's `value` is its id.",
    "gold_mark": "Give names a `role` in a gold cluster. `was` has the role that each had, or a blank.",
    "gold_describe": "Set a gold cluster's label and type. `was` has the two as they were.",
    "gold_finish": "Vouch that a gold cluster has no other member. `seen` has its members' ids.",
    "gold_discard": "Discard a gold cluster.",
    "doubted-merge": f"Say whether the clusters anchored by names `a` and `b` are one organisation. {_PAIR}",
    "doubted-member": f"Say whether name `a` belongs in the cluster anchored by name `b`. {_PAIR}",
    "accept-confident": f"Accept every waiting cluster that is sure enough. {_BULK}",
    "types": "Give several clusters their types, each by its `version`.",
    "confirm-types": f"Confirm every predicted type that is sure enough. {_BULK}",
    "assign": "Say which name an ambiguous one means in some articles. `was` maps their ids to what it meant.",
    "link": "Link a cluster to a registry record, or with a blank to none. `was` is its `link_version`.",
    "investigators": "Say who an article's investigators are. `version` comes from its entry in their queue.",
    "parent": "Give a cluster a parent, or with a blank none, from `year` if given. Both are named by `version`.",
    "undo": "Withdraw a decision: without `decision_id`, your latest. Only a curator undoes another person's.",
    "redo": "Make an undone decision again.",
}


def _ids(**options: Any) -> s.ListField:
    return s.ListField(child=s.IntegerField(), **options)


class DecisionRow(s.Serializer):
    id = s.IntegerField()
    kind = s.ChoiceField(Decision.Kind.values)
    user = s.CharField(source="user.username")
    created_at = s.DateTimeField()
    summary = s.CharField()
    value = s.CharField(help_text="The name, type or mark given, or a gold cluster's id.")
    article = s.IntegerField(source="article_id", allow_null=True)
    overrides = _ids()
    undoes = s.IntegerField(source="undoes_id", allow_null=True)
    undone_by = s.IntegerField(source="undone_by.pk", allow_null=True)


class DecisionInFull(DecisionRow):
    together = s.ListField(child=_ids(), help_text="Lists of name ids, each one organisation.")
    apart = s.ListField(child=_ids(), help_text="Lists of name ids, no two of them one organisation.")
    about = _ids(help_text="The names that got the value.")
    credits = _ids()


class DecisionFilters(Paged):
    q = words("Part of the summary.")
    kind = s.ChoiceField(Decision.Kind.values, required=False)
    user = s.CharField(required=False, source="user__username")
    article = id_field()
    name = id_field()
    state = s.ChoiceField(["standing", "undone"], required=False)
    since = id_field(source="id__gt", help_text="Only those after the decision with this id.")


class Decisions(Listing):
    """The history, newest first."""

    filters, serializer_class = DecisionFilters, DecisionRow

    def rows(self, **filters: Any) -> Any:
        decisions = history_of_names([filters.pop("name")]) if "name" in filters else history()
        if state := filters.pop("state", None):
            decisions = decisions.filter(undoes__isnull=True, undone_by__isnull=state == "standing")
        if query := filters.pop("q"):
            decisions = decisions.filter(summary__icontains=query)
        return decisions.filter(**filters)


class OneDecision(Endpoint):
    """A decision, with the names that it refers to."""

    serializer_class = DecisionInFull

    def get(self, request: Request, pk: int) -> Response:
        return self.answer(get_object_or_404(Decision, pk=pk))


class Gestured(Endpoint):
    function: Callable[..., Any]

    def post(self, request: Request) -> Response:
        given = self.given()
        gesture = Gesture(request.user, given.pop("key"), given.pop("overriding", ()))
        return self.answer(self.function(gesture, **given))


def _route(action: str, function: Callable[..., Decision], fields: type[s.Serializer]) -> URLPattern:
    title = "".join(filter(str.isalnum, action.title()))
    attributes = {
        "__doc__": MEANINGS.get(action, function.__doc__),
        # Each action checks the role too. This one is for the reference, and to refuse before reading the body.
        "role": Role.CURATOR
        if action.startswith(("gold", "recode", "readjudicate", "link", "parent", "maker"))
        else Role.CODER,
        "body": type(f"{title}Request", (Strict, GestureFields, fields), {}),
        "serializer_class": DecisionRow,
        "function": staticmethod(function),
    }
    view: Any = type(title, (Gestured,), attributes)
    return path(f"decisions/{action}/", view.as_view(), name=f"api_decide_{action}")


routes = [
    path("decisions/", Decisions.as_view(), name="api_decisions"),
    path("decisions/<int:pk>/", OneDecision.as_view(), name="api_decision"),
    *(_route(action, *parts) for action, parts in ACTIONS.items()),
]
