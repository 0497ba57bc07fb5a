from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.actions.load_registry import KIND, load_registry
from curation.errors import Refused
from curation.formats import limits
from curation.formats.ror_release import RELEASES, download_release
from curation.jobs import run_now
from curation.jobs.catalogue import FUNCTIONS
from curation.management.base import StudyCommand
from curation.queries.clusters import live_clusters


class Command(StudyCommand):
    help = "Load a registry of organisations in place of the last, and recluster with it. Confirmed links are kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="ROR's dump, or a plain table")
        parser.add_argument("--download", action="store_true", help="fetch ROR's current release")
        parser.add_argument("--from", default=RELEASES, metavar="URL", help="a mirror of Zenodo's list of releases")
        parser.add_argument("--no-recluster", action="store_true", help="leave the linking to the next recluster")

    def run(self, **options: Any) -> None:
        path = options["file"]
        if bool(path) == options["download"]:
            raise Refused("Give either a registry's file or --download.")
        if path and path.stat().st_size > limits.UPLOAD_BYTES:
            raise Refused(f"{path} is larger than the limit of 500 MB.")
        name, content = (path.name, path.read_bytes()) if path else download_release(options["from"])
        self.stdout.write(run_now(KIND, lambda execution: load_registry(execution, name, content), None).outcome)
        if live_clusters().exists() and not options["no_recluster"]:
            self.stdout.write(run_now("recluster", FUNCTIONS["recluster"], None).outcome)
