"""Workbooks, as rows of text."""

import datetime
import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum

from curation.formats import limits
from curation.formats.characters import NOT_TEXT
from curation.formats.problems import BadInput, Place

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A spreadsheet keeps 15 digits of a number.
_ROUNDED_FROM = 1e15
_LAST_CELL = re.compile(rb'<dimension ref="\w+:([A-Z]{1,3})(\d{1,7})"')


def read_sheets(name: str, content: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    try:
        if content.startswith(b"PK"):
            _check_size(name, zipfile.ZipFile(io.BytesIO(content)))
        # An OpenDocument file begins with its media type. Calamine cannot tell its merged cells.
        is_excel = b"opendocument" not in content[:100]
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name, load_merged_cells=is_excel)
                values = sheet.to_python(skip_empty_area=False, preserve_errors=True)
                rows = [list(map(_text, row)) for row in values]
                for (top, left), (bottom, _) in (is_excel and sheet.merged_cell_ranges) or ():
                    # A cell merged downwards speaks for each of its rows.
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                for number, row in enumerate(rows, 1):
                    if NOT_TEXT.search("".join(row)):
                        place = Place(f"{name}, sheet {about.name}", number)
                        raise BadInput(place.says("this holds characters that are not text."))
                yield about.name, rows
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        raise BadInput(
            f"{name}: this is not a workbook that can be read ({error}). It may be cut short or have a password."
        ) from None


def _check_size(name: str, archive: zipfile.ZipFile) -> None:
    if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
        raise BadInput(f"{name}: it unpacks to more than the limit of 5 GB.")
    # Calamine holds every cell up to the last, blank or not, and ends the process if memory runs out.
    for member in archive.namelist():
        if member.startswith("xl/worksheets/") and (last := _LAST_CELL.search(archive.open(member).read(4096))):
            letters, row = last[1].decode(), int(last[2])
            columns = sum((ord(letter) - 64) * 26**place for place, letter in enumerate(reversed(letters)))
            if columns * row > limits.SHEET_CELLS:
                raise BadInput(
                    f"{name}: a sheet reaches to cell {letters}{row}, past the limit of {limits.SHEET_CELLS:,} cells. "
                    "Delete the rows and columns beyond the table."
                )


def _text(value: object) -> str:
    if isinstance(value, str):
        return value
    # As a CSV has it. Read as blank, a failed look-up of an author would mean the study.
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float | int) and abs(value) >= _ROUNDED_FROM:
        return f"{value:.14E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
