"""Make, recognise and revoke API tokens."""

import hashlib
import secrets

from django.core.exceptions import ValidationError
from django.utils import timezone

from curation.actions.people import find_account
from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused
from curation.models import Role, Token, User


def make_token(user: User, label: str, role: Role, scope: str = Token.Scope.API) -> str:
    # `coi_site.logs` knows a token by its start.
    secret = f"coi_{scope}_{secrets.token_hex(24)}"
    with study_transaction():
        require_role(User.objects.get(pk=user.pk), role)
        role = Role.CODER if scope == Token.Scope.RECONCILE else role
        Token.objects.create(user=user, digest=_digest(secret), label=label, role=role, scope=scope)
    return secret


def account_with_role(name: str, role: Role) -> tuple[User, str]:
    """For a command, whose user holds the database: the account, made or promoted if need be, and which it was."""
    with study_transaction():
        person = find_account(name)
        if person is None:
            try:
                User._meta.get_field("username").clean(name, None)
            except ValidationError:
                raise Refused("A name has 1 to 150 letters, digits or any of @ . + - _, and no spaces.") from None
            return User.objects.create_user(name, role=role), f"Created {name} with the {role.label.lower()} role."
        if person.is_model or not person.is_active:
            why = "the suggestion model" if person.is_model else "deactivated"
            raise Refused(f"{person.username} is {why}, and can have no token.")
        if person.role >= role:
            return person, ""
        person.role = role
        person.save(update_fields=["role"])
        return person, f"{person.username} now has the {role.label.lower()} role."


def revoke_token(user: User, token_id: int) -> None:
    user.tokens.filter(pk=token_id).delete()


def bearer_of(secret: str, scope: str) -> User | None:
    """The token's person, with the role that it grants. This copy of them must not be saved."""
    token = Token.objects.select_related("user").filter(digest=_digest(secret), scope=scope).first()
    if token is None or not token.user.is_active:
        return None
    if token.last_used_on != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    token.user.role = min(token.role, token.user.role)
    return token.user


def _digest(secret: str) -> str:
    # Random at 192 bits, so a slow hash would add nothing.
    return hashlib.sha256(secret.encode()).hexdigest()
