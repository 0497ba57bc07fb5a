from django.db import models
from django.urls import reverse

from curation.models.staging import Staged


class Article(Staged):
    class Status(models.TextChoices):
        OPEN = "open", "Waiting for codings"
        SINGLE = "single", "Coded once"
        AGREED = "agreed", "Coders agree"
        DISPUTED = "disputed", "To adjudicate"
        ADJUDICATED = "adjudicated", "Adjudicated"

    identifier = models.CharField(max_length=255, unique=True)
    statement = models.TextField()
    # Every other imported column (year, journal...), as text.
    fields = models.JSONField(default=dict)
    # None: two for codings made here, and as many as came for imported ones.
    required_codings = models.PositiveSmallIntegerField(null=True)
    # Never returns to OPEN. The other values follow from codings and dyads, in `actions.settle`.
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)

    class Meta(Staged.Meta):
        indexes = [*Staged.Meta.indexes, models.Index(fields=["status", "id"], name="article_by_status")]

    def __str__(self) -> str:
        return self.identifier

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])


class Author(Staged):
    """One line of an article's author list. The same person elsewhere has the same identifier."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="authors", db_index=False)
    identifier = models.CharField(max_length=1300, db_index=True)
    name = models.CharField(max_length=1000, blank=True)
    position = models.PositiveIntegerField(null=True)
    fields = models.JSONField(default=dict)

    class Meta(Staged.Meta):
        constraints = [models.UniqueConstraint(fields=["article", "identifier"], name="author_once_per_article")]

    def __str__(self) -> str:
        return self.name or self.identifier
