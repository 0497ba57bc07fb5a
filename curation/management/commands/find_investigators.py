from argparse import ArgumentParser
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tqdm import tqdm

from curation.errors import Refused
from curation.formats.output import Cell, Sheet, format_for, write_file
from curation.formats.problems import counted
from curation.management.base import StudyCommand

HEADER = ("file", "text", "names")


class Command(StudyCommand):
    help = "Find where articles list their investigators, and the names, without a study."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="full text, as JATS XML or HTML")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx or .jsonl")
        parser.add_argument("--method", choices=("improved", "paper"), default="improved", help="paper: as published")
        parser.add_argument("--text-only", action="store_true", help="ignore the names that a publisher has tagged")

    def run(self, **options: Any) -> None:
        out, files = options["out"], options["files"]
        format_for(out)
        if out.exists() and any(out.samefile(name) for name in files):
            raise Refused(f"{out}: this is one of the input files. Give --out another file.")
        rows = list(_rows(files, not options["text_only"], options["method"]))
        write_file(out, Sheet(HEADER, rows))
        self.stdout.write(f"Wrote {counted(len(rows), 'zone')} from {counted(len(files), 'file')} to {out}.")


def _rows(files: list[str], tagged: bool, method: Any) -> Iterator[tuple[Cell, ...]]:
    # Imported late, so that help and errors do not wait for the model.
    from curation.formats.articles.zones import read_zones
    from linking.text.investigators import find_zones

    for name in tqdm(files, unit=" files", disable=None, leave=False):
        for zones in read_zones(name, Path(name).read_bytes()):
            for found in find_zones(zones, tagged=tagged, method=method):
                yield name, " ".join(zones[found.index].text.split()), "; ".join(found.names)
