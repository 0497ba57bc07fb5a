import re
from datetime import timedelta
from io import StringIO

import pytest
from django.core.exceptions import PermissionDenied
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from curation.actions import people
from curation.demo.account import demo_token
from curation.errors import Refused
from curation.models import Claim, Invitation, Role, SignInAttempt, User
from tests.conftest import PASSWORD

NEW_PASSWORD = "plum kettle orbit"


def browser_of(user):
    client = Client()
    client.force_login(user)
    return client


def is_signed_in(client):
    return client.get("/password/").status_code == 200


def make_link(admin, **form):
    return re.search(r"/join/[\w-]+/", browser_of(admin).post("/people/", form).text)[0]


def join(client, link, name="Ada", password=NEW_PASSWORD):
    return client.post(link, {"username": name, "password1": password, "password2": password})


def sign_in(client, name, password=PASSWORD, address="127.0.0.1", **form):
    return client.post("/sign-in/", {"username": name, "password": password, **form}, REMOTE_ADDR=address)


def test_sign_in_and_out(client, coder):
    assert "do not match" in sign_in(client, "coder", "wrong").text
    assert sign_in(client, " Coder ", next="/password/").url == "/password/"
    assert client.get("/sign-out/").status_code == 405
    assert is_signed_in(client)
    client.post("/sign-out/")
    assert not is_signed_in(client)


def test_sign_in_leads_to_no_other_site(client, coder):
    assert sign_in(client, "coder", next="https://elsewhere.invalid/").url == "/"


def test_guessing_is_throttled_without_locking_out_the_owner(client, coder):
    for _ in range(people.TRIES_FOR_NAME_AT_ADDRESS):
        assert "do not match" in sign_in(client, "CODER", "wrong").text
    assert "Too many" in sign_in(client, "coder").text
    assert sign_in(Client(), "coder", address="127.0.0.2").status_code == 302
    SignInAttempt.objects.update(created_at=timezone.now() - people.THROTTLE_WINDOW)
    assert sign_in(client, "coder").status_code == 302


def test_guessing_from_many_addresses_is_throttled(db):
    for number in range(people.TRIES_FOR_NAME):
        people.count_sign_in_attempt("coder", f"127.0.0.{number}")
    with pytest.raises(Refused, match="Too many"):
        people.count_sign_in_attempt("coder", "127.0.1.1")


def test_an_invitation_works_once_and_is_not_stored(client, admin):
    link = make_link(admin, note="Ada", role=Role.CURATOR)
    assert link.split("/")[2] not in str(list(Invitation.objects.values()))
    assert client.get(link).status_code == 200
    assert join(client, link).status_code == 302
    assert is_signed_in(client) and User.objects.get(username="Ada").role == Role.CURATOR
    assert join(Client(), link, "Eve").status_code == 404


@pytest.mark.parametrize(
    "spoil",
    [
        lambda admin: Invitation.objects.update(expires_at=timezone.now() - timedelta(seconds=1)),
        lambda admin: browser_of(admin).post(f"/people/links/{Invitation.objects.get().pk}/withdraw/"),
        lambda admin: make_link(admin, note="Ada", role=Role.CODER),
        lambda admin: people.change_role(User.objects.create_user("heir", password="x", role=3), admin, Role.CODER),
    ],
    ids=["expired", "withdrawn", "replaced", "its maker demoted"],
)
def test_a_spoiled_link_makes_no_account(client, admin, spoil):
    link = make_link(admin, note="Ada", role=Role.ADMIN)
    spoil(admin)
    assert join(client, link).status_code == 404
    assert not User.objects.filter(username="Ada").exists()


@pytest.mark.parametrize(
    ("name", "password", "message"),
    [("Ada", "short", "too short"), ("Ada", "password123", "too common"), ("ADMIN", NEW_PASSWORD, "is taken")],
)
def test_a_refused_account_leaves_the_link_good(client, admin, name, password, message):
    link = make_link(admin, note="Ada", role=Role.CODER)
    assert message in join(client, link, name, password).text
    assert join(client, link).status_code == 302


