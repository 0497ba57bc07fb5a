from typing import ClassVar, Self

from django.db import models
from django.urls import reverse

from curation.models.batches import DEFAULT_CODINGS, Batch
from curation.models.staging import InStudy, Published, Staged

# An author who has only a name gets an identifier that holds the article's, and so is joined to nobody.
LOCAL = "local:"
# The column that marks an investigator in a table of authors.
INVESTIGATOR = "investigator"
# The article's field that names the kind of file that its statement came from, and how that ends if it was all funding.
SOURCE, FUNDING_ONLY = "statement_source", ", funding only"
# The fields that hold running text or lists, with their labels.
LONG_FIELDS = {
    "title": "Title",
    "other_statement": "A different statement, from a file loaded later",
    "abstract": "Abstract",
    "grants": "Grants",
    "collective_names": "Group authors",
    "investigators": "Investigators, as the publisher lists them",
    "affiliations": "Affiliations",
}


class Article(Staged):
    class Status(models.TextChoices):
        OPEN = "open", "Waiting for codings"
        SINGLE = "single", "Coded once"
        AGREED = "agreed", "Coders agree"
        DISPUTED = "disputed", "To adjudicate"
        ADJUDICATED = "adjudicated", "Adjudicated"

    identifier = models.CharField(max_length=255, unique=True)
    # Blank if none was found, which is not the same as one that declares nothing.
    statement = models.TextField()
    # Every other imported column (year, journal...), as text.
    fields = models.JSONField(default=dict)
    # None: two for codings made here, and as many as came for imported ones.
    required_codings = models.PositiveSmallIntegerField(null=True)
    # Never returns to OPEN. The other values follow from codings and dyads, in `actions.settle`.
    status = models.CharField(max_length=20, choices=Status, default=Status.OPEN)
    batch = models.ForeignKey(Batch, models.PROTECT, null=True, related_name="articles")
    # True in a practice batch. Such an article is no part of the study, and never closes.
    desk_only = models.BooleanField(default=False)

    objects: ClassVar[InStudy[Self]] = InStudy()
    at_desk: ClassVar[Published[Self]] = Published()

    class Meta(Staged.Meta):
        indexes = [
            *Staged.Meta.indexes,
            # With what the managers filter by, so that counting or listing articles reads no statement.
            models.Index(fields=["status", "id", "staged_by", "desk_only"], name="article_by_status"),
            models.Index(fields=["id", "staged_by", "desk_only"], name="article_in_order"),
            models.Index(fields=["status"], condition=models.Q(statement=""), name="article_without_statement"),
        ]

    def __str__(self) -> str:
        return self.identifier

    def get_absolute_url(self) -> str:
        return reverse("article", args=[self.pk])

    @property
    def funding_only(self) -> bool:
        return self.fields.get(SOURCE, "").endswith(FUNDING_ONLY)

    @property
    def places(self) -> int:
        """How many codings close it at the desk."""
        return self.required_codings or DEFAULT_CODINGS


class Author(Staged):
    """One line of an article's author list. The same person elsewhere has the same identifier."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="authors", db_index=False)
    identifier = models.CharField(max_length=1300, db_index=True)
    name = models.CharField(max_length=1000, blank=True)
    position = models.PositiveIntegerField(null=True)
    fields = models.JSONField(default=dict)
    # A member of a group author, who is not in the byline. Never one of "all authors", nor in a count of authors.
    investigator = models.BooleanField(default=False)
    # Put here by an answer in the investigators queue, and so withdrawn with it.
    accepted = models.BooleanField(default=False)
    # Added by a coder, and so as blind as their coding. An investigator whose acceptance was withdrawn is kept so too.
    added = models.BooleanField(default=False)
    # True for a practice article's authors, and for an added one until the article closes.
    desk_only = models.BooleanField(default=False)

    objects: ClassVar[InStudy[Self]] = InStudy()
    at_desk: ClassVar[Published[Self]] = Published()

    class Meta(Staged.Meta):
        constraints = [models.UniqueConstraint(fields=["article", "identifier"], name="author_once_per_article")]
        indexes = [
            *Staged.Meta.indexes,
            models.Index(fields=["article"], condition=models.Q(investigator=True), name="investigators"),
        ]

    def __str__(self) -> str:
        return self.name or self.identifier

    @property
    def label(self) -> str:
        return f"{self} (investigator)" if self.investigator else str(self)
