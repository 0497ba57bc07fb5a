from django.db import models

from curation.models.staging import Staged


class HIndex(Staged):
    """An author's h-index in one year. A correction replaces the row, so the highest id tells whether any changed."""

    # An identifier, as in `Author`.
    author = models.CharField(max_length=1300)
    year = models.PositiveSmallIntegerField()
    value = models.PositiveSmallIntegerField()

    class Meta(Staged.Meta):
        constraints = [
            models.UniqueConstraint(fields=["author", "year"], condition=models.Q(staged_by=None), name="one_h_index")
        ]
