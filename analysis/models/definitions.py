"""What counts as a tie. Types and questions are named by key, which no edit or merge of the codebook changes."""

from django.db import models
from django.urls import reverse

from curation.models import User


class TieDefinition(models.Model):
    """A tie meets it if it passes every part. An empty part lets every tie pass. Retired, never deleted."""

    class Subjects(models.TextChoices):
        BOTH = "", "An author or the study"
        AUTHORS = "authors", "An author"
        STUDIES = "studies", "The study"

    # Stata takes 32 characters for a column's name, and tables add endings to this.
    LONGEST_KEY = 24
    TERMS = ("name", "subjects", "relationships", "other_relationships", "types", "conditions")

    key = models.CharField(max_length=LONGEST_KEY, unique=True)
    name = models.CharField(max_length=100)
    subjects = models.CharField(max_length=10, choices=Subjects, blank=True)
    relationships = models.JSONField(default=list)
    # Whether `relationships` lists the types that do not count, so that a type added later does.
    other_relationships = models.BooleanField(default=False)
    # Organisation types. One with kinds stands for them too.
    types = models.JSONField(default=list)
    # Each a dictionary with a `question`. For a choice: some `answers`, and whether the tie must have one of them
    # (`wanted`) or none. For a number: `least` and `most`, as text, either of which may be blank.
    conditions = models.JSONField(default=list)
    retired = models.BooleanField(default=False)
    version = models.PositiveIntegerField(default=1)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("definition", args=[self.key])


class DefinitionChange(models.Model):
    """One line of a definition's append-only log. An earlier version is today's with the later changes taken back."""

    definition = models.ForeignKey(TieDefinition, models.PROTECT, related_name="changes")
    # The version that it made.
    version = models.PositiveIntegerField()
    # The fields that changed, as they were. Empty for the change that added it.
    before = models.JSONField(default=dict)
    by = models.ForeignKey(User, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["definition", "version"], name="one_change_per_version")]
