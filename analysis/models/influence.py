"""A stored influence analysis. It copies what it shows, so that later decisions cannot change an old result."""

from typing import NamedTuple

from django.db import models
from django.urls import reverse

NULL_MODELS = {"degree": "Degree-preserving", "semi": "Semi-preserving"}


class InfluenceRun(models.Model):
    published = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)
    seed = models.PositiveBigIntegerField()
    graphs = models.PositiveIntegerField()
    minimum = models.PositiveIntegerField()
    # Whether organisations were rolled up to their parents, and if so whether to those in each article's year.
    roll_up = models.BooleanField(default=False)
    at_publication = models.BooleanField(default=False)
    # The definition of a tie as it stood: `key`, `version`, `name` and `statement`. Empty for every tie.
    definition = models.JSONField(default=dict)
    # Whether investigators were in the pools, beside the authors.
    investigators = models.BooleanField(default=False)
    # The recluster, decisions and data that it read: see `queries.influence.current_basis`.
    basis = models.JSONField()
    # Sentences that say what it left out.
    caveats = models.JSONField(default=list)
    # A dictionary for each year.
    coverage = models.JSONField(default=list)
    # Fisher's method: a dictionary for each null model, year and organisation type.
    types = models.JSONField(default=list)

    def get_absolute_url(self) -> str:
        return reverse("influence", query={"run": self.pk})


class Against(NamedTuple):
    """An organisation's figures against one null model. The first two are efficiencies."""

    expected: float | None
    deviation: float | None
    p_value: float
    adjusted_p_value: float | None


class Efficiency(models.Model):
    """One organisation in one year, also with too few engagements to be tested."""

    run = models.ForeignKey(InfluenceRun, models.CASCADE, related_name="efficiencies", db_index=False)
    year = models.PositiveSmallIntegerField()
    # A lasting id, which redirects once the cluster is merged.
    cluster = models.BigIntegerField()
    name = models.TextField()
    type = models.CharField(max_length=200, blank=True)
    type_source = models.CharField(max_length=20, blank=True)
    # The type under which it is combined: every kind of corporation is a corporation.
    broad_type = models.CharField(max_length=200, blank=True)
    # For each engaged author: the identifier, the h-index or None, and the ids of the articles that declare the tie.
    authors = models.JSONField()

    # As in `stats.influence.Score`.
    engagements = models.PositiveIntegerField()
    total = models.PositiveIntegerField()
    optimal = models.PositiveIntegerField()
    degree_mean = models.FloatField()
    degree_deviation = models.FloatField()
    degree_p = models.FloatField()
    degree_adjusted_p = models.FloatField(null=True)
    semi_mean = models.FloatField()
    semi_deviation = models.FloatField()
    semi_p = models.FloatField()
    semi_adjusted_p = models.FloatField(null=True)

    class Meta:
        indexes = [models.Index(fields=["run", "-engagements"], name="efficiency_by_engagements")]

    def get_absolute_url(self) -> str:
        return reverse("influence_authors", args=[self.pk])

    @property
    def efficiency(self) -> float | None:
        return self._share(self.total)

    @property
    def against(self) -> dict[str, Against]:
        return {
            "degree": Against(
                self._share(self.degree_mean), self._share(self.degree_deviation), self.degree_p, self.degree_adjusted_p
            ),
            "semi": Against(
                self._share(self.semi_mean), self._share(self.semi_deviation), self.semi_p, self.semi_adjusted_p
            ),
        }

    def _share(self, total: float) -> float | None:
        """Undefined where every h-index of the year is zero."""
        return total / self.optimal if self.optimal else None
