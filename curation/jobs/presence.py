"""Each worker reports to the database, so that any web server can tell whether one is alive."""

import os
import socket
from datetime import timedelta

from django.db.models import QuerySet
from django.utils import timezone

from curation.models import Worker

REPORT_SECONDS = 10
# Long enough for a report to wait out another writer's longest transaction.
SILENCE = timedelta(seconds=45)


def _own_name() -> str:
    return f"{socket.gethostname()}:{os.getpid()}"


def report_alive() -> None:
    now = timezone.now()
    if not Worker.objects.filter(name=_own_name()).update(seen_at=now):
        Worker.objects.filter(seen_at__lt=now - SILENCE).delete()
        Worker.objects.create(name=_own_name(), seen_at=now)


def report_leaving() -> None:
    Worker.objects.filter(name=_own_name()).delete()


def live_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(seen_at__gte=timezone.now() - SILENCE)
