from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.errors import Refused
from curation.formats.graphs import Graph
from curation.formats.output import format_for, write_file
from curation.management.base import StudyCommand
from curation.management.counting import add_counting_arguments
from curation.queries.exports import EXPORTS


class Command(StudyCommand):
    help = "Write one of the study's tables to a file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("what", choices=EXPORTS, metavar="WHAT", help=", ".join(EXPORTS))
        formats = ".csv, .tsv, .xlsx or .jsonl; for the network also .graphml or .gexf"
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=formats)
        add_counting_arguments(parser)

    def run(self, **options: Any) -> None:
        export, out = EXPORTS[options["what"]], options["out"]
        format_for(out, export.formats)
        counting = {name: options[name] for name in ("definition", "roll_up") if options[name]}
        if counting and options["what"] != "network":
            raise Refused("--definition and --roll-up are for the network only.")
        write_file(out, sheet := export.sheet(**counting), export.formats)
        notes = [sheet.description] if isinstance(sheet, Graph) else export.caveats()
        self.stdout.write("\n".join([f"Wrote {options['what']} to {out}.", *notes]))
