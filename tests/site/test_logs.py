import logging

import pytest

from coi_site.logs import WithoutTokens
from curation.actions import people
from curation.models import Role
from tests.api.calling import reconciliation_address


@pytest.fixture
def logged(caplog):
    caplog.set_level(logging.INFO, "coi")
    caplog.handler.setFormatter(WithoutTokens("%(message)s"))
    return caplog


def test_a_request_is_logged_on_one_line_without_secrets_or_typed_text(client, admin, logged):
    addresses = [f"/join/{people.invite(admin, Role.CODER, 'Someone')}/", reconciliation_address(admin)]
    for address in [*addresses, "/search/?q=Hushmere", "/two%0Alines/", "/health/"]:
        client.get(address)
    lines = [line.split()[2:4] for line in logged.text.splitlines()]
    assert lines == [["/join/.../", "200"], [lines[1][0], "200"], ["/search/", "302"], ["/two%0Alines/", "404"]]
    assert lines[1][0].startswith("/reconcile/coi_rec_...")
