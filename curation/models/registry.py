"""A release of a registry, stored twice: whole with its index for jobs, and a row a record for pages."""

from django.db import models

from curation.models.jobs import Job


class Registry(models.Model):
    """Only the one that `Study.registry` names is in sight. The others' records and index are swept."""

    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    # ROR's version, or else the file's name.
    release = models.CharField(max_length=255)
    size = models.PositiveIntegerField()

    def __str__(self) -> str:
        return self.release


class RegistryIndex(models.Model):
    registry = models.OneToOneField(Registry, models.CASCADE, related_name="+")
    # From `RegistryLinker.to_bytes`.
    content = models.BinaryField()


class RegistryRecord(models.Model):
    LONGEST_ID = 200

    registry = models.ForeignKey(Registry, models.CASCADE, related_name="+", db_index=False)
    identifier = models.CharField(max_length=LONGEST_ID)
    # The id that stands for it: its own, a withdrawn record's successor's, or blank if there is none.
    current = models.CharField(max_length=LONGEST_ID, blank=True)
    name = models.TextField()
    other_names = models.JSONField(default=list)
    place = models.TextField(blank=True)
    types = models.JSONField(default=list)
    status = models.CharField(max_length=20)
    # Names, to show.
    parents = models.JSONField(default=list)
    successors = models.JSONField(default=list)
    # Ids from its parent upwards, for as long as each has one parent.
    ancestors = models.JSONField(default=list)
    popularity = models.FloatField()
    # Its names, place and id as they are searched, each between bars.
    folded = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["registry", "identifier"], name="one_registry_record")]

    def __str__(self) -> str:
        return self.name
