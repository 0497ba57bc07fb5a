from django.db import models

from curation.models.names import Cluster, Name


class Doubt(models.Model):
    """A place where the clusters may be wrong, derived by `actions.doubts` whenever one of its clusters changes.

    With `other`, the two may be one organisation. Without, `name` may not belong in `cluster`.
    """

    cluster = models.ForeignKey(Cluster, models.CASCADE, related_name="doubts", db_index=False)
    other = models.ForeignKey(Cluster, models.CASCADE, null=True, related_name="+", db_index=False)
    # The most telling name of `cluster` and of `other`, or else the doubted name and its cluster's anchor.
    name = models.ForeignKey(Name, models.CASCADE, related_name="+", db_index=False)
    other_name = models.ForeignKey(Name, models.CASCADE, related_name="+", db_index=False)
    reasons = models.TextField(blank=True)
    # That something is wrong, and that times how much an answer would mend.
    probability = models.FloatField()
    gain = models.FloatField()

    class Meta:
        indexes = [
            models.Index(fields=["-gain", "name", "other_name"], name="doubt_queue"),
            # The queue's page sums the probabilities from these alone.
            models.Index(fields=["cluster", "probability", "other"], name="doubt_by_cluster"),
            models.Index(fields=["other", "probability"], name="doubt_by_other"),
        ]

    @property
    def chance_of_yes(self) -> float:
        return self.probability if self.other_id else 1 - self.probability

    @property
    def item(self) -> str:
        return f"{self.name_id}-{self.other_name_id}"
