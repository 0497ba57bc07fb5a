"""The Reconciliation Service API 0.2. OpenRefine can carry a token only in the address, so that is where it is."""

from typing import Any

from django.conf import settings
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import path, reverse
from drf_spectacular.utils import extend_schema
from rest_framework import serializers as s
from rest_framework.exceptions import APIException, NotAuthenticated
from rest_framework.parsers import FormParser, MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from curation.actions.tokens import bearer_of
from curation.api.base import Endpoint, parse_json, words
from curation.formats import limits
from curation.models import Cluster, Token
from curation.queries.clusters import standing_cluster
from curation.queries.reconciliation import ANY_TYPE, Asked, OrganisationTypes, candidates, suggestions
from curation.views.parameters import public_address

BATCH_SIZE, MOST_CANDIDATES, SUGGESTED, NAMES_PREVIEWED = 100, 50, 20, 8
HEADERS = {
    # Safe for any origin, since no cookie counts here.
    "Access-Control-Allow-Origin": "*",
    "Access-Control-Allow-Methods": "GET, POST",
    "Access-Control-Allow-Headers": "*",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}


class TooManyQueries(APIException):
    status_code, default_code = 413, "too_large"
    default_detail = f"A batch can have at most {BATCH_SIZE} queries."


class Service(Endpoint):
    authentication_classes = []
    parser_classes = [FormParser, MultiPartParser]
    http_method_names = [*Endpoint.http_method_names, "options"]

    def check_permissions(self, request: Request) -> None:
        # A browser shows its page no 401 unless the preflight has passed.
        if request.method != "OPTIONS" and not bearer_of(self.kwargs["token"], Token.Scope.RECONCILE):
            raise NotAuthenticated("This address does not work. Make one for OpenRefine on the API tokens page.")

    def get_authenticate_header(self, request: Request) -> str:
        # Without one, the framework turns a 401 into a 403.
        return "Bearer"

    def options(self, request: Request, **_: Any) -> Response:
        return Response(status=204)

    @property
    def default_response_headers(self) -> dict[str, str]:
        return super().default_response_headers | HEADERS


class Types(s.ListField):
    """Clients send one type, or a list of ids or of objects."""

    def to_internal_value(self, data: Any) -> list[str]:
        listed = data if isinstance(data, list) else [data]
        return super().to_internal_value([each.get("id") if isinstance(each, dict) else each for each in listed])


class Query(s.Serializer):
    query = s.CharField(default="", allow_blank=True, allow_null=True, max_length=limits.NAME_CHARACTERS)
    type = Types(child=s.CharField(allow_blank=True), default=list, allow_null=True)
    limit = s.IntegerField(min_value=1, default=5, allow_null=True)

    def validate(self, attrs: dict[str, Any]) -> Asked:
        limit = min(attrs["limit"] or 5, MOST_CANDIDATES)
        return Asked(attrs["query"] or "", {*(attrs["type"] or ())} - {""}, limit)


class Batch(s.Serializer):
    queries = s.CharField(required=False, help_text='JSON, such as `{"q0": {"query": "Acme Inc"}}`.')


class Reconcile(Service):
    """With `queries`, each one's candidates. Without, the service's manifest."""

    filters = body = Batch
    answers = {200: dict}

    def get(self, request: Request, token: str) -> Response:
        text = self.given().get("queries")
        return Response(_manifest(request, token) if text is None else _results(parse_json(text)))

    def post(self, request: Request, token: str) -> Response:
        return self.get(request, token)


@extend_schema(exclude=True)
class WithoutSlash(Reconcile):
    """A redirect would lose the body of a POST."""


def _results(batch: Any) -> dict[str, Any]:
    if isinstance(batch, dict) and len(batch) > BATCH_SIZE:
        raise TooManyQueries
    try:
        asked = s.DictField(child=Query()).run_validation(batch)
    except s.ValidationError as error:
        raise s.ValidationError({"queries": error.detail}) from None
    types = OrganisationTypes()
    return {
        key: {"result": [_entity(c.cluster, types, "type") | {"score": c.score, "match": c.sure} for c in found]}
        for key, found in zip(asked, candidates(list(asked.values()), types), strict=True)
    }


def _entity(cluster: Cluster, types: OrganisationTypes, types_field: str) -> dict[str, Any]:
    listed = [{"id": key, "name": types.labels[key]} for key in types.of(cluster)]
    described = {"id": str(cluster.pk), "name": cluster.canonical_name, "description": types.describe(cluster)}
    return described | {types_field: listed}


def _manifest(request: Request, token: str) -> dict[str, Any]:
    service = public_address(request, reverse("reconcile", args=[token]))
    organisations = public_address(request, reverse("organisations"))
    return {
        "versions": ["0.2"],
        "name": "COI Curator organisations",
        "serviceVersion": settings.VERSION,
        "documentation": public_address(request, reverse("api_reference")),
        "identifierSpace": organisations,
        "schemaSpace": "https://schema.org/Organization",
        "defaultTypes": [{"id": ANY_TYPE, "name": OrganisationTypes().labels[ANY_TYPE]}],
        "batchSize": BATCH_SIZE,
        # No token here: these links end up in exported sheets. They ask for a sign-in.
        "view": {"url": organisations + "{{id}}/"},
        "preview": {"url": service + "preview/{{id}}/", "width": 430, "height": 200},
        "suggest": {kind: {"service_url": service, "service_path": f"suggest/{kind}/"} for kind in ("entity", "type")},
    }


class Prefix(s.Serializer):
    prefix = words("What has been typed so far.")
    cursor = s.IntegerField(min_value=0, max_value=10**6, default=0, help_text="How many to skip.")


class SuggestEntity(Service):
    """Organisations that have a name with these words, or this id."""

    filters, answers = Prefix, {200: dict}

    def get(self, request: Request, token: str) -> Response:
        given, types = self.given(), OrganisationTypes()
        found = suggestions(given["prefix"], given["cursor"] + SUGGESTED)[given["cursor"] :]
        return Response({"result": [_entity(cluster, types, "notable") for cluster in found]})


class SuggestType(Service):
    """Organisation types."""

    filters, answers = Prefix, {200: dict}

    def get(self, request: Request, token: str) -> Response:
        given = self.given()
        typed, labels = given["prefix"].casefold(), OrganisationTypes().labels
        found = [{"id": key, "name": label} for key, label in labels.items() if typed in f"{key} {label}".casefold()]
        return Response({"result": found[given["cursor"] :]})


class Preview(Service):
    """A small page for a frame: the organisation's type and most used names."""

    answers = {(200, "text/html"): str}

    def get(self, request: Request, token: str, pk: int) -> HttpResponse:
        cluster = get_object_or_404(standing_cluster(pk))
        names = cluster.names.order_by("-uses", "id")[:NAMES_PREVIEWED]
        context = {"cluster": cluster, "names": names, "description": OrganisationTypes().describe(cluster)}
        response = render(request, "api/preview.html", context | {"more": cluster.size - len(names)})
        response["Content-Security-Policy"] = "default-src 'none'; style-src 'self'; base-uri 'none'"
        response.xframe_options_exempt = True
        return response


routes = [
    path("<str:token>/", Reconcile.as_view(), name="reconcile"),
    path("<str:token>", WithoutSlash.as_view(), name="reconcile_without_slash"),
    path("<str:token>/suggest/entity/", SuggestEntity.as_view(), name="suggest_entity"),
    path("<str:token>/suggest/type/", SuggestType.as_view(), name="suggest_type"),
    path("<str:token>/preview/<int:pk>/", Preview.as_view(), name="preview_entity"),
]
