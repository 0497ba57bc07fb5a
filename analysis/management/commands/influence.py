from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from analysis.actions.influence import DEFAULTS, KIND, Settings, analyse, checked
from analysis.queries.families import counting_named
from analysis.queries.influence import meaning_of, organisation_sheet, published_runs, type_sheet
from curation.errors import Refused
from curation.formats.output import format_for, write_file
from curation.jobs import run_now
from curation.management.base import StudyCommand
from curation.management.counting import add_counting_arguments


class Command(StudyCommand):
    help = "Test whether organisations engage authors of high h-index. The Influence page shows the result too."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--out", type=Path, metavar="FILE", help="a row for each null model, year and organisation")
        parser.add_argument("--types-out", type=Path, metavar="FILE", help="the same for each organisation type")
        add_counting_arguments(parser)
        parser.add_argument("--investigators", action="store_true", help="put accepted investigators in the pools too")
        for name in ("graphs", "minimum", "seed"):
            about = f"{str(Settings.base_fields[name].label).lower()} (default %(default)s)"
            parser.add_argument(f"--{name}", type=int, default=DEFAULTS[name], metavar="N", help=about)

    def run(self, **options: Any) -> None:
        if options["out"] and options["out"] == options["types_out"]:
            raise Refused("--out and --types-out need different files.")
        outputs = {options["out"]: organisation_sheet, options["types_out"]: type_sheet}
        outputs.pop(None, None)
        for path in outputs:
            format_for(path)
        job = run_now(KIND, analyse, None, checked(options | {"roll_up": counting_named(options["roll_up"])}))
        run = published_runs().get(pk=job.result["influence_run"])
        for path, sheet in outputs.items():
            write_file(path, sheet(run))
        self.stdout.write(
            "\n".join([job.outcome, meaning_of(run), *(f"Wrote {path}." for path in outputs), *run.caveats])
        )
