from django.db import models

from curation.models.people import Role, User


class Token(models.Model):
    """A person's key to the API. Only its digest is stored, so a copy of the database lets nobody in."""

    class Scope(models.TextChoices):
        API = "api", "The REST API"
        # It travels in an address, which tools store and proxies log, so it only reads organisations' names.
        RECONCILE = "rec", "OpenRefine"

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    digest = models.CharField(max_length=64, unique=True)
    label = models.CharField(max_length=150)
    scope = models.CharField(max_length=3, choices=Scope)
    # It acts with this role or its person's, whichever is the lower at the time.
    role = models.PositiveSmallIntegerField(choices=Role)
    created_at = models.DateTimeField(auto_now_add=True)
    # A day, so that reading seldom waits for a writer.
    last_used_on = models.DateField(null=True)
