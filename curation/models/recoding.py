"""Closed articles that a curator has sent back. The request is a decision, and these rows count while it stands."""

from django.db import models

from curation.models.articles import Article
from curation.models.codings import Coding
from curation.models.decisions import Decision
from curation.models.people import User


class Recoding(models.Model):
    """One further coding that is wanted of an article."""

    # With an index, SQLite would read a request's every row to find those of one article.
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="recodings", db_index=False)
    article = models.ForeignKey(Article, models.CASCADE, related_name="recodings")
    # Anyone may stand in if this is None, or is someone who cannot sign in or has skipped the article.
    coder = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    # What a stand-in starts from. It is older than the request, so it holds nobody's new answers.
    start = models.ForeignKey(Coding, models.PROTECT, related_name="+", db_index=False)
    # Who has it in hand, or has done it.
    holder = models.ForeignKey(User, models.PROTECT, null=True, related_name="+", db_index=False)
    held_until = models.DateTimeField(null=True)
    coding = models.ForeignKey(Coding, models.PROTECT, null=True, related_name="+", db_index=False)


class Readjudication(models.Model):
    decision = models.ForeignKey(Decision, models.CASCADE, related_name="readjudications")
    article = models.ForeignKey(Article, models.CASCADE, related_name="readjudications")
    # The id of the study's last coding at the time. A consensus with a higher one answers the request.
    after = models.PositiveBigIntegerField()
