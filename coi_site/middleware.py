import logging
from collections.abc import Callable

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)

Handler = Callable[[HttpRequest], HttpResponse]
POLICY = "default-src 'self'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'; object-src 'none'"


def content_security_policy(get_response: Handler) -> Handler:
    def add_policy(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", POLICY)
        return response

    return add_policy


def no_stored_pages(get_response: Handler) -> Handler:
    """The back button must show the study as it stands, and nothing of it after signing out."""

    def forbid_storing(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response.headers.setdefault("Cache-Control", "no-store")
        return response

    return forbid_storing


class DatabaseAway(MiddlewareMixin):
    """A full disk or a restarting server passes. With 503, a page's outbox keeps its work and tries again."""

    def process_exception(self, request: HttpRequest, exception: Exception) -> HttpResponse | None:
        if not isinstance(exception, OperationalError | InterfaceError):
            return None
        logger.error("The database cannot be used: %s", exception)
        # Without the request, since the menus would read the database.
        return HttpResponse(render_to_string("503.html"), status=503, headers={"Retry-After": "5"})
