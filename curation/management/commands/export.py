from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.formats.output import format_for, write_file
from curation.management.base import StudyCommand
from curation.queries.exports import EXPORTS


class Command(StudyCommand):
    help = "Write one of the study's tables to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS, metavar="WHAT", help=", ".join(EXPORTS))
        formats = ".csv, .tsv, .xlsx or .jsonl; for the network also .graphml or .gexf"
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=formats)

    def run(self, **options: Any) -> None:
        export, out = EXPORTS[options["what"]], options["out"]
        format_for(out, export.formats)
        write_file(out, export.sheet(), export.formats)
        self.stdout.write("\n".join([f"Wrote {options['what']} to {out}.", *export.caveats()]))
