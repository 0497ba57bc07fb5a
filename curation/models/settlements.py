from django.db import models

from curation.models.articles import Article


class Settlement(models.Model):
    """A closed article's settled ties, derived by `actions.settle` and read by `queries.settled`.

    One row holds them all, because every analysis reads the whole study, and so reads it ten times as fast.
    """

    class Basis(models.TextChoices):
        CONSENSUS = "consensus"
        ONLY_CODING = "only coding"
        AGREED = "agreed"
        # Only the ties that every coder found.
        DISPUTED = "disputed article"

    article = models.OneToOneField(Article, models.CASCADE, related_name="settlement")
    basis = models.CharField(max_length=20, choices=Basis)
    coders = models.JSONField(default=list)
    # How many ties only some coders found, and so wait for an adjudicator.
    left_out = models.PositiveIntegerField(default=0)
    # The ids of each `alignment.Tie` in turn, in one flat list, with 0 for none.
    ties = models.JSONField(default=list)
    # For each tie that the coders spelt differently, its position and then their names. The reader picks one, since
    # the preferred spelling changes with its uses in other articles.
    spellings = models.JSONField(default=list)
    # For each tie with answers: its position, its answers, and the types of which "one or more" hold.
    tie_answers = models.JSONField(default=list)
    # While the article is disputed: `ties`, `spellings` and `tie_answers` for all that any coder gave.
    either = models.JSONField(null=True)
    answers = models.JSONField(default=dict)
    # Each coder's answer, by the key of a question on which they differ.
    disputed_answers = models.JSONField(default=dict)
    # The oldest under which it was read. An adjudicator who only settles conflicts does not make it newer.
    codebook_version = models.PositiveIntegerField(default=1)
