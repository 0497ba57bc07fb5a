"""Read the abstracts again whenever terms, articles or rules have changed, with nobody having to ask."""

from django.db.models import Q
from django.utils import timezone

from curation.jobs.follow_coding import PAUSE
from curation.jobs.queue import submit
from curation.jobs.terminal import run_now
from curation.models import Job
from curation.queries.focus_reading import READ, reading_is_due

FUNCTION = "curation.actions.read_abstracts.read_abstracts"


def read_soon() -> None:
    if reading_is_due():
        submit(READ, FUNCTION, None)


def read_if_due() -> None:
    """For the worker's upkeep. One that has just failed or was cancelled is not started again at once."""
    stopped = Q(finished_at__gt=timezone.now() - PAUSE) & ~Q(state=Job.State.DONE)
    if reading_is_due() and not Job.objects.filter(Q(state__in=Job.UNFINISHED) | stopped, kind=READ).exists():
        submit(READ, FUNCTION, None)


def read_now() -> str:
    """For a command, which may have no worker behind it. Returns what came of it, if anything was due."""
    return run_now(READ, FUNCTION, None).outcome if reading_is_due() else ""
