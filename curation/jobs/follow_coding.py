"""Queue a recluster for articles that were coded here, so that their dyads need no admin."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from curation.jobs.catalogue import FUNCTIONS
from curation.jobs.queue import submit
from curation.models import Job, Study
from curation.queries.progress import recluster_is_owed

ENOUGH_ARTICLES = 50
PAUSE = timedelta(minutes=5)


def recluster_if_due() -> None:
    study = Study.get()
    if study.coded_at is None or not recluster_is_owed(study):
        return
    now = timezone.now()
    # One that has just failed is not tried again with every further coding.
    recent = Q(state__in=Job.UNFINISHED) | Q(finished_at__gt=now - PAUSE)
    waiting = study.data_version - (study.grouping.data_version if study.grouping else 0)
    due = waiting >= ENOUGH_ARTICLES or study.coded_at <= now - PAUSE
    if due and not Job.objects.filter(recent, kind="recluster").exists():
        submit("recluster", FUNCTIONS["recluster"], None)
