"""Accounts and their one-time links. An `admin` of None is a command, whose user already holds the database."""

import hashlib
import logging
import secrets
from datetime import timedelta

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db.models import Q, QuerySet
from django.utils import timezone

from curation.actions.writing import require_role, study_transaction
from curation.errors import Refused
from curation.models import Claim, Invitation, Role, SignInAttempt, User
from curation.models.people import MODEL_NAME

logger = logging.getLogger(__name__)

LINK_LIFE = timedelta(days=7)
THROTTLE_WINDOW = timedelta(minutes=15)
# The wider limits stop guessing from many addresses or at many names, and are hard to reach by accident.
TRIES_FOR_NAME_AT_ADDRESS, TRIES_FOR_NAME, TRIES_FROM_ADDRESS = 5, 50, 100


def invite(admin: User | None, role: Role, note: str) -> str:
    """A token with which someone makes an account. It replaces an earlier one with the same note."""
    _require_admin(admin)
    with study_transaction():
        Invitation.objects.filter(user=None, note=note, used_at=None).delete()
        return _new_token(role=role, note=note, invited_by=admin)


def invite_back(admin: User | None, person: User) -> str:
    """A token with which an imported coder, or someone who lost their password, chooses one."""
    _require_admin(admin)
    with study_transaction():
        person.refresh_from_db()
        _refuse_model(person)
        if not person.is_active:
            raise Refused(f"{person.username} is deactivated. Reactivate the account first.")
        Invitation.objects.filter(user=person, used_at=None).delete()
        return _new_token(role=person.role, user=person, invited_by=admin)


def withdraw_invitation(admin: User, invitation_id: int) -> None:
    _require_admin(admin)
    Invitation.objects.filter(pk=invitation_id, used_at=None).delete()


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(used_at=None, expires_at__gt=timezone.now()).select_related("user")


def find_invitation(token: str) -> Invitation | None:
    return open_invitations().filter(digest=_digest(token)).first()


def accept_invitation(token: str, username: str, password: str) -> User:
    hashed = make_password(password)  # Slow on purpose, so it stays outside the transaction.
    with study_transaction():
        if not (invitation := find_invitation(token)):
            raise Refused("This link has been used or has expired. Ask an admin for a new one.")
        taken = username.casefold() == MODEL_NAME.casefold() or User.objects.filter(username__iexact=username).exists()
        if taken and not invitation.user:
            raise Refused(f"The name {username} is taken. If it is yours, ask an admin for a link to that account.")
        person = invitation.user or User(username=username, role=invitation.role)
        person.password, person.imported = hashed, False
        person.save()
        invitation.used_at = timezone.now()
        invitation.save()
        SignInAttempt.objects.filter(name_digest=_name_digest(person.username)).delete()
    return person


def change_role(admin: User, person: User, role: Role) -> None:
    with study_transaction():
        _require_admin(admin)
        if role < Role.ADMIN:
            _step_down(person)
        person.role = role
        person.save(update_fields=["role"])


def deactivate(admin: User, person: User) -> None:
    """Sign the person out everywhere and free the items that they held. Their codings and decisions stay."""
    with study_transaction():
        _require_admin(admin)
        _step_down(person)
        person.is_active = False
        person.save(update_fields=["is_active"])
        Claim.objects.filter(user=person).delete()
        Invitation.objects.filter(user=person, used_at=None).delete()
        # Left in place, these would work again after a reactivation.
        person.tokens.all().delete()
        for session in Session.objects.filter(expire_date__gt=timezone.now()):
            if session.get_decoded().get(SESSION_KEY) == str(person.pk):
                session.delete()


def reactivate(admin: User, person: User) -> None:
    _require_admin(admin)
    _refuse_model(person)
    person.is_active = True
    person.save(update_fields=["is_active"])


def admins_who_can_sign_in() -> list[User]:
    return [user for user in User.objects.filter(role=Role.ADMIN, is_active=True) if user.has_password]


def find_account(name: str) -> User | None:
    """By exact name, or else in any letter case."""
    return User.objects.filter(username=name).first() or User.objects.filter(username__iexact=name).first()


def count_sign_in_attempt(name: str, address: str) -> None:
    """Counted before the password is checked, so that guesses sent at once gain nothing."""
    with study_transaction():
        SignInAttempt.objects.filter(created_at__lt=timezone.now() - THROTTLE_WINDOW).delete()
        for_name, from_address = Q(name_digest=_name_digest(name)), Q(address=address[:64])
        limits = [
            (for_name & from_address, TRIES_FOR_NAME_AT_ADDRESS),
            (for_name, TRIES_FOR_NAME),
            (from_address, TRIES_FROM_ADDRESS),
        ]
        if any(SignInAttempt.objects.filter(which).count() >= limit for which, limit in limits):
            logger.warning("A sign-in from %s was refused after too many wrong tries.", address)
            raise Refused("Too many wrong tries. Wait 15 minutes, or ask an admin for a link to set a new password.")
        SignInAttempt.objects.create(name_digest=_name_digest(name), address=address[:64])


def forget_sign_in_attempts(name: str, address: str) -> None:
    SignInAttempt.objects.filter(name_digest=_name_digest(name), address=address[:64]).delete()


def _require_admin(admin: User | None) -> None:
    if admin is not None:
        require_role(admin, Role.ADMIN)


def _refuse_model(person: User) -> None:
    if person.is_model:
        raise Refused(f"{person.username} is no person, and cannot sign in.")


def _step_down(person: User) -> None:
    person.refresh_from_db()
    if person.is_admin and person.is_active and not set(admins_who_can_sign_in()) - {person}:
        raise Refused(f"{person.username} is the last admin who can sign in. Make someone else an admin first.")
    # Otherwise a link made earlier would let a former admin back in.
    Invitation.objects.filter(invited_by=person, used_at=None).delete()


def _new_token(**fields: object) -> str:
    token = secrets.token_urlsafe(24)
    Invitation.objects.create(digest=_digest(token), expires_at=timezone.now() + LINK_LIFE, **fields)
    return token


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def _name_digest(name: str) -> str:
    return _digest(name.casefold())
