from django.db import models

from curation.prepared import prepared


class Study(models.Model):
    """The one row that says which runs are in use. Writers lock it, so that they take turns."""

    grouping = models.ForeignKey("Run", models.PROTECT, null=True, related_name="+")
    # None means the shipped model.
    linker = models.ForeignKey("Run", models.PROTECT, null=True, related_name="+")
    registry = models.ForeignKey("Registry", models.PROTECT, null=True, related_name="+")
    # Minimum similarity by organisation type, where it differs from the default.
    thresholds = models.JSONField(default=dict)
    linkage = models.CharField(max_length=20, default="average")
    # The gold clusters that the thresholds were chosen on, and so cannot fairly be scored on.
    tuned_on = models.JSONField(default=list)
    codebook_version = models.PositiveIntegerField(default=1)
    # Rises whenever codings come into sight, so that a run can tell that it is out of date.
    data_version = models.PositiveIntegerField(default=0)
    # When a coding made here last changed the study's data. A recluster follows by itself.
    coded_at = models.DateTimeField(null=True)
    is_demo = models.BooleanField(default=False)

    @classmethod
    def get(cls) -> "Study":
        return prepared(lambda: Study.objects.filter(pk=1))[0]
