from django.db import models

from curation.models.people import User


class AuthorJoin(models.Model):
    """Says that authors are one person, or withdraws an earlier row. Rows are only ever added."""

    # None for a load from the command line.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    summary = models.TextField()
    # For each person, their identifiers as in `Author`, the one to go by first.
    groups = models.JSONField(default=list)
    undoes = models.OneToOneField("self", models.PROTECT, null=True, related_name="undone_by")
