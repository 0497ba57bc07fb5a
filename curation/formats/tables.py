"""The one reader of tables: delimited text, workbooks and JSON Lines, as people save them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

import ftfy

from curation.formats import limits, workbooks
from curation.formats.cells import CONTINUED, unguard
from curation.formats.characters import NOT_TEXT, storable
from curation.formats.headers import Spellings, find_columns, fold
from curation.formats.problems import BadInput, Place, Problems, UnknownKind, quoted

# The first stands for none at all, so that commas in a file of one column are text.
SEPARATORS = "\x1f,;\t|"
HEADER_WITHIN_ROWS = 50
HEADER_WITHIN_CHARACTERS = 100_000

# Shorter limits are checked later, where the message can name the column.
csv.field_size_limit(limits.CELL_CHARACTERS)
TOO_LONG = (
    f"a cell is past the limit of {limits.CELL_CHARACTERS:,} characters. The limit for a statement is "
    f"{limits.STATEMENT_CHARACTERS:,}, and for a name {limits.NAME_CHARACTERS:,}."
)

Row = tuple[int, list[str]]


class Source(NamedTuple):
    name: str
    content: bytes
    # Found in a folder, and so skipped if it is of an unknown kind.
    optional: bool = False


@dataclass
class Table:
    origin: str
    header: list[str]
    # Numbered, none blank, each as wide as the header. They can be read once.
    rows: Iterator[Row]
    # The first few rows, unchecked.
    examples: list[Row]
    sheet: str = ""
    encoding: str = ""
    separator: str = ""


def read_source(path: Path, optional: bool = False) -> Source:
    if path.stat().st_size > limits.UPLOAD_BYTES:
        raise BadInput(f"{path.name}: it is larger than the limit of 500 MB.")
    return Source(storable(path.name), path.read_bytes(), optional)


def read_tables(source: Source, spellings: Spellings, problems: Problems, as_given: bool = False) -> list[Table]:
    """A table for each sheet that is not blank. Its header is the early row that has most of the known columns.

    With `as_given`, quotes that guard against formulas are left in place.
    """
    if source.content.startswith(workbooks.SIGNATURES):
        tables = []
        for sheet, rows in workbooks.read_sheets(source.name, source.content):
            if any(map(any, rows)):
                start = _find_header(rows, spellings)[1]
                table = _table(f"{source.name}, sheet {sheet}", islice(enumerate(rows, 1), start, None), problems)
                table.sheet = sheet
                tables.append(_join_continued(table))
    else:
        _check_lines(source)
        text, encoding = decode(source)
        if re.match(r'\s*\{\s*"', text):
            return [_table(source.name, _json_rows(source.name, text), problems)]
        found = find_separator(source.content, encoding, spellings)
        rows_read = _delimited_rows(source, encoding, *found)
        tables = [_table(source.name, rows_read, problems)] if text and not text.isspace() else []
        for table in tables:
            table.encoding, table.separator = encoding, found[0]
    if not tables:
        raise BadInput(f"{source.name}: the file is empty.")
    if not as_given:
        for table in tables:
            table.header = list(map(unguard, table.header))
            table.rows = ((n, [unguard(c) if "'" in c else c for c in cells]) for n, cells in table.rows)
    return tables


def check_header(table: Table, spellings: Spellings) -> None:
    """Refuse a header that has a column twice, since either might be the one meant."""
    known = {fold(table.header[index]) for index in find_columns(table.header, spellings).values()}
    seen = set()
    for heading in filter(None, table.header):
        key = fold(heading) if fold(heading) in known else heading.casefold()
        if key in seen:
            raise BadInput(Place(table.origin).says("the header has this column twice.", heading))
        seen.add(key)


def decode(source: Source) -> tuple[str, str]:
    try:
        text, encoding = ftfy.guess_bytes(source.content)
    except UnicodeDecodeError:
        raise BadInput(f"{source.name}: its UTF-16 text is damaged or cut short.") from None
    # Of these encodings, one alone lets half a character through.
    if ("\0" in text or encoding == "utf-8-variants") and (found := NOT_TEXT.search(text)):
        line = text.count("\n", 0, found.start()) + 1
        raise BadInput(f"{source.name}, line {line}: this holds bytes that are not text. Save the table as CSV UTF-8.")
    return text.lstrip("\ufeff"), encoding


def _check_lines(source: Source) -> None:
    """Refuse an endless line before it is copied into text."""
    step = 4 * limits.CELL_CHARACTERS
    for start in range(0, len(source.content) - step, step):
        if all(source.content.find(ending, start, start + step) < 0 for ending in (b"\n", b"\r")):
            line = source.content.count(b"\n", 0, start) + 1
            raise BadInput(f"{source.name}, line {line}: {TOO_LONG}")


def _find_header(rows: Iterable[Sequence[str]], spellings: Spellings) -> tuple[tuple[int, int], int]:
    """The header's score and index. The score counts its known columns or, with none, the rows as wide as it."""
    filled = ((index, row) for index, row in enumerate(rows) if any(map(str.strip, row)))
    early = dict(islice(filled, HEADER_WITHIN_ROWS))
    known = {index: len(find_columns(row, spellings)) for index, row in early.items()}
    # One known word amid prose is no heading.
    headers = [index for index, count in known.items() if count > (sum(map(len, early[index])) > 100)]
    if headers:
        best = max(headers, key=known.__getitem__)
        return (known[best], 0), best
    # A person will be asked what the columns mean, and must not be shown the title.
    for width, count in Counter(len(row) for row in early.values() if len(row) > 1).most_common(1):
        full = (index for index, row in early.items() if len(row) == width and 2 * sum(map(bool, row)) > width)
        return (0, count), next(full, min(early))
    return (0, 0), min(early, default=0)


