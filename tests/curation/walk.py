"""Asks for every route as one person: each address that a page links to, and each that could be guessed from an id."""

import html
import io
import re
import zipfile
from collections import deque
from urllib.parse import parse_qs, urlencode, urljoin, urlsplit

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, transaction
from django.template import Template
from django.urls import Resolver404, URLResolver, get_resolver, resolve
from matplotlib.figure import Figure
from matplotlib.text import Text

LINK = re.compile(r'(?:href|src|action|hx-get|hx-post|data-url)="([^"#]+)')


def patterns(among=None, prefix=""):
    for each in get_resolver().url_patterns if among is None else among:
        if isinstance(each, URLResolver):
            yield from patterns(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each


def takes_token(pattern):
    return hasattr(pattern.callback, "cls")


def readable(content):
    """Workbooks and bundles are archives."""
    if not zipfile.is_zipfile(io.BytesIO(content)):
        return content.decode(errors="replace")
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        return "\n".join(readable(archive.read(name)) for name in archive.namelist())


def spare_work(monkeypatch):
    """Leaves out what a walk never reads: a chart's layout, and the test client's copy of each template's context."""

    def write_words(figure, file, **_):
        ticks = [label for axes in figure.axes for label in (*axes.get_xticklabels(), *axes.get_yticklabels())]
        file.write("\n".join(each.get_text() for each in (*ticks, *figure.findobj(Text))).encode())

    monkeypatch.setattr(Figure, "savefig", write_words)
    monkeypatch.setattr(Template, "_render", lambda template, context: template.nodelist.render(context))


def restart_ids():
    """A walk guesses the id 1, but a database's counters outlast the rows of earlier tests."""
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), apps.get_models()):
            cursor.execute(statement)
        if connection.vendor == "sqlite":
            cursor.execute("DELETE FROM sqlite_sequence")


class Walk:
    def __init__(self, client, pages_only=False):
        self.client = client
        self.pages_only = pages_only
        self.answers = {}
        # The routes that gave their real answer: a page or file, or the outcome of a form.
        self.reached = set()
        # For each route that shows a whole page, the address of the fullest one.
        self.pages = {}
        self._followed = set()
        self._met = set()

    def run(self, ids, queries, starts):
        """`ids` are tried in every route that takes one, and `queries` on every route."""
        waiting = deque(starts)
        for route, pattern in patterns():
            if not (getattr(pattern.callback, "is_public", False) or takes_token(pattern)):
                paths = dict.fromkeys("/" + re.sub(r"<[^>]+>", str(each), route) for each in ids)
                waiting.extend(paths)
                waiting.extend(f"{next(iter(paths))}?{urlencode(query)}" for query in queries)
        while waiting:
            if (address := waiting.popleft()) not in self.answers:
                waiting.extend(filter(self._is_new, self._visit(address)))
        return self

    def _visit(self, address):
        if self.pages_only and "." in urlsplit(address).path:
            return []
        response = self.client.get(address)
        expected = (200, 204)
        if response.status_code == 302:
            # Some answer only a script.
            for_script = self.client.get(address, headers={"HX-Request": "true"})
            response = for_script if for_script.status_code == 200 else response
        if response.status_code == 405 and not self.pages_only:
            # An empty form is enough to see what a write answers. What it changed is taken back.
            with transaction.atomic():
                response, expected = self.client.post(address), (200, 204, 302, 400)
                transaction.set_rollback(True)
        assert response.status_code < 500, address
        text = self.answers[address] = readable(response.getvalue())
        if response.status_code in expected:
            self.reached.add(route := resolve(urlsplit(address).path).route)
            if response.request["REQUEST_METHOD"] == "GET" and text.startswith("<!doctype html>"):
                self.pages[route] = max(
                    self.pages.get(route, address), address, key=lambda each: len(self.answers[each])
                )
        links = [html.unescape(link) for link in LINK.findall(text)] + [response.get("Location", "")]
        # The menus are on every page.
        fresh = [link for link in dict.fromkeys(links) if link and link not in self._met]
        self._met.update(link for link in fresh if link.startswith("/"))
        return [urljoin(address, link) for link in fresh]

    def _is_new(self, address):
        """Of links that differ only in ids or in their parameters' values, one is followed."""
        parts = urlsplit(address)
        try:
            match = resolve(parts.path)
        except Resolver404:
            return False
        if parts.netloc or getattr(match.func, "is_public", False):
            return False
        words = tuple(value for value in match.kwargs.values() if isinstance(value, str))
        kind = (match.route, words, *sorted(parse_qs(parts.query)))
        is_new = kind not in self._followed
        self._followed.add(kind)
        return is_new
