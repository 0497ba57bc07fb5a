from typing import Any

from curation.jobs import run_now
from curation.jobs.catalogue import FUNCTIONS
from curation.jobs.follow_focus import read_now
from curation.management.base import StudyCommand
from curation.queries.focus import standing_answers
from curation.queries.focus_reading import RETRAIN


class Command(StudyCommand):
    help = "Teach the linker the review decisions, for the next recluster, and the focus rules their answers."

    def run(self, **options: Any) -> None:
        self.stdout.write(run_now("retrain", FUNCTIONS["retrain"], None).outcome)
        if standing_answers().exists():
            read_now()
            self.stdout.write(run_now(RETRAIN, FUNCTIONS[RETRAIN], None).outcome)
            read_now()
