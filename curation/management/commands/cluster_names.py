import gc
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from curation.errors import Refused
from curation.formats.headers import fold
from curation.formats.name_lists import read_names
from curation.formats.output import Sheet, write_file
from curation.formats.problems import counted
from curation.formats.tables import read_source
from curation.management.base import StudyCommand
from curation.management.columns import add_column_option, column_meanings
from curation.management.name_files import REGISTRY_HELP, open_registry
from curation.management.out_file import check_out


class Command(StudyCommand):
    help = "Group a list of organisation names, without a study."
    needs_database = False

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("names", type=Path, metavar="NAMES", help="a table with name, and perhaps count and type")
        parser.add_argument("--out", type=Path, required=True, metavar="FILE", help=".csv, .tsv, .xlsx or .jsonl")
        parser.add_argument("--registry", type=Path, metavar="FILE", help=REGISTRY_HELP)
        parser.add_argument(
            "--method", choices=["default", "thesis"], default="default", help="thesis: the 2018 recipe, as a baseline"
        )
        add_column_option(parser)

    def run(self, **options: Any) -> None:
        out = options["out"]
        check_out(out, [options["names"], options["registry"]])
        if options["registry"] and options["method"] == "thesis":
            raise Refused("The thesis's method uses no registry. Leave out --registry or --method.")
        listed = read_names(read_source(options["names"]), column_meanings(options))
        # Imported late, so that help and errors do not wait for SciPy.
        from linking.names.cluster_names import cluster_names
        from linking.names.grouping import DEFAULT_THRESHOLDS

        registry = open_registry(options["registry"]) if options["registry"] else None
        known = {fold(key): key for key in DEFAULT_THRESHOLDS}
        types = [known.get(fold(row.type), row.type) for row in listed]
        # The linker makes millions of small lists and no cycles, so searching them for cycles only costs time.
        gc.disable()
        try:
            names, uses = [row.name for row in listed], [row.uses for row in listed]
            results = cluster_names(names, uses, types, method=options["method"], registry=registry)
        finally:
            gc.enable()
        rows = [(row.cell, r.cluster, r.canonical_name, r.type) for row, r in zip(listed, results, strict=True)]
        write_file(out, Sheet(("name", "cluster", "canonical_name", "type"), rows, echoes=True))
        clusters = {result.cluster for result in results} - {""}
        self.stdout.write(f"Wrote {counted(len(rows), 'name')} in {counted(len(clusters), 'cluster')} to {out}.")
