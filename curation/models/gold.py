"""Gold is for measuring alone: nothing that trains or clusters reads these tables. `queries.gold` derives its state."""

from django.db import models

from curation.models.decisions import Decision
from curation.models.jobs import Job
from curation.models.people import User
from curation.models.runs import Run


class GoldCluster(models.Model):
    """How a gold cluster began. Its steps say the rest."""

    class Origin(models.TextChoices):
        DRAWN = "drawn"
        PICKED = "picked"
        LOADED = "loaded"

    origin = models.CharField(max_length=20, choices=Origin)
    # The seed name, or the file.
    source = models.TextField()
    # For a drawn seed: the type asked for, and how many names it was drawn from.
    drawn_type = models.CharField(max_length=200, blank=True)
    drawn_from = models.PositiveIntegerField(default=0)
    created_at = models.DateTimeField(auto_now_add=True)


class GoldScope(models.Model):
    """The names that the study showed when a gold cluster was finished, as pairs of first and last id."""

    ranges = models.JSONField()


class GoldStep(models.Model):
    """Rows are only ever added. A step stands until its decision is undone; one from a file has no decision."""

    class Role(models.TextChoices):
        MEMBER = "member"
        UNSURE = "unsure"
        REJECTED = "rejected"
        # A non-member that names this organisation together with another.
        JOINT = "joint"

    cluster = models.ForeignKey(GoldCluster, models.PROTECT, related_name="steps")
    decision = models.OneToOneField(Decision, models.PROTECT, null=True, related_name="gold_step")
    # Each of these is None, or empty, where the step leaves it as it was.
    live = models.BooleanField(null=True)
    # A step with a label sets the type too.
    label = models.TextField(blank=True)
    type = models.CharField(max_length=200, blank=True)
    # Roles by the name's text, so that a name which the study lacks is kept. "" takes a role away.
    roles = models.JSONField(default=dict)
    scope = models.ForeignKey(GoldScope, models.PROTECT, null=True, related_name="+")


class GoldSearch(models.Model):
    cluster = models.ForeignKey(GoldCluster, models.PROTECT, related_name="searches")
    user = models.ForeignKey(User, models.PROTECT, related_name="+")
    query = models.TextField()
    method = models.CharField(max_length=20, blank=True)
    found = models.PositiveIntegerField()
    created_at = models.DateTimeField(auto_now_add=True)


class Measurement(models.Model):
    """What takes too long for a page, for one run and one state of the gold. It is a report, never put to use."""

    run = models.OneToOneField(Run, models.CASCADE, related_name="measurement")
    job = models.ForeignKey(Job, models.PROTECT, related_name="+")
    gold_digest = models.CharField(max_length=32)
    # Columns of gold member, other name and probability.
    scores = models.JSONField()
    # For a retrained run, rows of name, group, joined_to and level from a model that saw no decision on gold names.
    placements = models.JSONField(null=True)
    sweep = models.JSONField()
