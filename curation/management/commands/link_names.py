from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.formats.name_lists import read_mentions
from curation.formats.output import Sheet, write_file
from curation.formats.problems import counted
from curation.formats.tables import read_source
from curation.management.base import StudyCommand
from curation.management.columns import add_column_option, column_meanings
from curation.management.name_files import REGISTRY_HELP, open_registry
from curation.management.out_file import check_out


class Command(StudyCommand):
    help = "Link a list of organisation names to a registry, without a study."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "names", type=Path, metavar="NAMES", help="a table with name, and perhaps context and document"
        )
        parser.add_argument("--registry", type=Path, required=True, metavar="FILE", help=REGISTRY_HELP)
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx or .jsonl")
        add_column_option(parser)

    def run(self, **options: Any) -> None:
        out = options["out"]
        check_out(out, [options["names"], options["registry"]])
        listed = read_mentions(read_source(options["names"]), column_meanings(options))
        # Imported late, so that help and errors do not wait for SciPy.
        from linking.registry.linker import Mention

        links = open_registry(options["registry"]).link(
            [Mention(row.name, row.context, row.document) for row in listed]
        )
        rows = [(row.cell, link.id or "", link.score) for row, link in zip(listed, links, strict=True)]
        write_file(out, Sheet(("name", "registry_id", "score"), rows, echoes=True))
        linked = sum(link.id is not None for link in links)
        self.stdout.write(f"Wrote {counted(len(rows), 'name')} to {out}, {linked:,} of them linked.")
