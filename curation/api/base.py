"""What every endpoint shares: its token, its role, checked input, and pages."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from drf_spectacular.extensions import OpenApiAuthenticationExtension
from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers as s
from rest_framework.authentication import BaseAuthentication
from rest_framework.exceptions import NotAuthenticated, ParseError
from rest_framework.generics import GenericAPIView
from rest_framework.pagination import PageNumberPagination
from rest_framework.parsers import JSONParser
from rest_framework.renderers import JSONRenderer
from rest_framework.request import Request
from rest_framework.response import Response

from curation.actions.tokens import bearer_of
from curation.actions.writing import require_role
from curation.api.errors import Problem
from curation.models import Role, Token, User

PAGE_SIZE, LARGEST_PAGE = 100, 1000


def answers_row(meaning: str) -> s.DictField:
    return s.DictField(child=s.CharField(), help_text=meaning)


def id_field(**options: Any) -> s.IntegerField:
    return s.IntegerField(min_value=1, max_value=2**62, **{"required": False} | options)


def words(meaning: str) -> s.CharField:
    return s.CharField(default="", allow_blank=True, max_length=1000, help_text=meaning)


def prepared_rows(shape: type[s.Serializer], **options: Any) -> s.Field:
    """Dictionaries that already have the shape. Passing thousands through a serializer takes most of a request."""

    @extend_schema_field(shape(many=True))
    class Prepared(s.ReadOnlyField):
        pass

    return Prepared(**options)


def parse_json(text: str | bytes) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        raise ParseError(f"That is not JSON: {error}") from None


class BoundedJSON(JSONParser):
    """The framework's own lets deep nesting through as a server error."""

    def parse(self, stream: Any, media_type: str | None = None, parser_context: Any = None) -> Any:
        return parse_json(stream.read())


class Bearer(BaseAuthentication):
    """No cookie counts here, so there is no forgery to guard against."""

    def authenticate(self, request: Request) -> tuple[User, None]:
        scheme, _, secret = request.headers.get("Authorization", "").partition(" ")
        user = bearer_of(secret.strip(), Token.Scope.API) if scheme.lower() in ("bearer", "token") else None
        if user is None:
            raise NotAuthenticated("Send a valid API token, as the header “Authorization: Bearer TOKEN”.")
        return user, None

    def authenticate_header(self, request: Request) -> str:
        return "Bearer"


class BearerScheme(OpenApiAuthenticationExtension):
    target_class, name = Bearer, "token"

    def get_security_definition(self, auto_schema: AutoSchema) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}


class Strict(s.Serializer):
    """A misspelt filter would list everything, and a misspelt `decision_id` would undo another decision."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping) and (unknown := sorted(data.keys() - self.fields.keys())):
            raise s.ValidationError(dict.fromkeys(unknown[:10], (f"Not one of: {', '.join(self.fields)}.",)))
        return super().to_internal_value(data)


class Paged(Strict):
    page = id_field(help_text="From 1.")
    page_size = s.IntegerField(min_value=1, max_value=LARGEST_PAGE, default=PAGE_SIZE)


class Pages(PageNumberPagination):
    page_size, page_size_query_param = PAGE_SIZE, "page_size"


class Described(AutoSchema):
    """Reads an endpoint's own attributes, so that each is stated once."""

    def get_override_parameters(self) -> list[Any]:
        return [self.view.filters] if self.method == "GET" and self.view.filters else []

    def get_request_serializer(self) -> Any:
        return self.view.body

    def get_response_serializers(self) -> Any:
        answer = self.view.answers or {200: self.view.serializer_class(many=self._is_list_view())}
        return answer | {(status, "application/json"): Problem for status in (400, 401, 403, 404, *self._conflicts())}

    def _conflicts(self) -> tuple[int, ...]:
        return (409, 413) if self.method == "POST" else ()

    def _is_list_view(self, serializer: Any = None) -> bool:
        return isinstance(self.view, Listing) and self.method == "GET"

    def get_extensions(self) -> dict[str, str]:
        return {"x-role": self.view.role.label.lower()}

    def get_operation_id(self) -> str:
        parts = (part.strip("{}") for part in self.path.removeprefix("/api").split("/") if part)
        return "_".join([self.method.lower(), *parts]).replace("-", "_").replace("}.{", "_")

    def get_tags(self) -> list[str]:
        return [self.path.removeprefix("/api").split("/")[1]]


class Endpoint(GenericAPIView):
    role = Role.CODER
    # The query string of a GET, and the JSON of a POST.
    filters: type[s.Serializer] | None = None
    body: type[s.Serializer] | None = None
    # For the schema, by status, where the answer is not one `serializer_class`.
    answers: dict[Any, Any] | None = None

    authentication_classes = [Bearer]
    permission_classes = ()
    parser_classes = [BoundedJSON]
    renderer_classes = [JSONRenderer]
    http_method_names = ["get", "head", "post"]
    schema = Described()

    @classmethod
    def as_view(cls, **options: Any) -> Any:
        view = super().as_view(**options)
        view.required_role = options.get("role", cls.role)
        return view

    def perform_content_negotiation(self, request: Request, force: bool = False) -> Any:
        # There is one format, whatever a client says that it accepts.
        return super().perform_content_negotiation(request, force=True)

    def check_permissions(self, request: Request) -> None:
        require_role(request.user, self.role)

    def given(self) -> dict[str, Any]:
        """The checked body or query string."""
        request = self.request
        shape, data = (self.body, request.data) if request.method == "POST" else (self.filters, request.GET.dict())
        checked = (shape or Strict)(data=data)
        checked.is_valid(raise_exception=True)
        return dict(checked.validated_data)

    def answer(self, found: Any) -> Response:
        return Response(self.serializer_class(found).data)


class Listing(Endpoint):
    filters: type[s.Serializer] = Paged
    pagination_class = Pages

    def rows(self, **filters: Any) -> Any:
        raise NotImplementedError

    def complete(self, page: Sequence[Any]) -> Sequence[Any]:
        """Add what belongs to the page's rows, in a fixed number of queries."""
        return page

    def get(self, request: Request, **_: Any) -> Response:
        filters = {name: value for name, value in self.given().items() if name not in ("page", "page_size")}
        page = self.complete(self.paginate_queryset(self.rows(**filters)))
        return self.get_paginated_response(self.serializer_class(page, many=True).data)
