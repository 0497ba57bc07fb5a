"""Where an article may list its investigators, and what people made of it. The list in force follows from the latest
standing answer, in `actions.list_investigators`."""

from django.db import models
from django.urls import reverse

from curation.models.articles import Article
from curation.models.decisions import Decision
from curation.models.staging import Staged


class InvestigatorSource(Staged):
    """A group-authored article's full text, its tagged list, or both. A later load supersedes it with another."""

    PROPOSAL_CHARACTERS = 32

    article = models.ForeignKey(Article, models.CASCADE, related_name="investigator_sources", db_index=False)
    current = models.BooleanField(default=True)
    # The full text's file, and a digest of its zones by which a second load knows them.
    file = models.CharField(max_length=255, blank=True)
    digest = models.CharField(max_length=32, blank=True)
    # A digest of the names that it proposes. A source that proposes the same names is not asked about again.
    proposal = models.CharField(max_length=PROPOSAL_CHARACTERS, blank=True)
    # The publisher's or PubMed's list: `name | affiliation | ORCID` on each line.
    tagged = models.TextField(blank=True)
    # Every zone, as `queries.investigators.Passage`, so that any can be added.
    zones = models.JSONField(default=list)

    class Meta(Staged.Meta):
        # So that counting the queue reads no row, each of which holds an article's text.
        indexes = [
            *Staged.Meta.indexes,
            models.Index(fields=["article", "current", "staged_by", "proposal"], name="investigators_queue"),
        ]

    def get_absolute_url(self) -> str:
        return reverse("investigators", query={"article": self.article_id})


class InvestigatorAnswer(models.Model):
    """What a decision in the investigators queue said. No names is a rejection."""

    decision = models.OneToOneField(Decision, models.CASCADE, related_name="investigators")
    source = models.ForeignKey(InvestigatorSource, models.PROTECT, related_name="answers")
    # The source's, so that telling what is answered reads no source.
    proposal = models.CharField(max_length=InvestigatorSource.PROPOSAL_CHARACTERS, blank=True)
    # Places among the source's passages.
    zones = models.JSONField(default=list)
    # Lines as in `InvestigatorSource.tagged`.
    names = models.JSONField(default=list)
