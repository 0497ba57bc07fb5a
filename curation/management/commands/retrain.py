from typing import Any

from curation.jobs import run_now
from curation.jobs.catalogue import FUNCTIONS
from curation.management.base import StudyCommand


class Command(StudyCommand):
    help = "Teach the linker the review decisions. The next recluster uses what it learns."

    def run(self, **options: Any) -> None:
        self.stdout.write(run_now("retrain", FUNCTIONS["retrain"], None).outcome)
