from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.bundle.archive import write_bundle
from curation.errors import Refused
from curation.formats.output import whole_file
from curation.management.base import StudyCommand


class Command(StudyCommand):
    help = "Write the replication bundle: the study's tables, results and settings, with its coders under pseudonyms."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, required=True, metavar="FILE.zip")

    def run(self, **options: Any) -> None:
        out = options["out"]
        if out.suffix.lower() != ".zip":
            raise Refused(f"{out}: the bundle is a zip archive, so its name must end in .zip.")
        with whole_file(out) as file:
            caveats = write_bundle(file)
        self.stdout.write("\n".join([f"Wrote the replication bundle to {out}.", *caveats]))
