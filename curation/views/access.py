from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.views.decorators.http import require_http_methods
from django_htmx.middleware import HtmxDetails

from curation.actions.writing import require_role
from curation.models import Role, User

View = Callable[..., HttpResponseBase]


class SignedInRequest(HttpRequest):
    user: User
    htmx: HtmxDetails


def needs(role: Role, *methods: str) -> Callable[[View], View]:
    """Guard a view by role and method (GET unless named). A test fails for any route that lacks this."""

    def decorate(view: View) -> View:
        allowed = require_http_methods(list(methods or ("GET", "HEAD")))(view)

        @wraps(view)
        def guarded(request: SignedInRequest, *args: Any, **kwargs: Any) -> HttpResponseBase:
            if not request.user.is_authenticated:
                # A script must not mistake the sign-in page for its answer.
                return HttpResponse(status=401) if request.htmx else redirect_to_login(request.get_full_path())
            require_role(request.user, role)
            return allowed(request, *args, **kwargs)

        guarded.required_role = role  # type: ignore[attr-defined]
        return guarded

    return decorate


def public(*methods: str) -> Callable[[View], View]:
    """Mark a view that needs no sign-in. A test lists the routes that may have this."""

    def decorate(view: View) -> View:
        allowed = require_http_methods(list(methods or ("GET", "HEAD")))(view)
        allowed.is_public = True  # type: ignore[attr-defined]
        return allowed

    return decorate
