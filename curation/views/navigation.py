from collections.abc import Callable
from itertools import chain
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from curation.models import Maker, Role, Study, User
from curation.queries.assignment import desk_in_use
from curation.queries.codings import has_double_coding
from curation.queries.focus import findings
from curation.queries.investigators import queue_in_use
from curation.queries.registry import has_registry
from curation.queries.types import predicted_clusters


class Section(NamedTuple):
    label: str
    route: str
    role: Role
    # Pressed after "g".
    key: str = ""
    # A feature that the study does not use stays out of sight.
    in_use: Callable[[], bool] = lambda: True


# The stages of every study stand in the bar itself, in the order of work. The bar must fit a tablet in one line.
MENUS = {
    "": [
        Section("Code", "code", Role.CODER, "w", desk_in_use),
        Section("Dyads", "dyads", Role.CODER, "d"),
        Section("Adjudicate", "adjudicate", Role.CODER, "a"),
        Section("Clusters", "clusters", Role.CODER, "c"),
    ],
    "More": [
        Section("Doubts", "doubts", Role.CODER, "q"),
        Section("Types", "types", Role.CODER, "t", lambda: predicted_clusters().exists()),
        Section("Investigators", "investigators", Role.CODER, "s", queue_in_use),
        Section("Focus", "focus", Role.CODER, "f", lambda: findings().exists()),
        Section("Registry", "registry", Role.CURATOR, "y", has_registry),
    ],
    "Browse": [
        Section("Organisations", "organisations", Role.CODER, "o"),
        Section("Families", "families", Role.CODER),
        Section("Marked names", "marked", Role.CODER),
        Section("Articles", "articles", Role.CODER, "r"),
        Section("History", "history", Role.CODER, "h"),
    ],
    "Quality": [
        Section("Agreement", "agreement", Role.CURATOR, in_use=has_double_coding),
        Section("Models", "models", Role.CURATOR),
        Section("Audits", "audits", Role.CODER, "u"),
        Section("Gold", "gold", Role.CURATOR),
        Section("Metrics", "metrics", Role.CURATOR, "m"),
        Section("Thresholds", "thresholds", Role.CURATOR),
    ],
    "Results": [
        Section("Results", "results", Role.CURATOR, "x"),
        Section("Overview", "overview", Role.CODER, "v"),
        Section("Network", "network", Role.CODER, "n"),
        Section("Product ties", "product_ties", Role.CODER, in_use=Maker.objects.exists),
        Section("Influence", "influence", Role.CURATOR, "i"),
        Section("Export", "exports", Role.CURATOR, "e"),
        Section("Replication bundle", "bundle", Role.CURATOR),
    ],
    "Study": [
        Section("Codebook", "codebook", Role.CODER, "b"),
        Section("Definitions of a tie", "definitions", Role.CODER),
        Section("Terms", "terms", Role.CURATOR),
        Section("Join authors", "join_authors", Role.CURATOR),
    ],
    "Admin": [
        Section("Load files", "upload", Role.ADMIN, "l"),
        Section("Load a registry", "load_registry", Role.ADMIN),
        Section("Batches", "batches", Role.ADMIN, in_use=desk_in_use),
        Section("Suggestions", "suggestions", Role.ADMIN, in_use=desk_in_use),
        Section("Jobs", "jobs", Role.ADMIN, "j"),
        Section("People", "people", Role.ADMIN, "p"),
    ],
}


def navigation(request: HttpRequest) -> dict[str, Any]:
    def menus() -> list[dict[str, Any]]:
        # A queue that moves on to its next item keeps the menus that it has.
        if "X-Main-Only" in request.headers:
            return []
        role = request.user.role if isinstance(request.user, User) else 0
        urls = {each: reverse(each.route) for each in chain(*MENUS.values()) if role >= each.role and each.in_use()}
        # One section's address can lie under another's.
        here = max(filter(request.path.startswith, urls.values()), key=len, default="")
        shown = []
        for title, sections in MENUS.items():
            if links := [(each, urls[each], urls[each] == here) for each in sections if each in urls]:
                shown.append({"title": title, "links": links, "current": any(link[2] for link in links)})
        return shown

    # Lazy, because fragments render without the page around them.
    return {"menus": menus, "study": SimpleLazyObject(Study.get), "csrf_cookie": settings.CSRF_COOKIE_NAME}
