from django.db import models
from django.urls import reverse

from curation.models.articles import Article
from curation.models.names import Name
from curation.models.people import User
from curation.models.runs import Run


class Audit(models.Model):
    """A random sample of the pairs that one run linked by itself. Its result follows from the standing decisions."""

    class Kind(models.TextChoices):
        DYADS = "dyads", "automatic dyads"
        MERGES = "merges", "merges"

    kind = models.CharField(max_length=20, choices=Kind)
    run = models.ForeignKey(Run, models.PROTECT, related_name="audits")
    seed = models.PositiveIntegerField()
    size = models.PositiveIntegerField()
    # How many pairs it was drawn from.
    population = models.PositiveIntegerField()
    drawn_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    def __str__(self) -> str:
        return f"Audit {self.pk} of {self.get_kind_display()}"

    def get_absolute_url(self) -> str:
        return reverse("audit", args=[self.pk])


class AuditItem(models.Model):
    """Ids follow the order of the draw, and so does the queue: an unfinished audit is still a random sample."""

    audit = models.ForeignKey(Audit, models.CASCADE, related_name="items", db_index=False)
    name_a = models.ForeignKey(Name, models.PROTECT, related_name="+")
    name_b = models.ForeignKey(Name, models.PROTECT, related_name="+")
    # Where a dyad first stands.
    article = models.ForeignKey(Article, models.PROTECT, null=True, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["audit", "name_a", "name_b"], name="one_audit_item")]
