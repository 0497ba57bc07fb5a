from django.db import models


class AgreementReport(models.Model):
    """The one row that keeps the latest figures. They follow from the study, so it can be made again at any time."""

    # What `queries.agreement.inputs_version` gave before the inputs were read.
    version = models.CharField(max_length=200)
    groups = models.JSONField()
    # For each cell of a confusion table, pairs of article id and name id.
    behind = models.JSONField()
    created_at = models.DateTimeField()
