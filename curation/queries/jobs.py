from datetime import timedelta

from django.conf import settings
from django.db.models import Max, OuterRef, QuerySet, Subquery
from django.utils import timezone

from curation.jobs.presence import live_workers
from curation.models import Job, Run, Study
from curation.queries.clusters import live_clusters

PATIENCE = timedelta(seconds=10)
_SERVING_SINCE = timezone.now()


def jobs_with_groupings() -> QuerySet[Job]:
    """Newest first, each with `grouping_id`: the recluster run that it published, if any."""
    runs = Run.objects.filter(job=OuterRef("pk"), kind=Run.Kind.RECLUSTER, published=True)
    return (
        Job.objects.select_related("started_by").annotate(grouping_id=Subquery(runs.values("pk")[:1])).order_by("-pk")
    )


def unfinished_jobs() -> list[Job]:
    return list(Job.objects.filter(state__in=Job.UNFINISHED).defer("log", "result", "parameters").order_by("pk"))


def worker_seems_absent(unfinished: list[Job]) -> bool:
    # A server's own worker takes a moment to start.
    settled_in = timezone.now() - _SERVING_SINCE > PATIENCE
    return jobs_are_stuck(unfinished) or (settled_in and not live_workers().exists())


def jobs_are_stuck(unfinished: list[Job]) -> bool:
    """Whether a job has waited for longer than a live worker would have let it."""
    if not unfinished:
        return False
    last_beat = Job.objects.aggregate(last=Max("heartbeat_at"))["last"]
    quiet_since = max(unfinished[0].created_at, last_beat or unfinished[0].created_at)
    running = any(job.state == Job.State.RUNNING for job in unfinished)
    return timezone.now() - quiet_since > PATIENCE + timedelta(seconds=settings.JOB_STALE_SECONDS if running else 0)


def awaits_recluster(job: Job) -> bool:
    """Whether the job brought codings or a model that no recluster has used, or is about to."""
    later = Job.objects.filter(kind="recluster", pk__gt=job.pk, state__in=[*Job.UNFINISHED, Job.State.DONE])
    in_use = job.kind == "retrain" and Study.objects.filter(linker__job=job).exists()
    return (job.kind == "load" or in_use) and not later.exists() and live_clusters().exists()
