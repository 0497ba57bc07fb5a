from argparse import SUPPRESS, ArgumentParser
from typing import Any

from curation.management.base import StudyCommand


class Command(StudyCommand):
    help = "Run a Celery worker alone. `serve` starts one by itself."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--until-input-ends", action="store_true", help=SUPPRESS)

    def run(self, **options: Any) -> None:
        from curation.jobs.worker import run_worker

        if not options["until_input_ends"]:
            print("The worker is waiting for jobs. Press Ctrl+C to stop.", flush=True)
        run_worker(options["until_input_ends"])
