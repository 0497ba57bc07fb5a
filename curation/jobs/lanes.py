"""Which jobs may run at once: one in each lane.

Jobs that change the study share a lane, because each builds on the one before. A job that only reads the study, inside
`queries.snapshot`, and stores a report, has a lane of its own.
"""

from curation.models import Job

CHANGES = "changes"
_REPORTS = {"agreement", "bundle", "compare", "influence", "measure"}


def lane_of(kind: str) -> str:
    return kind if kind in _REPORTS else CHANGES


def is_busy(kind: str) -> bool:
    running = Job.objects.filter(state=Job.State.RUNNING).values_list("kind", flat=True)
    return lane_of(kind) in map(lane_of, running)


def startable_job_ids() -> list[int]:
    """The oldest waiting job of each lane in which none runs."""
    unfinished = list(Job.objects.filter(state__in=Job.UNFINISHED).order_by("pk").values_list("pk", "kind", "state"))
    busy = {lane_of(kind) for _, kind, state in unfinished if state == Job.State.RUNNING}
    oldest: dict[str, int] = {}
    for pk, kind, _ in unfinished:
        oldest.setdefault(lane_of(kind), pk)
    return [pk for lane, pk in oldest.items() if lane not in busy]
