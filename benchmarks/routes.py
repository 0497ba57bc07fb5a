"""Find one address for each kind of page and API answer, from the URL configuration and the links of the pages."""

import html
import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any
from urllib.parse import parse_qs, urljoin, urlsplit

from django.urls import Resolver404, URLPattern, URLResolver, get_resolver, resolve

LINK = re.compile(r'(?:href|src|hx-get|data-url)="([^"#]+)')
# Each export is timed as a command, so one small table stands for the rest here.
GUESSES = {"what": "clusters", "extension": "csv"}
EXPORT = re.compile(r"/export/(?!clusters\.csv)")


def patterns(among: Sequence[Any] | None = None, prefix: str = "") -> Iterator[tuple[str, URLPattern]]:
    for each in get_resolver().url_patterns if among is None else among:
        if isinstance(each, URLResolver):
            yield from patterns(each.url_patterns, prefix + str(each.pattern))
        else:
            yield prefix + str(each.pattern), each


def kind_of(address: str) -> str:
    """The same for addresses that differ only in ids or in their parameters' values. Blank if it is not ours."""
    parts = urlsplit(address)
    try:
        match = resolve(parts.path)
    except Resolver404:
        return ""
    if parts.netloc or EXPORT.match(parts.path):
        return ""
    words = {key: value for key, value in match.kwargs.items() if isinstance(value, str) and key != "token"}
    route = re.sub(r"<(?:\w+:)?(\w+)>", lambda found: words.get(found[1], f"<{found[1]}>"), match.route)
    return f"/{route}?{'&'.join(sorted(parse_qs(parts.query)))}".rstrip("?")


def crawl(starts: Sequence[str], token: str, visit: Callable[[str, str], str | None]) -> list[str]:
    """Returns the routes that gave no answer. `visit` takes a kind and an address, and returns the text or None."""
    guesses = GUESSES | {"token": token}
    guessed = {
        route: "/" + re.sub(r"<(?:\w+:)?(\w+)>", lambda found: guesses.get(found[1], "1"), route)
        for route, _ in patterns()
    }
    waiting = deque([*starts, *(address for route, address in guessed.items() if "<" not in route)])
    last = deque(address for route, address in guessed.items() if "<" in route)
    tried, answered, reached = set(), set(), set()
    while waiting or last:
        address = (waiting or last).popleft()
        if address in tried:
            continue
        tried.add(address)
        if (kind := kind_of(address)) and kind not in answered and (text := visit(kind, address)) is not None:
            answered.add(kind)
            reached.add(resolve(urlsplit(address).path).route)
            links = (urljoin(address, html.unescape(link)) for link in dict.fromkeys(LINK.findall(text)))
            waiting.extend(link for link in links if _is_plain(link))
    return sorted(guessed.keys() - reached)


def _is_plain(address: str) -> bool:
    """Links that add one filter to another would never end."""
    return len(parse_qs(urlsplit(address).query)) <= 2
