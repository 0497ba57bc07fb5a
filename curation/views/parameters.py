from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

from curation.serializers import PERCENTS


def number(text: str | None) -> int:
    """An id from an address. Anything else is 0, which no row has."""
    return int(text) if text and text.isdecimal() and len(text) < 18 else 0


def text(request: HttpRequest, name: str) -> str:
    # PostgreSQL takes no NUL.
    return request.GET.get(name, "").replace("\0", "").strip()[:1000]


def page_of(request: HttpRequest, rows: QuerySet | Sequence[Any], size: int = 50, name: str = "page") -> Page:
    return Paginator(rows, size).get_page(request.GET.get(name))


def percent(request: HttpRequest, default: int) -> int:
    return min(max(number(request.GET.get("percent")) or default, PERCENTS.start), PERCENTS[-1])


def public_address(request: HttpRequest, route: str) -> str:
    return settings.PUBLIC_URL + route if settings.PUBLIC_URL else request.build_absolute_uri(route)