def _lines(source: Source, encoding: str) -> Iterator[str]:
    """Decoded as they are read, since a whole file as text takes up to four bytes a character."""
    file = io.TextIOWrapper(io.BytesIO(source.content), encoding, newline="")
    return chain([file.readline().lstrip("\ufeff")], file)


def find_separator(content: bytes, encoding: str, spellings: Spellings) -> tuple[str, int, list[str]]:
    """The separator, the number of rows above the header, and the header."""
    top = content[:HEADER_WITHIN_CHARACTERS].decode(encoding, "ignore").lstrip("\ufeff")
    candidates = []
    for separator in SEPARATORS:
        early = list(csv.reader(io.StringIO(top, newline=""), delimiter=separator))
        known, start = _find_header(early, spellings)
        header = early[start] if early else []
        # "article,id" must not pass for the one heading "article id".
        unsplit = len(header) == 1 and any(other in header[0] for other in SEPARATORS)
        candidates.append(((not unsplit, known), separator, start, header))
    return max(candidates, key=lambda candidate: candidate[0])[1:]


def _delimited_rows(source: Source, encoding: str, separator: str, start: int, header: list[str]) -> Iterator[Row]:
    name = source.name
    spaced = len(header) > 1 and all(heading.startswith(" ") for heading in header[1:])

    lines = _lines(source, encoding)
    # Titles are free text, so only the table itself is held to the rules of quoting.
    number, short = start, []
    try:
        for _title in islice(csv.reader(lines, delimiter=separator), start):
            pass
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=spaced, strict=True)
        for number, cells in enumerate(reader, start + 1):
            if 0 < len(cells) < len(header):
                short.append(number)
            yield number, cells
    except csv.Error as error:
        cause = (
            f"{TOO_LONG} A quotation mark may be left open."
            if "field limit" in str(error)
            else "a quotation mark is never closed. The file may be cut short."
            if "end of data" in str(error)
            else 'text follows a closing quotation mark. Inside a quoted cell, write " as "".'
        )
        raise BadInput(Place(name, number + 1).says(cause)) from None
    ends_a_line = source.content[-2:].rstrip(b"\0").endswith((b"\n", b"\r"))
    if short == [number] and "".join(cells).strip() and (len(cells) == 1 or not ends_a_line):
        cause = "the last row stops early. The file may be cut short, or end in a note that must go."
        raise BadInput(Place(name, number).says(cause))


def _json_rows(name: str, text: str) -> Iterator[Row]:
    records: list[tuple[int, dict[str, str]]] = []
    for number, line in enumerate(re.split("\r\n?|\n", text), 1):
        if line.strip():
            try:
                record = json.loads(line, parse_int=str, parse_float=str)
                cells = {key: _json_text(value) for key, value in record.items()}
            except (ValueError, AttributeError, RecursionError):
                kind = BadInput if records or name.lower().endswith(".jsonl") else UnknownKind
                raise kind(Place(name, number).says("this line is not a whole JSON object.")) from None
            if NOT_TEXT.search("".join([*cells, *cells.values()])):
                raise BadInput(Place(name, number).says("this holds characters that are not text."))
            records.append((number, cells))
    header = list(dict.fromkeys(key for _, cells in records for key in cells))
    yield 0, header
    for number, cells in records:
        yield number, [cells.get(key, "") for key in header]


def _json_text(value: object) -> str:
    return value if isinstance(value, str) else "" if value is None else json.dumps(value, ensure_ascii=False)


def _table(origin: str, rows: Iterator[Row], problems: Problems) -> Table:
    header_cells = next(rows, (0, []))[1]
    header = [heading.strip() for heading in header_cells]
    while header and not header[-1]:
        header.pop()
    width = len(header)
    examples: list[Row] = []
    # A fault waits until the rows are read, since a table of an unknown kind is only skipped.
    fault = None
    try:
        examples.extend(islice(rows, 10))
    except BadInput as error:
        fault = error

    def body() -> Iterator[Row]:
        for number, cells in chain(examples, rows):
            # Files that were joined end to end repeat their header. In one column, that may be a value.
            if not any(map(str.strip, cells)) or (cells == header_cells and width > 1):
                continue
            if len(cells) != width:
                if extra := "".join(cells[width:]).strip():
                    problems.add(
                        Place(origin, number),
                        str(width + 1),
                        f"{quoted(extra)} lies beyond the last heading. Name its column, or put quotation marks "
                        "around a cell that holds the separator.",
                    )
                    continue
                cells = cells[:width] + [""] * (width - len(cells))
            yield number, cells
        if fault:
            raise fault

    return Table(origin, header, body(), examples)


def _join_continued(table: Table) -> Table:
    """Put together text that an export had to spread over several cells."""
    parts: dict[int, list[int]] = {}
    for index, heading in enumerate(table.header):
        continued = CONTINUED.fullmatch(heading)
        first = table.header.index(continued[1]) if continued and continued[1] in table.header else index
        parts.setdefault(first, []).append(index)
    if len(parts) < len(table.header):
        table.header = [table.header[index] for index in parts]
        table.rows = ((n, ["".join(cells[i] for i in part) for part in parts.values()]) for n, cells in table.rows)
    return table
