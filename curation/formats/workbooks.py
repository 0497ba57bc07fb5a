"""Workbooks, as rows of text."""

import datetime
import io
import zipfile
from collections.abc import Iterator

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum

from curation.formats import limits
from curation.formats.problems import BadInput

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
# A spreadsheet keeps 15 digits of a number.
_ROUNDED_FROM = 1e15


def read_sheets(name: str, content: bytes) -> Iterator[tuple[str, list[list[str]]]]:
    try:
        if content.startswith(b"PK"):
            unpacked = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
            if unpacked > limits.UNPACKED_BYTES:
                raise BadInput(f"{name}: it unpacks to more than the limit of 5 GB.")
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        for about in workbook.sheets_metadata:
            if about.typ == SheetTypeEnum.WorkSheet:
                sheet = workbook.get_sheet_by_name(about.name)
                rows = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
                for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
                    # A cell merged downwards speaks for each of its rows.
                    for row in rows[top + 1 : bottom + 1]:
                        row[left : left + 1] = rows[top][left : left + 1]
                yield about.name, rows
    except (CalamineError, zipfile.BadZipFile) as error:
        raise BadInput(
            f"{name}: this is not a workbook that can be read ({error}). It may be cut short or have a password."
        ) from None


def _text(value: object) -> str:
    if isinstance(value, float | int) and abs(value) >= _ROUNDED_FROM:
        return f"{value:.14E}"
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return value.date().isoformat()
    return str(value)
