from django.db import models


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
    aliases = models.JSONField(default=list)
    # The kinds of corporation have one.
    parent = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    about_study = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["kind", "key"], name="one_code_per_key")]

    def __str__(self) -> str:
        return self.label
