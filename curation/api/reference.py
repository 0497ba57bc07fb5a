"""The OpenAPI schema, and a page made from it that needs no script. Neither holds anything of the study."""

from collections import defaultdict
from functools import cache
from typing import Any, NamedTuple

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.urls import path
from django.utils.html import format_html_join

from curation.views.access import public

Json = dict[str, Any]


@cache
def openapi() -> Json:
    from drf_spectacular.generators import SchemaGenerator

    return SchemaGenerator().get_schema(public=True)


class Field(NamedTuple):
    name: str
    type: str
    required: bool
    meaning: str


def _resolved(shape: Json) -> Json:
    if "allOf" in shape:
        return _resolved(shape["allOf"][0]) | {key: value for key, value in shape.items() if key != "allOf"}
    return openapi()["components"]["schemas"][shape["$ref"].rpartition("/")[2]] if "$ref" in shape else shape


def _type(shape: Json) -> str:
    shape = _resolved(shape)
    if "enum" in shape:
        text = " | ".join(filter(None, shape["enum"]))
    else:
        text = f"{_type(shape['items'])} list" if "items" in shape else shape.get("type", "JSON")
    return text + " or null" * shape.get("nullable", False)


def _prose(text: str) -> str:
    parts = text.split("`")
    pairs = zip(parts[::2], [*parts[1::2], ""], strict=False)
    return format_html_join("", "{}<code>{}</code>", pairs)


def _fields(shape: Json, prefix: str = "") -> list[Field]:
    """Nested fields follow their parent, as `names[].id`."""
    shape, found = _resolved(shape), []
    if "items" in shape:
        return _fields(shape["items"], f"{prefix.rstrip('.')}[].")
    if isinstance(shape.get("additionalProperties"), dict):
        return _fields(shape["additionalProperties"], f"{prefix}*.")
    for name, inner in shape.get("properties", {}).items():
        required, meaning = name in shape.get("required", ()), _prose(inner.get("description", ""))
        found += [Field(prefix + name, _type(inner), required, meaning), *_fields(inner, f"{prefix}{name}.")]
    return found


def _content(message: Json) -> list[Field]:
    return [field for media in message.get("content", {}).values() for field in _fields(media["schema"])]


def _operation(address: str, method: str, operation: Json) -> Json:
    query = [
        Field(each["name"], _type(each["schema"]), each.get("required", False), _prose(each.get("description", "")))
        for each in operation.get("parameters", ())
        if each["in"] == "query"
    ]
    tables = {"Query": query, "Send": _content(operation.get("requestBody", {}))}
    return {
        "method": method.upper(),
        "address": address,
        "role": operation["x-role"],
        "meaning": _prose(operation.get("description", "")),
        "tables": (tables | {"Answer": _content(operation["responses"]["200"])}).items(),
    }


@public()
def schema(request: HttpRequest) -> HttpResponse:
    return JsonResponse(openapi())


@public()
def reference(request: HttpRequest) -> HttpResponse:
    groups = defaultdict(list)
    for address, methods in openapi()["paths"].items():
        for method, operation in methods.items():
            groups[operation["tags"][0]].append(_operation(address, method, operation))
    problem = _fields({"$ref": "Problem"})
    return render(request, "api/reference.html", {"groups": groups.items(), "problem": problem})


routes = [
    path("", reference, name="api_reference"),
    path("schema/", schema, name="api_schema"),
]
