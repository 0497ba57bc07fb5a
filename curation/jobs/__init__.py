"""Long work runs as jobs. The job table is the truth; the broker only wakes a worker."""

from curation.jobs.execution import Execution, Interrupted
from curation.jobs.queue import cancel, submit
from curation.jobs.terminal import run_now

__all__ = ["Execution", "Interrupted", "cancel", "run_now", "submit"]
