from typing import Any

from django.http import HttpRequest
from django.urls import NoReverseMatch, reverse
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
        user = request.user
        links = []
        for label, route, role in SECTIONS:
            if isinstance(user, User) and user.role >= role:
                try:
                    url = reverse(route)
                except NoReverseMatch:
                    continue
                links.append({"label": label, "url": url, "current": request.path.startswith(url)})
        return links

    # Lazy, because fragments render without the page around them.
    return {"sections": sections, "study": SimpleLazyObject(Study.get)}
