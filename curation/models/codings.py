"""Read these through `queries.visible`, which keeps coding blind."""

from django.db import models

from curation.models.articles import Article, Author
from curation.models.codebook import Code
from curation.models.names import Name
from curation.models.people import User
from curation.models.staging import Staged


class Coding(Staged):
    """One coder's relations and answers for an article, or an adjudicator's consensus. They never change."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="codings")
    coder = models.ForeignKey(User, models.PROTECT, related_name="codings")
    is_consensus = models.BooleanField(default=False)
    # False once a correction supersedes it, or its adjudication is undone or replaced.
    current = models.BooleanField(default=True)
    # For a consensus, the ids of the codings that it settles.
    settles = models.JSONField(default=list)
    # For a consensus: its adjudicator was asked to read the whole article again, under this codebook version.
    reread = models.BooleanField(default=False)
    # To the questions about the article: see `models.questions`.
    answers = models.JSONField(default=dict)
    # For a recoding and its corrections, the id of the coding that it started from.
    builds_on = models.PositiveBigIntegerField(null=True)
    # Whether its coder was shown the model's suggestions.
    assisted = models.BooleanField(default=False)
    blind = models.BooleanField(default=True)
    codebook_version = models.PositiveIntegerField()
    # The imported file's name, and a digest of the relations by which a second load knows them.
    source = models.CharField(max_length=255, blank=True)
    digest = models.CharField(max_length=32, blank=True)
    # Other imported columns, from its rows that hold no relation.
    fields = models.JSONField(default=dict)
    created_at = models.DateTimeField()
    # These three come from the Code screen: a note for the adjudicator, the time at work, and the gesture's key.
    note = models.TextField(blank=True)
    seconds = models.PositiveIntegerField(null=True)
    key = models.CharField(max_length=80, blank=True)

    class Meta(Staged.Meta):
        # Given both, SQLite would otherwise walk all of a coder's codings to find those of one article.
        indexes = [*Staged.Meta.indexes, models.Index(fields=["article", "coder"], name="coding_by_article")]


class Relation(models.Model):
    coding = models.ForeignKey(Coding, models.CASCADE, related_name="relations")
    # None: the study that the article reports.
    author = models.ForeignKey(Author, models.PROTECT, null=True, related_name="relations")
    relationship = models.ForeignKey(Code, models.PROTECT, related_name="+", db_index=False)
    # None: the organisation is unnamed.
    name = models.ForeignKey(Name, models.PROTECT, null=True, related_name="relations")
    typed = models.TextField(blank=True)
    organisation_type = models.ForeignKey(Code, models.PROTECT, null=True, related_name="+", db_index=False)
    span_start = models.PositiveIntegerField(null=True)
    span_end = models.PositiveIntegerField(null=True)
    answers = models.JSONField(default=dict)
    # Every other imported column, as text.
    fields = models.JSONField(default=dict)
