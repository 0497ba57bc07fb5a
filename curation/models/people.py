from django.contrib.auth.models import AbstractUser
from django.db import models

# The name says what it is, so that every page and export that names coders says so too.
MODEL_NAME = "Suggestions (model)"


class Role(models.IntegerChoices):
    """Roles nest: each may do all that the lower ones may."""

    CODER = 1
    CURATOR = 2
    ADMIN = 3


class User(AbstractUser):
    role = models.PositiveSmallIntegerField(choices=Role, default=Role.CODER)
    # Named in a loaded file; has no password until an admin invites that person.
    imported = models.BooleanField(default=False)
    # The suggestion model, where it stands in as a coder.
    is_model = models.BooleanField(default=False)

    @property
    def is_curator(self) -> bool:
        return self.role >= Role.CURATOR

    @property
    def is_admin(self) -> bool:
        return self.role >= Role.ADMIN

    @property
    def has_password(self) -> bool:
        return bool(self.password) and self.has_usable_password()


class Invitation(models.Model):
    """A one-time link. Only the token's digest is stored, so a copy of the database signs nobody in."""

    digest = models.CharField(max_length=64, unique=True)
    role = models.PositiveSmallIntegerField(choices=Role)
    # Set when the link is for an account that exists already.
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    note = models.CharField(max_length=150, blank=True)
    invited_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    expires_at = models.DateTimeField()
    used_at = models.DateTimeField(null=True)


class SignInAttempt(models.Model):
    """A sign-in that has not succeeded, kept while it counts towards the throttle."""

    # A digest, because people sometimes type their password as their name.
    name_digest = models.CharField(max_length=64)
    address = models.CharField(max_length=64)
    created_at = models.DateTimeField(auto_now_add=True)
