"""Walks every route, so that a new one cannot go unguarded."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from curation.models import Role, User

PUBLIC = {"sign_in", "sign_out", "join", "enter_demo"}


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield re.sub(r"<[^>]+>", "1", prefix + str(pattern.pattern)), pattern


ROUTES = list(routes(get_resolver().url_patterns))


def test_only_the_ways_in_are_public():
    assert {pattern.name for _, pattern in ROUTES if getattr(pattern.callback, "is_public", False)} == PUBLIC


@pytest.mark.parametrize(
    ("url", "view"), [pytest.param(url, each.callback, id=url) for url, each in ROUTES if each.name not in PUBLIC]
)
def test_a_route_turns_away_strangers_and_lower_roles(client, db, url, view):
    assert hasattr(view, "required_role"), "Guard this view with needs(...)."
    for send in (client.get, client.post):
        assert send(url).url.startswith("/sign-in/?next=")
        assert send(url, headers={"HX-Request": "true"}).status_code == 401
    for role in Role:
        if role < view.required_role:
            client.force_login(User.objects.create(username=role.label, role=role))
            assert [send(url).status_code for send in (client.get, client.post)] == [403, 403]


def test_a_form_from_elsewhere_is_refused(admin):
    client = Client(enforce_csrf_checks=True)
    client.force_login(admin)
    answer = client.post("/jobs/recluster/")
    assert answer.status_code == 403 and "Nothing was saved" in answer.text


def test_pages_are_compressed_and_load_only_our_own_files(client, db):
    answer = client.get("/sign-in/", headers={"Accept-Encoding": "gzip"})
    assert answer["Content-Encoding"] == "gzip"
    assert answer["Content-Security-Policy"].startswith("default-src 'self';")


def test_error_pages_explain_and_reveal_nothing(client, admin, monkeypatch):
    assert "no such page" in client.get("/nowhere/").text
    assert "COI_ALLOWED_HOSTS" in client.get("/sign-in/", headers={"Host": "unknown.invalid"}).text
    monkeypatch.setattr("curation.views.jobs.unfinished_jobs", lambda: 1 / 0)
    client.force_login(admin)
    client.raise_request_exception = False
    answer = client.get("/jobs/")
    assert answer.status_code == 500 and "Something went wrong" in answer.text and "ZeroDivision" not in answer.text
