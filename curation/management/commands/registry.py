from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.actions.load_registry import KIND, load_registry, remove_registry
from curation.errors import Refused
from curation.formats.ror_release import RELEASES, download_release
from curation.formats.tables import read_source
from curation.jobs import run_now
from curation.jobs.catalogue import FUNCTIONS
from curation.management.base import StudyCommand
from curation.queries.clusters import live_clusters


class Command(StudyCommand):
    help = "Load a registry in place of the last, or remove it, and recluster. Confirmed links are kept."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, nargs="?", metavar="FILE", help="ROR's dump, or a plain table")
        parser.add_argument("--download", action="store_true", help="fetch ROR's current release")
        parser.add_argument("--remove", action="store_true", help="go on without a registry")
        parser.add_argument("--from", default=RELEASES, metavar="URL", help="a mirror of Zenodo's list of releases")
        parser.add_argument("--no-recluster", action="store_true", help="leave the linking to the next recluster")

    def run(self, **options: Any) -> None:
        path = options["file"]
        if bool(path) + options["download"] + options["remove"] != 1:
            raise Refused("Give one of a registry's file, --download and --remove.")
        if options["remove"]:
            job = run_now(KIND, remove_registry, None)
        else:
            name, content = read_source(path)[:2] if path else download_release(options["from"])
            job = run_now(KIND, lambda execution: load_registry(execution, name, content), None)
        self.stdout.write(job.outcome)
        if live_clusters().exists() and not options["no_recluster"]:
            self.stdout.write(run_now("recluster", FUNCTIONS["recluster"], None).outcome)
