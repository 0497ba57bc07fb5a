"""Studies apart from the test database, each in a folder or a PostgreSQL database, and used through commands."""

import json
import lzma
import os
import subprocess
import sys
from pathlib import Path
from uuid import uuid4
from zipfile import ZipFile

ROOT = Path(__file__).parents[2]
COI = [sys.executable, str(ROOT / "manage.py")]
RELEASES = ROOT / "tests" / "releases"


class Place:
    def __init__(self, folder, database_url=""):
        self.folder = folder
        self.environment = os.environ | {"COI_DATA_DIR": str(folder), "DATABASE_URL": database_url}

    def run(self, *arguments, program=COI):
        command = [*program, *map(str, arguments)]
        return subprocess.run(command, env=self.environment, cwd=ROOT, capture_output=True, text=True, timeout=300)

    def coi(self, *arguments, program=COI):
        result = self.run(*arguments, program=program)
        assert result.returncode == 0, result.stderr
        return result.stdout

    def refusal(self, *arguments):
        result = self.run(*arguments)
        assert result.returncode == 1 and "Traceback" not in result.stderr, result.stderr
        return result.stderr

    def backup(self):
        self.coi("backup", path := self.folder.parent / f"{uuid4().hex}.zip")
        return path

    def exports(self, like):
        return json.loads(self.coi(like, program=[sys.executable, "-m", "tests.releases.exports"]))

    def with_first_release(self):
        self.folder.mkdir()
        (self.folder / "study.sqlite3").write_bytes(lzma.decompress((RELEASES / "0.1.0.sqlite3.xz").read_bytes()))
        return self


def tables_in(backup):
    """Each table's rows by id. JSON cells are parsed, since PostgreSQL respells them."""

    def parsed(cell):
        try:
            return json.loads(cell)
        except (TypeError, ValueError):
            return cell

    with ZipFile(backup) as archive:
        columns = json.loads(archive.read("backup.json"))["columns"]
        rows = {table: map(json.loads, archive.read(f"{table}.jsonl").splitlines()) for table in columns}
    return {
        table: {row[0]: dict(zip(columns[table], map(parsed, row), strict=True)) for row in rows[table]}
        for table in columns
    }
