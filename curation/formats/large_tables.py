"""Look through a large text table for a cell past a limit, before the table is held in memory."""

import csv
import io
from collections.abc import Iterator
from copy import deepcopy
from itertools import islice
from typing import IO

import ftfy

from curation.formats import limits, workbooks
from curation.formats.articles import exports
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.layouts import HEADINGS, recognise
from curation.formats.problems import BadInput, Place, TooManyProblems, UnknownKind
from curation.formats.tables import HEADER_WITHIN_CHARACTERS, TOO_LONG, Table, find_separator

LARGE_BYTES = 50_000_000
_LIMITS = {
    "statement": (limits.STATEMENT_CHARACTERS, "a statement"),
    "organisation": (limits.NAME_CHARACTERS, "a name"),
    "author_name": (limits.NAME_CHARACTERS, "a name"),
}


def check_cells(name: str, file: IO[bytes], meanings: ColumnMeanings) -> None:
    """Other faults are left to the reader. The file is left at its start."""
    top = file.read(HEADER_WITHIN_CHARACTERS)
    file.seek(0)
    if top.startswith(workbooks.SIGNATURES):
        return
    # Up to a line's end, so that no character is cut in half. Of UTF-16, the mark is enough.
    sample = top[:2] if top[:2] in (b"\xff\xfe", b"\xfe\xff") else top[: max(top.rfind(b"\n"), top.rfind(b"\r")) + 1]
    encoding = ftfy.guess_bytes(sample)[1].removesuffix("-variants")
    separator, start, header = find_separator(top, encoding, meanings.among({**exports.EXPORT_HEADINGS, **HEADINGS}))
    text = io.TextIOWrapper(file, encoding, "replace", newline="")
    lines, number = _lines(name, text), start
    refusal, columns = _rules(name, header, meanings)
    try:
        if top.decode(encoding, "ignore").lstrip("\ufeff \r\n").startswith("{"):
            # JSON Lines has no cells until it is parsed.
            for _line in lines:
                pass
        for _title in islice(csv.reader(lines, delimiter=separator), start):
            pass
        spaced = len(header) > 1 and all(heading.startswith(" ") for heading in header[1:])
        for number, cells in enumerate(csv.reader(lines, delimiter=separator, skipinitialspace=spaced), start + 1):
            for index, limit, what in columns:
                if index < len(cells) and len(cells[index]) > limit and len(cell := cells[index].strip()) > limit + 1:
                    # One character may be the quote that guards against a formula.
                    raise refusal(Place(name, number).says(limits.too_long(cell, limit, what), header[index].strip()))
    except csv.Error:
        raise refusal(Place(name, number + 1).says(f"{TOO_LONG} A quotation mark may be left open.")) from None
    finally:
        text.detach()
    file.seek(0)


def _lines(name: str, text: IO[str]) -> Iterator[str]:
    longest = 4 * limits.CELL_CHARACTERS
    for number, line in enumerate(iter(lambda: text.readline(longest), ""), 1):
        if len(line) == longest:
            raise BadInput(f"{name}, line {number}: {TOO_LONG}")
        yield line


def _rules(name: str, header: list[str], meanings: ColumnMeanings) -> tuple[type[BadInput], list[tuple[int, int, str]]]:
    """The kind of refusal, which decides whether the file can be skipped, and the columns that have limits."""
    # A row of indexes shows where each column lay before any was ignored.
    table = Table(name, [heading.strip() for heading in header], iter([(0, list(map(str, range(len(header)))))]), [])
    if exports.database_of(table):
        return BadInput, []
    try:
        deepcopy(meanings).apply(name, table)
        columns, (_, indexes) = recognise(table).columns, next(table.rows)
    except BadInput as error:
        return UnknownKind if isinstance(error, UnknownKind) else TooManyProblems, []
    return TooManyProblems, [
        (int(indexes[at]), *_LIMITS[column]) for column, at in columns.items() if column in _LIMITS
    ]
