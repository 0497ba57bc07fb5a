from django.db import models


class Bundle(models.Model):
    """The latest replication bundle. It is in the database because a worker may share no disk, and in no backup."""

    # Of the study that it shows.
    as_of = models.DateTimeField()
    size = models.PositiveBigIntegerField()
    content = models.BinaryField()
