from django.db import models
from django.urls import reverse

from curation.models.people import User


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    UNFINISHED = (State.QUEUED, State.RUNNING)

    kind = models.CharField(max_length=40)
    # The dotted path of a function that takes a `jobs.Execution`. Blank where a command runs the job itself.
    function = models.CharField(max_length=200)
    parameters = models.JSONField(default=dict)
    started_by = models.ForeignKey(User, models.PROTECT, null=True, related_name="+")
    state = models.CharField(max_length=20, choices=State, default=State.QUEUED, db_index=True)
    # Also the claim's token: a worker that was given up for dead holds an older number, and cannot publish.
    attempts = models.PositiveSmallIntegerField(default=0)
    cancel_requested = models.BooleanField(default=False)
    stage = models.CharField(max_length=200, blank=True)
    progress = models.FloatField(default=0)
    log = models.TextField(blank=True)
    # One sentence: what came of it, or why it failed.
    outcome = models.TextField(blank=True)
    result = models.JSONField(default=dict)
    created_at = models.DateTimeField(auto_now_add=True)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    def get_absolute_url(self) -> str:
        return reverse("job", args=[self.pk])


class Worker(models.Model):
    """A worker process, for as long as it reports."""

    # Its machine and process id.
    name = models.CharField(max_length=300, unique=True)
    seen_at = models.DateTimeField()
