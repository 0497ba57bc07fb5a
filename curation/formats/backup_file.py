"""A backup is a zip archive: `backup.json` lists the tables, and each `TABLE.jsonl` holds a JSON array for each row."""

import json
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import islice
from pathlib import Path
from typing import IO, Any
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from curation.formats.problems import BadInput, counted

FORMAT = 1
MANIFEST = "backup.json"
NEWER = "A newer version of COI Curator made this backup. Upgrade to restore it."
_ROWS_AT_ONCE = 500
_COUNTED = ("article", "coding", "decision")


@dataclass
class Manifest:
    version: str
    made_at: str
    # Pairs of app and name. They tell which tables and columns the study had.
    migrations: list[tuple[str, str]]
    columns: dict[str, list[str]]
    rows: dict[str, int]
    format: int = FORMAT

    @property
    def contents(self) -> str:
        articles, codings, decisions = (counted(self.rows[f"curation_{noun}"], noun) for noun in _COUNTED)
        return f"{articles}, {codings} and {decisions}"


def write_backup(file: IO[bytes], manifest: Manifest, tables: Mapping[str, Iterable[Sequence[Any]]]) -> None:
    """Fills in the manifest's numbers of rows."""
    encode = json.JSONEncoder(separators=(",", ":")).encode
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=3) as archive:
        for table, rows in tables.items():
            manifest.rows[table], remaining = 0, iter(rows)
            with archive.open(f"{table}.jsonl", "w", force_zip64=True) as member:
                while lines := [encode(row) for row in islice(remaining, _ROWS_AT_ONCE)]:
                    member.write("\n".join([*lines, ""]).encode())
                    manifest.rows[table] += len(lines)
        archive.writestr(MANIFEST, json.dumps(asdict(manifest), indent=1))


def is_backup(path: Path) -> bool:
    try:
        with ZipFile(path) as archive:
            return MANIFEST in archive.namelist()
    except BadZipFile:
        return False


class BackupFile:
    def __init__(self, path: Path) -> None:
        if not is_backup(path):
            raise BadInput(f"{path}: this is not a backup made by `coi backup`, or its end is missing.")
        self.path = path
        with self._opened() as archive:
            given = json.loads(archive.read(MANIFEST))
            if given["format"] > FORMAT:
                raise BadInput(f"{path}: {NEWER}")
            self.manifest = Manifest(**given | {"migrations": [(app, name) for app, name in given["migrations"]]})

    def check(self) -> None:
        """Reading a member to its end compares it with its checksum."""
        with self._opened() as archive:
            for table, expected in self.manifest.rows.items():
                with archive.open(f"{table}.jsonl") as member:
                    found = sum(block.count(b"\n") for block in iter(lambda: member.read(2**20), b""))
                if found != expected:
                    raise ValueError(f"{table} has {found:,} rows, not {expected:,}")

    def chunks(self, table: str) -> Iterator[list[list[Any]]]:
        with self._opened() as archive, archive.open(f"{table}.jsonl") as member:
            while lines := member.readlines(2**20):
                yield json.loads(b"[%b]" % b",".join(lines))

    def damaged(self, cause: object) -> BadInput:
        return BadInput(f"{self.path}: this backup is damaged ({cause}). Nothing was changed.")

    @contextmanager
    def _opened(self) -> Iterator[ZipFile]:
        try:
            with ZipFile(self.path) as archive:
                yield archive
        except (BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError, zlib.error) as error:
            raise self.damaged(error) from error
