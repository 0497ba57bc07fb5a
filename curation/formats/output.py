"""Write a table in the format that an extension names, so that a spreadsheet shows its text and runs none of it."""

import csv
import io
import json
import os
import secrets
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import IO, Any, NamedTuple

from curation.errors import Refused
from curation.formats.cells import Cell as Cell
from curation.formats.cells import guard
from curation.formats.xlsx import workbook

ROWS_AT_ONCE = 2_000


@dataclass
class Sheet:
    header: Sequence[str]
    rows: Iterable[Sequence[Cell]]
    # The first column repeats an input file's cells, which must not gain a guard.
    echoes: bool = False


class Format(NamedTuple):
    label: str
    media_type: str
    # Takes a `Sheet`, or the kind of one that the format needs.
    write: Callable[[Any], Iterator[bytes]]


def _delimited(sheet: Sheet, separator: str) -> Iterator[bytes]:
    # Without the byte order mark, Excel garbles accents.
    buffer = io.StringIO("\ufeff", newline="")
    buffer.seek(0, io.SEEK_END)
    writer = csv.writer(buffer, delimiter=separator)
    writer.writerow(map(guard, sheet.header))
    rows = iter(sheet.rows)
    while True:
        for row in islice(rows, ROWS_AT_ONCE):
            cells = [guard(cell) if cell and isinstance(cell, str) else cell for cell in row]
            if sheet.echoes:
                cells[0] = row[0]
            writer.writerow(cells)
        if not buffer.tell():
            return
        yield buffer.getvalue().encode()
        buffer.seek(0)
        buffer.truncate()


def _json_lines(sheet: Sheet) -> Iterator[bytes]:
    encode, rows = json.JSONEncoder(ensure_ascii=False).encode, iter(sheet.rows)
    while chunk := list(islice(rows, ROWS_AT_ONCE)):
        lines = "".join(encode(dict(zip(sheet.header, row, strict=True))) + "\n" for row in chunk)
        # JSON allows these inside a string, but many readers end a line at them.
        for separator in "\x85\u2028\u2029":
            lines = lines.replace(separator, f"\\u{ord(separator):04x}")
        yield lines.encode()


def _workbook(sheet: Sheet) -> Iterator[bytes]:
    def kept(row: Sequence[Cell], echoes: bool) -> list[Any]:
        # Text cells run nothing, but a quote that looks like a guard must survive being read.
        cells = [guard(cell) if isinstance(cell, str) and cell[:1] == "'" else cell for cell in row]
        return [row[0], *cells[1:]] if echoes else cells

    return workbook(kept(sheet.header, False), (kept(row, sheet.echoes) for row in sheet.rows))


FORMATS = {
    "csv": Format("CSV", "text/csv; charset=utf-8", partial(_delimited, separator=",")),
    "tsv": Format("TSV", "text/tab-separated-values; charset=utf-8", partial(_delimited, separator="\t")),
    "xlsx": Format("Excel", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", _workbook),
    "jsonl": Format("JSON Lines", "application/jsonl", _json_lines),
}


def format_for(path: Path, formats: dict[str, Format] = FORMATS) -> Format:
    """Also checks the destination, so call it before any long work."""
    if (found := formats.get(path.suffix.lower().removeprefix("."))) is None:
        raise Refused(f"{path}: the extension picks the format, and must be one of .{', .'.join(formats)}.")
    if path.is_dir():
        raise Refused(f"{path}: this is a folder.")
    if not path.parent.is_dir():
        raise Refused(f"{path}: the folder {path.parent} does not exist.")
    return found


def write_file(path: Path, sheet: Sheet, formats: dict[str, Format] = FORMATS) -> None:
    chunks = format_for(path, formats).write(sheet)
    with whole_file(path) as file:
        file.writelines(chunks)


@contextmanager
def whole_file(path: Path, private: bool = False) -> Iterator[IO[bytes]]:
    """The file appears whole or not at all, and an earlier one stays until then."""
    unfinished = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        unfinished.touch(0o600 if private else 0o666, exist_ok=False)
        with unfinished.open("wb") as file:
            yield file
            # Or a power cut just after the renaming could leave neither file.
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    except OSError as error:
        raise Refused(f"{path} cannot be written: {error.strerror or error}.") from error
    finally:
        unfinished.unlink(missing_ok=True)
