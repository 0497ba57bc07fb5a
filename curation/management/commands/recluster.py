from typing import Any

from curation.jobs import run_now
from curation.jobs.catalogue import FUNCTIONS
from curation.jobs.follow_focus import read_now
from curation.management.base import StudyCommand


class Command(StudyCommand):
    help = "Propose dyads and cluster every name. All standing decisions hold."

    def run(self, **options: Any) -> None:
        self.stdout.write(run_now("recluster", FUNCTIONS["recluster"], None).outcome)
        read_now()
