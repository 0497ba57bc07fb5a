"""Walks every route, so that a new one cannot go unguarded."""

import re

import pytest
from django.test import Client
from django.urls import URLResolver, get_resolver

from curation.actions import people
from curation.actions.tokens import make_token
from curation.models import Role, Token, User
from tests.api.calling import Api

PUBLIC = {"sign_in", "sign_out", "join", "enter_demo", "api_reference", "api_schema", "health", "jobs_health"}


def routes(patterns, prefix="/"):
    for pattern in patterns:
        if isinstance(pattern, URLResolver):
            yield from routes(pattern.url_patterns, prefix + str(pattern.pattern))
        else:
            yield re.sub(r"<[^>]+>", "1", prefix + str(pattern.pattern)), pattern


ROUTES = list(routes(get_resolver().url_patterns))
GUARDED = [(url, each.callback) for url, each in ROUTES if each.name not in PUBLIC]
API = [(url, view) for url, view in GUARDED if url.startswith("/api/")]
RECONCILIATION = [(url, view) for url, view in GUARDED if url.startswith("/reconcile/")]
PAGES = [each for each in GUARDED if each not in API + RECONCILIATION]


def each_of(found):
    return pytest.mark.parametrize(("url", "view"), [pytest.param(url, view, id=url) for url, view in found])


def test_only_the_ways_in_are_public():
    assert {pattern.name for _, pattern in ROUTES if getattr(pattern.callback, "is_public", False)} == PUBLIC


@each_of(PAGES)
def test_a_route_turns_away_strangers_and_lower_roles(client, db, url, view):
    assert hasattr(view, "required_role"), "Guard this view with needs(...)."
    for send in (client.get, client.post):
        assert send(url).url.startswith("/sign-in/?next=")
        assert send(url, headers={"HX-Request": "true"}).status_code == 401
    for role in Role:
        if role < view.required_role:
            client.force_login(User.objects.create(username=role.label, role=role))
            assert [send(url).status_code for send in (client.get, client.post)] == [403, 403]


@each_of(API)
def test_an_endpoint_takes_a_token_of_its_role_and_nothing_else(client, admin, coder, url, view):
    def statuses(api):
        return {api.get(url).status_code, api.post(url).status_code}

    client.force_login(admin)
    assert {client.get(url).status_code, client.post(url).status_code} == {401}
    assert statuses(Api(token="coi_api_" + "0" * 48)) == {401}
    assert statuses(Api(token=make_token(admin, "", Role.ADMIN, Token.Scope.RECONCILE))) == {401}
    for role in Role:
        # A person of that role, and an admin whose token is limited to it.
        for api in (Api(User.objects.create(username=role.label, role=role)), Api(admin, role)):
            if role < view.required_role:
                assert statuses(api) == {403}
            else:
                assert statuses(api) - {405} and statuses(api) <= {200, 204, 400, 404, 405}
    leaver = Api(coder)
    people.deactivate(admin, coder)
    assert statuses(leaver) == {401}


def test_endpoints_need_the_roles_of_their_pages():
    roles = {"gold": Role.CURATOR, "metrics": Role.CURATOR, "exports": Role.CURATOR, "jobs": Role.ADMIN}
    for_curators = ("/link/", "/recode/", "/readjudicate/", "/parent/", "/maker/", "/makers/")
    for_curators += ("/questions/add/", "/edit/", "/retire/")
    for url, view in API:
        area = "gold" if "/gold_" in url or url.endswith(for_curators) else url.split("/")[2]
        assert view.required_role == roles.get(area, Role.CODER), url


@each_of(RECONCILIATION)
def test_reconciliation_takes_its_own_kind_of_token_alone(client, admin, coder, url, view):
    def status(token):
        return client.get(url.replace("1", token, 1)).status_code

    client.force_login(admin)
    assert status("wrong") == status(make_token(admin, "", Role.ADMIN)) == 401
    for person in (coder, admin):
        assert status(make_token(person, "", Role.CODER, Token.Scope.RECONCILE)) in (200, 404)
    token = make_token(coder, "", Role.CODER, Token.Scope.RECONCILE)
    people.deactivate(admin, coder)
    assert status(token) == 401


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