def test_an_imported_coder_signs_in_only_after_an_invitation(client, admin):
    imported = User.objects.create(username="Lab coder 2", imported=True)
    assert sign_in(client, "Lab coder 2", "anything").status_code == 200
    join(client, make_link(admin, person=imported.pk), name="someone else")
    assert sign_in(Client(), "Lab coder 2", NEW_PASSWORD).status_code == 302
    assert User.objects.count() == 2


def test_a_password_link_ends_other_sessions_and_the_throttle(client, admin, coder):
    earlier = browser_of(coder)
    for _ in range(people.TRIES_FOR_NAME_AT_ADDRESS):
        sign_in(client, "coder", "wrong")
    join(client, make_link(admin, person=coder.pk))
    assert not is_signed_in(earlier)
    assert sign_in(Client(), "coder", NEW_PASSWORD).status_code == 302


def test_deactivation_ends_sessions_links_and_claims_for_good(client, admin, coder):
    theirs, ours, link = browser_of(coder), browser_of(admin), make_link(admin, person=coder.pk)
    Claim.objects.create(queue="dyads", item="1", user=coder, expires_at=timezone.now() + timedelta(hours=1))
    ours.post(f"/people/{coder.pk}/", {"deactivate": ""})
    assert not Claim.objects.exists()
    assert sign_in(client, "coder").status_code == 200
    ours.post(f"/people/{coder.pk}/", {"reactivate": ""})
    assert not is_signed_in(theirs) and client.get(link).status_code == 404
    assert sign_in(client, "coder").status_code == 302


@pytest.mark.parametrize("form", [{"deactivate": ""}, {"role": Role.CURATOR}])
def test_the_last_admin_stays(admin, curator, form):
    User.objects.create(username="script", role=Role.ADMIN)
    ours = browser_of(admin)
    assert "last admin" in ours.post(f"/people/{admin.pk}/", form, follow=True).text
    ours.post(f"/people/{curator.pk}/", {"role": Role.ADMIN})
    ours.post(f"/people/{admin.pk}/", form)
    assert people.admins_who_can_sign_in() == [curator]


@pytest.mark.parametrize("form", [{}, {"note": "Ada", "role": "9"}, {"person": "x"}, {"person": "9" * 30}])
def test_a_bad_invitation_gets_a_message(admin, form):
    assert "notice error" in browser_of(admin).post("/people/", form).text
    assert not Invitation.objects.exists()


def test_the_actions_check_the_role_themselves(curator, coder):
    for action, arguments in [
        (people.invite, (Role.ADMIN, "me")),
        (people.invite_back, (coder,)),
        (people.withdraw_invitation, (1,)),
        (people.change_role, (curator, Role.ADMIN)),
        (people.deactivate, (coder,)),
        (people.reactivate, (coder,)),
    ]:
        with pytest.raises(PermissionDenied):
            action(curator, *arguments)


def test_changing_ones_password_signs_out_other_browsers(coder):
    here, there = browser_of(coder), browser_of(coder)
    form = {"new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    assert here.post("/password/", form | {"old_password": "wrong"}).status_code == 200
    assert here.post("/password/", form | {"old_password": PASSWORD}).status_code == 302
    assert is_signed_in(here) and not is_signed_in(there)


def test_a_command_lets_a_locked_out_admin_in(client, admin):
    call_command("invite", "Admin", stdout=(output := StringIO()))
    join(client, output.getvalue().strip())
    assert client.get("/people/").status_code == 200
    with pytest.raises(CommandError, match="The accounts are: admin"):
        call_command("invite", "nobody")


def test_the_demo_link_works_only_in_the_demo(client, db, settings):
    link = f"/demo/{demo_token()}/"
    assert client.get(link).status_code == 404
    settings.DEMO = True
    assert client.get(link[:-2] + "/").status_code == 404
    assert not is_signed_in(client)
    client.get(link)
    assert client.get("/people/").status_code == 200
