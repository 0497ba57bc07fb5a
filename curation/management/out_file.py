"""The check of --out that the commands without a study share."""

from collections.abc import Iterable
from pathlib import Path

from curation.errors import Refused
from curation.formats.output import format_for


def check_out(out: Path, inputs: Iterable[Path | None]) -> None:
    format_for(out)
    if out.exists() and any(path and path.exists() and out.samefile(path) for path in inputs):
        raise Refused(f"{out}: this is one of the input files. Give --out another file.")
