"""Read the folder of data from which the shipped models learn. Its files are clean, so nothing here is forgiving."""

import csv
import json
import zipfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from linking.names.normalise import tidy

Record = Mapping[str, Any]


def data_folder(description: str | None) -> Path:
    """The one argument of a script."""
    parser = ArgumentParser(description=description)
    parser.add_argument("folder", type=Path, metavar="DATA_FOLDER")
    return parser.parse_args().folder


def read_rows(path: Path) -> list[dict[str, str]]:
    csv.field_size_limit(10_000_000)
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def read_uses(path: Path) -> Counter[str]:
    uses = Counter[str]()
    for row in read_rows(path):
        uses[tidy(row["name"])] += int(row.get("count", 1))
    return uses


def read_ror_records(path: Path) -> list[Record]:
    """As ROR publishes them, with the languages and places that an `Entity` leaves out."""
    with zipfile.ZipFile(path) as archive:
        return json.loads(archive.read(next(name for name in archive.namelist() if name.endswith(".json"))))
