import logging
import re

import pytest
from django.core.management import CommandError

from curation.actions import people
from curation.models import Role, Token, User
from tests.api.calling import Api, reconciliation_address
from tests.curation.loading import coi


def make(client, **form):
    page = client.post("/tokens/", {"label": "Laptop", "role": 1, "scope": "api"} | form)
    return page, "".join(re.findall(r'id="new-token">([^<]+)', page.text))


def test_a_token_is_shown_once_stored_as_a_digest_and_revoked_by_its_owner(client, coder, other_coder):
    client.force_login(coder)
    _, secret = make(client)
    api = Api(token=secret)
    assert api.get("/api/clusters/").status_code == 200 and Token.objects.get().last_used_on
    assert secret[8:] not in str(Token.objects.values().get()) + client.get("/tokens/").text
    revoking = f"/tokens/{Token.objects.get().pk}/revoke/"
    for person, expected in ((other_coder, 200), (coder, 401)):
        client.force_login(person)
        client.post(revoking)
        assert api.get("/api/clusters/").status_code == expected


def test_a_token_outranks_nobody_and_opens_no_page(client, curator, admin):
    client.force_login(curator)
    assert make(client, role=3)[0].status_code == 403 and not make(client, label="")[1]
    api = Api(token=make(client, role=2)[1])
    assert api.get("/api/gold/").status_code == 200 and api.get("/tokens/").status_code == 302
    people.change_role(admin, curator, Role.CODER)
    assert api.get("/api/gold/").status_code == 403


def test_reactivation_brings_no_token_back(coder, admin):
    api = Api(coder)
    people.deactivate(admin, coder)
    people.reactivate(admin, coder)
    assert api.get("/api/clusters/").status_code == 401


def test_the_command_creates_promotes_and_never_demotes(db):
    def gold_status(role):
        return Api(token=coi("token", "robin", "--role", role).split()[-1]).get("/api/gold/").status_code

    assert [gold_status(role) for role in ("coder", "curator", "coder")] == [403, 200, 403]
    robin = User.objects.get()
    assert robin.role == Role.CURATOR and not robin.has_password


def test_the_command_refuses_a_bad_name_or_a_deactivated_account(admin, coder):
    people.deactivate(admin, coder)
    for name, cause in (("coder", "deactivated"), ("two words", "no spaces"), ("", "1 to 150")):
        with pytest.raises(CommandError, match=cause):
            coi("token", name, "--role", "coder")


def test_the_page_and_the_command_make_addresses_for_openrefine(client, coder):
    client.force_login(coder)
    for address in (make(client, scope="rec")[1], coi("token", "coder", "--reconcile").strip()):
        assert client.get(address).json()["versions"] == ["0.2"]


def test_an_error_is_logged_without_its_token(client, coder, monkeypatch, caplog):
    address, client.raise_request_exception = reconciliation_address(coder), False
    monkeypatch.setattr("curation.api.reconcile.OrganisationTypes", lambda: 1 / 0)
    assert client.get(address).status_code == 500
    [handler] = [each for each in logging.root.handlers if each.name == "stderr"]
    line = handler.format(caplog.records[-1])
    assert "/reconcile/coi_rec_" in line and address.split("_")[-1][:12] not in line
