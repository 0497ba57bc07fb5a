from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from tqdm import tqdm

from curation.errors import Refused
from curation.formats import limits
from curation.formats.output import Cell, Sheet, write_file
from curation.formats.problems import MOST_PROBLEMS, BadInput, counted
from curation.management.base import StudyCommand
from curation.management.out_file import check_out

HEADER = ("file", "text", "names")
SUFFIXES = (".xml", ".nxml", ".html", ".htm", ".xhtml")


class Command(StudyCommand):
    help = "Find where articles list their investigators, and the names, without a study."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", metavar="FILE", help="full text, as JATS XML or HTML, or a folder")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx or .jsonl")
        parser.add_argument("--method", choices=("improved", "paper"), default="improved", help="paper: as published")
        parser.add_argument("--text-only", action="store_true", help="ignore the names that a publisher has tagged")

    def run(self, **options: Any) -> None:
        # Imported late, so that help and errors do not wait for the model.
        from curation.formats.articles.zones import read_zones
        from linking.text.investigators import find_zones

        out, files = options["out"], [name for given in options["files"] for name in _files(given)]
        check_out(out, map(Path, files))
        rows: list[tuple[Cell, ...]] = []
        problems = []
        for name in tqdm(files, unit=" files", disable=None, leave=False):
            try:
                articles = read_zones(name, Path(name).read_bytes())
            except BadInput as problem:
                problems.append(str(problem))
                continue
            for zones in articles:
                for found in find_zones(zones, tagged=not options["text_only"], method=options["method"]):
                    rows.append((name, " ".join(zones[found.index].text.split()), "; ".join(found.names)))
        # One damaged download among thousands must not cost the rest.
        if read := len(files) - len(problems):
            write_file(out, Sheet(HEADER, rows))
            self.stdout.write(f"Wrote {counted(len(rows), 'zone')} from {counted(read, 'file')} to {out}.")
        if problems:
            outcome = f"{out} holds the other files' zones" if read else "nothing was written"
            raise BadInput(*problems[:MOST_PROBLEMS], f"{counted(len(problems), 'file')} could not be read; {outcome}.")


def _files(given: str) -> list[str]:
    path = Path(given)
    if not path.is_dir():
        names = [given]
    elif not (names := [str(each) for each in sorted(path.glob("[!.]*")) if each.suffix.lower() in SUFFIXES]):
        raise Refused(f"{given}: this folder holds no XML or HTML file.")
    for name in names:
        if Path(name).stat().st_size > limits.UPLOAD_BYTES:
            raise Refused(f"{name}: this is past the limit of {limits.UPLOAD_BYTES // 10**6} MB for one file.")
    return names
