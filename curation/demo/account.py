"""The demo's admin has no password: a signed link is the way in."""

from datetime import timedelta

from django.contrib.auth.hashers import make_password
from django.core.signing import TimestampSigner

from curation.models import Role, User

LINK_LIFE = timedelta(days=7)


def demo_visitor() -> User:
    powers = {"role": Role.ADMIN, "is_active": True}
    visitor, _ = User.objects.update_or_create(
        username="demo", defaults=powers, create_defaults={**powers, "password": make_password(None)}
    )
    return visitor


def demo_token() -> str:
    return _signer().sign(str(demo_visitor().pk))


def demo_account_for(token: str) -> User:
    return User.objects.get(pk=_signer().unsign(token, max_age=LINK_LIFE), is_active=True)


def _signer() -> TimestampSigner:
    return TimestampSigner(sep=".", salt="demo link")
