from typing import Any

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from curation.models import Role, Study, User

SECTIONS = [
    ("Adjudicate", "adjudicate", Role.CODER),
    ("Dyads", "dyads", Role.CODER),
    ("Clusters", "clusters", Role.CODER),
    ("Organisations", "organisations", Role.CODER),
    ("Articles", "articles", Role.CODER),
    ("History", "history", Role.CODER),
    ("Export", "exports", Role.CURATOR),
    ("Load", "upload", Role.ADMIN),
    ("Jobs", "jobs", Role.ADMIN),
    ("People", "people", Role.ADMIN),
]


def navigation(request: HttpRequest) -> dict[str, Any]:
    def sections() -> list[dict[str, Any]]:
        role = request.user.role if isinstance(request.user, User) else 0
        links = [(label, reverse(route)) for label, route, needed in SECTIONS if role >= needed]
        return [{"label": label, "url": url, "current": request.path.startswith(url)} for label, url in links]

    # Lazy, because fragments render without the page around them.
    return {"sections": sections, "study": SimpleLazyObject(Study.get), "csrf_cookie": settings.CSRF_COOKIE_NAME}
