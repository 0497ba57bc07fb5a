from django.db import models
from django.urls import reverse

from curation.models.people import User

DEFAULT_CODINGS = 2


class Batch(models.Model):
    """Articles that are coded under one set of rules. An article in no batch is coded twice, by anyone, unassisted."""

    class Suggestions(models.TextChoices):
        NOBODY = "nobody", "Nobody"
        ONE = "one", "One of the two coders"
        BOTH = "both", "Both coders"

    name = models.CharField(max_length=100, unique=True)
    required_codings = models.PositiveSmallIntegerField(default=DEFAULT_CODINGS)
    # The percentage of its articles that get that many codings. The rest get one.
    double_share = models.PositiveSmallIntegerField(default=100)
    suggestions = models.CharField(max_length=10, choices=Suggestions, default=Suggestions.NOBODY)
    practice = models.BooleanField(default=False)
    # Nobody listed means everyone.
    coders = models.ManyToManyField(User, blank=True, related_name="batches")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("batch", args=[self.pk])


class Assignment(models.Model):
    """An article that was handed to a person, with their work on it so far."""

    article = models.ForeignKey("Article", models.CASCADE, related_name="assignments", db_index=False)
    coder = models.ForeignKey(User, models.CASCADE, related_name="assignments")
    # Until then it takes one of the article's places. None once it is submitted or skipped.
    held_until = models.DateTimeField(null=True)
    # Set when suggestions are first sent to this person, and never cleared.
    assisted = models.BooleanField(default=False)
    skip_reason = models.TextField(blank=True)
    # As the Code screen keeps it. Only its own coder may read it.
    draft = models.JSONField(null=True)
    draft_version = models.CharField(max_length=60, blank=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["article", "coder"], name="one_assignment")]
        indexes = [models.Index(fields=["coder", "held_until"], name="assignment_in_hand")]
