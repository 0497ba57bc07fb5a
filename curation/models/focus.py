"""The term list, what was found of it in titles and abstracts, and what people said of that.

A finding is the model's alone, and the next reading replaces it. An answer is a person's, and no job touches it.
"""

from django.db import models
from django.urls import reverse

from curation.models.articles import Article
from curation.models.decisions import Decision
from curation.models.jobs import Job
from curation.models.people import User
from curation.models.staging import Staged


class Term(Staged):
    """A drug, device or pathogen. The row follows the thing: a new list may give it another identifier."""

    # No two terms in the list share one, but a removed term keeps the one that it had.
    identifier = models.CharField(max_length=255, db_index=True)
    # The first is the one shown.
    names = models.JSONField()
    kind = models.CharField(max_length=100, blank=True)
    makers = models.JSONField(default=list)
    removed = models.BooleanField(default=False)
    # Its names, identifier and makers as they are searched, each between bars.
    folded = models.TextField()
    has_maker = models.BooleanField(default=False)

    def __str__(self) -> str:
        return self.names[0]

    def get_absolute_url(self) -> str:
        return reverse("term", args=[self.pk])

    @property
    def synonyms(self) -> str:
        return "; ".join(self.names[1:])


class TermChange(models.Model):
    """A term as it was before an edit or a load changed it."""

    term = models.ForeignKey(Term, models.CASCADE, related_name="changes")
    # None for a command.
    user = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField()
    # The fields of a `Wording`.
    before = models.JSONField()


class FocusRules(models.Model):
    """Rules mined from the study's answers. While none is in use, the shipped ones are."""

    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # From `RuleSet.to_json`, with the score on held-out answers.
    rules = models.TextField()
    in_use = models.BooleanField(default=False)


class FocusReading(models.Model):
    """The one row that says what the findings rest on, so that only what has changed is read again."""

    # The fields of a `Basis`.
    basis = models.JSONField()
    # A digest of the makers and of the study's names that they were matched with.
    matched = models.CharField(max_length=16)
    # By article id, the digest of its title and abstract. Those with no abstract are left out.
    texts = models.JSONField()
    without_abstract = models.PositiveIntegerField()


class Finding(Staged):
    """A term that an article's title or abstract mentions, and the rules' verdict on it."""

    article = models.ForeignKey(Article, models.CASCADE, related_name="findings")
    term = models.ForeignKey(Term, models.CASCADE, related_name="findings")
    # Of the title and abstract that `mentions` point into.
    text_digest = models.CharField(max_length=16)
    # Each is "title" or "abstract", a start and an end.
    mentions = models.JSONField()
    # What the rules judge it by.
    items = models.JSONField()
    focus = models.BooleanField()
    rule = models.TextField()
    support = models.FloatField()
    confidence = models.FloatField(db_index=True)


class FocusAnswer(models.Model):
    """What one decision says of one term. Of those that stand, the latest holds."""

    decision = models.ForeignKey(Decision, models.CASCADE, related_name="focus_answers")
    article = models.ForeignKey(Article, models.PROTECT, related_name="+", db_index=False)
    term = models.ForeignKey(Term, models.PROTECT, related_name="+")
    focus = models.BooleanField()

    class Meta:
        indexes = [models.Index(fields=["article", "term"], name="focus_answer_by_article")]


class Maker(models.Model):
    """A maker that the term list names, with the linker's guesses at the study's name for it."""

    text = models.TextField()
    terms = models.PositiveIntegerField()
    # Pairs of name id and probability, best first.
    guesses = models.JSONField(default=list)
