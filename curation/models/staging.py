"""An import writes its rows in chunks, marked with its job. Its last transaction clears the mark."""

from typing import ClassVar, Self, TypeVar

from django.db import models

Row = TypeVar("Row", bound=models.Model)


class Published(models.Manager[Row]):
    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(staged_by__isnull=True)


class InStudy(Published[Row]):
    """Also leaves out what only the coding desk may read, which it does through `at_desk`."""

    def get_queryset(self) -> models.QuerySet[Row]:
        return super().get_queryset().filter(desk_only=False)


class Staged(models.Model):
    staged_by = models.ForeignKey("Job", models.PROTECT, null=True, related_name="+", db_index=False)

    objects: ClassVar[Published[Self]] = Published()
    with_staged: ClassVar[models.Manager[Self]] = models.Manager()

    class Meta:
        abstract = True
        # Partial, or SQLite would take "is not staged" for a selective condition and scan by it.
        indexes = [
            models.Index(fields=["staged_by"], condition=models.Q(staged_by__isnull=False), name="%(class)s_staged")
        ]
