from argparse import ArgumentParser
from dataclasses import replace
from pathlib import Path
from typing import Any

from curation.actions.load_types import Mapping
from curation.errors import Refused
from curation.formats.batch import Batch
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.problems import BadFiles, BadInput
from curation.formats.study_files import read_paths
from curation.jobs import Execution, run_now
from curation.jobs.follow_focus import read_now
from curation.management.base import StudyCommand
from curation.management.columns import add_column_option, column_meanings
from curation.queries.questions import question_headings


class Command(StudyCommand):
    help = "Load articles, authors and codings from tables and files of articles, all of them or none."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", nargs="+", type=Path, metavar="FILE_OR_FOLDER")
        parser.add_argument("--dry-run", action="store_true", help="say what would change, and change nothing")
        parser.add_argument(
            "--skip-bad", action="store_true", help="leave out files that cannot be read, and list them"
        )
        parser.add_argument(
            "--require", type=int, metavar="N", help="keep these articles open, and so blind, until they have N codings"
        )
        parser.add_argument(
            "--map",
            action="append",
            default=[],
            metavar="FROM=TO",
            help="read an unknown relationship or organisation type as one in the codebook, from now on",
        )
        parser.add_argument(
            "--replace-terms", action="store_true", help="make the term list that of the files, and not add to it"
        )
        add_column_option(parser)

    def run(self, **options: Any) -> None:
        mappings = list(map(_mapping, options["map"]))
        columns = column_meanings(options, question_headings())
        paths, require = options["paths"], options["require"]
        if options["dry_run"]:
            batch = _read(paths, options, columns)
            # Imported late, so that a refusal does not wait for SciPy.
            from curation.actions.load_plan import Plan

            self._report(Plan(batch, require, mappings), "This was a dry run: nothing changed.")
            return
        plans = []

        def read_and_load(execution: Execution) -> None:
            execution.progress("Reading the files", 0)
            batch = _read(paths, options, columns)
            from curation.actions.load import load

            plans.append(load(execution, batch, require, mappings))

        job = run_now("load", read_and_load, None)
        self._report(plans[0], job.outcome)
        if found := read_now():
            self.stdout.write(found)
        if plans[0].reveals_codings:
            self.stdout.write("Next, run `coi recluster` to pair the coders' spellings and group the names.")

    def _report(self, plan: Any, outcome: str) -> None:
        from curation.actions.load_summary import report

        self.stdout.write("\n".join([*report(plan), outcome]))


def _read(paths: list[Path], options: dict[str, Any], columns: ColumnMeanings) -> Batch:
    try:
        return replace(read_paths(paths, options["skip_bad"], columns), replaces_terms=options["replace_terms"])
    except BadInput as error:
        advice = []
        if not all(table.is_known for table in columns.seen):
            advice.append('To say what a column means, add --column "Its heading=article_id".')
        if isinstance(error, BadFiles):
            advice.append("Nothing changed. To load the other files, add --skip-bad.")
        raise BadInput(*error.problems, *advice) from None


def _mapping(option: str) -> Mapping:
    spelling, _, target = map(str.strip, option.rpartition("="))
    if not spelling or not target:
        raise Refused(f'--map needs the form "Its spelling=The codebook\'s type", not "{option}".')
    return Mapping(spelling, target)
