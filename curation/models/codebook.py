from django.db import models

from curation.models.people import User


class Code(models.Model):
    """A relationship type or an organisation type. Codes are retired, never deleted."""

    class Kind(models.TextChoices):
        RELATIONSHIP = "relationship"
        ORGANISATION = "organisation"

    kind = models.CharField(max_length=20, choices=Kind)
    # How files spell it: the label for a relationship type, a lower-case word for an organisation type.
    key = models.CharField(max_length=200)
    label = models.CharField(max_length=200)
    definition = models.TextField(blank=True)
    # Phrases from statements, each a string.
    examples = models.JSONField(default=list)
    aliases = models.JSONField(default=list)
    # The kinds of corporation have one.
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    about_study = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    # A merged code is also retired. Relations keep it, and are read through `queries.codebook.surviving_codes`.
    merged_into = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    # The codebook version that first had it.
    added_in = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_code_per_key")]

    def __str__(self) -> str:
        return self.label


class CodeChange(models.Model):
    """One line of the codebook's append-only log. An earlier version is today's with the later changes taken back."""

    class Kind(models.TextChoices):
        ADD = "add", "Added"
        EDIT = "edit", "Edited"
        RETIRE = "retire", "Retired"
        RESTORE = "restore", "Restored"
        MERGE = "merge", "Merged"
        UNMERGE = "unmerge", "Unmerged"
        MOVE = "move", "Moved"

    # The version that it made.
    version = models.PositiveIntegerField()
    # It has one of these two.
    code = models.ForeignKey(Code, models.PROTECT, null=True, related_name="changes")
    question = models.ForeignKey("Question", models.PROTECT, null=True, related_name="changes")
    kind = models.CharField(max_length=20, choices=Kind)
    # The fields that changed, by attribute name.
    before = models.JSONField(default=dict)
    after = models.JSONField(default=dict)
    # None: an import's mapping, from the command line.
    by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
