"""Gold clusters. Nothing here reads the model's clusters or scores."""

from collections.abc import Sequence
from typing import Any

from django.http import Http404
from django.shortcuts import get_object_or_404
from django.urls import path
from rest_framework import serializers as s
from rest_framework.request import Request
from rest_framework.response import Response

from curation.actions.gold import note_search
from curation.api.base import LARGEST_PAGE, Endpoint, Listing, Paged, Strict, prepared_rows, words
from curation.models import GoldCluster, GoldStep, Role
from curation.name_search import METHODS
from curation.queries.gold import GoldState, live_gold, shown_names


class GoldName(s.Serializer):
    id = s.IntegerField(allow_null=True, help_text="Null if the study lacks it.")
    text = s.CharField()
    role = s.ChoiceField(GoldStep.Role.values)


class GoldRow(s.Serializer):
    id = s.IntegerField()
    label = s.CharField()
    type = s.CharField()
    finished = s.BooleanField()
    names = prepared_rows(GoldName)
    names_version = s.CharField(help_text="Send it to finish the cluster.")


def _rows(states: Sequence[GoldState]) -> list[dict[str, Any]]:
    shown = shown_names()
    return [
        vars(state)
        | {
            "finished": state.scope_id is not None,
            "names": [{"id": shown.ids.get(text), "text": text, "role": role} for text, role in state.roles.items()],
            "names_version": shown.version,
        }
        for state in states
    ]


class GoldFilters(Paged):
    q = words("Part of the label.")
    type = words("An organisation type's key.")


class Gold(Listing):
    """The gold clusters, finished or not."""

    role, filters, serializer_class = Role.CURATOR, GoldFilters, GoldRow

    def rows(self, **filters: Any) -> Any:
        query, type_ = filters["q"].casefold(), filters["type"]
        return [state for state in live_gold() if query in state.label.casefold() and type_ in ("", state.type)]

    def complete(self, page: Sequence[GoldState]) -> Sequence[Any]:
        return _rows(page)


class OneGold(Endpoint):
    """One gold cluster."""

    role, serializer_class = Role.CURATOR, GoldRow

    def get(self, request: Request, pk: int) -> Response:
        if not (found := [state for state in live_gold() if state.id == pk]):
            raise Http404
        return self.answer(*_rows(found))


class SearchRequest(Strict):
    q = s.CharField(max_length=1000)
    method = s.ChoiceField(METHODS, default="", allow_blank=True, help_text="Without it, all four.")


class FoundName(s.Serializer):
    id = s.IntegerField()
    text = s.CharField()
    method = s.CharField()


class Found(s.Serializer):
    count = s.IntegerField()
    results = FoundName(many=True, help_text=f"At most {LARGEST_PAGE:,}.")


class Search(Endpoint):
    """Search the names by spelling alone. The search is recorded with the gold cluster, as in the workbench."""

    role, body, serializer_class = Role.CURATOR, SearchRequest, Found

    def post(self, request: Request, pk: int) -> Response:
        given, names = self.given(), shown_names()
        note_search(request.user, get_object_or_404(GoldCluster, pk=pk), given["q"], given["method"])
        found = names.index.search(given["q"], [given["method"]] if given["method"] else METHODS)
        rows = [{"id": name, "text": names.texts[name], "method": method} for name, method in found.items()]
        return self.answer({"count": len(rows), "results": rows[:LARGEST_PAGE]})


routes = [
    path("gold/", Gold.as_view(), name="api_gold"),
    path("gold/<int:pk>/", OneGold.as_view(), name="api_gold_cluster"),
    path("gold/<int:pk>/search/", Search.as_view(), name="api_gold_search"),
]
