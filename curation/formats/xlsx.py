"""Write one sheet of text and numbers as an Excel workbook, in flat memory.

Workbook libraries spend a call and an object on each cell, which takes several times as long as the export's query.
"""

import math
import re
import shutil
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from tempfile import TemporaryFile

from curation.errors import Refused
from curation.formats.cells import Cell, pieces

MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN = f'xmlns="{_SCHEMAS}/spreadsheetml/2006/main"'
_LINKS = f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# Indexes into cellXfs. Formatted as text (49), a cell stays text even when somebody edits it.
_TEXT, _HEADING = 1, 2
_PARTS = {
    "[Content_Types].xml": f'<Types xmlns="{_SCHEMAS}/package/2006/content-types">'
    '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
    '<Default Extension="xml" ContentType="application/xml"/>'
    f'<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>'
    f'<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>'
    f'<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>',
    "_rels/.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_LINKS}/officeDocument" Target="xl/workbook.xml"/></Relationships>',
    "xl/workbook.xml": f'<workbook {_MAIN} xmlns:r="{_LINKS}"><bookViews><workbookView/></bookViews>'
    '<sheets><sheet name="Sheet1" sheetId="1" r:id="rId1"/></sheets></workbook>',
    "xl/_rels/workbook.xml.rels": f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    f'<Relationship Id="rId1" Type="{_LINKS}/worksheet" Target="worksheets/sheet1.xml"/>'
    f'<Relationship Id="rId2" Type="{_LINKS}/styles" Target="styles.xml"/></Relationships>',
    "xl/styles.xml": f'<styleSheet {_MAIN}><fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>'
    '<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
    '<cellStyleXfs count="1"><xf numFmtId="0" fontId="0" fillId="0" borderId="0"/></cellStyleXfs>'
    '<cellXfs count="3"><xf numFmtId="0" fontId="0" fillId="0" borderId="0" xfId="0"/>'
    '<xf numFmtId="49" fontId="0" fillId="0" borderId="0" xfId="0" applyNumberFormat="1"/>'
    '<xf numFmtId="49" fontId="1" fillId="0" borderId="0" xfId="0" applyNumberFormat="1" applyFont="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>',
}
# What XML cannot hold is written as _xHHHH_, and so is the underscore of text that already looks like that.
_SPECIAL = re.compile("[&<>\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_SURELY_FITS = 16_000


def workbook(header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> Iterator[bytes]:
    """The rows wait in a temporary file, since the header must name the columns into which long text spills."""
    headings, spills, number = list(header), dict[tuple[int, int], int](), 1
    letters = list(map(_letters, range(len(header))))
    with TemporaryFile() as body, TemporaryFile() as packed:
        for number, row in enumerate(rows, 2):
            if number > MOST_ROWS:
                raise Refused(f"A workbook holds {MOST_ROWS:,} rows, and this table has more. Export it as CSV.")
            cells, spilt, at = [], {}, str(number)
            for column, cell in enumerate(row):
                if not isinstance(cell, str):
                    if cell is not None and math.isfinite(cell):
                        cells.append(f'<c r="{letters[column]}{at}"><v>{cell + 0}</v></c>')
                    continue
                if len(cell) > _SURELY_FITS:
                    cell, *others = pieces(cell)
                    for part, piece in enumerate(others, 1):
                        if spills.setdefault((column, part), len(headings)) == len(headings):
                            headings.append(f"{header[column]} (continued {part})")
                        spilt[spills[column, part]] = piece
                if cell:
                    cells.append(_text(letters[column] + at, cell))
            if spilt:
                cells += (_text(_letters(column) + at, spilt[column]) for column in sorted(spilt))
            body.write(f'<row r="{at}">{"".join(cells)}</row>'.encode())
        if len(headings) > MOST_COLUMNS:
            raise Refused(f"A workbook holds {MOST_COLUMNS:,} columns, and this table has more. Export it as CSV.")

        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, xml in _PARTS.items():
                with archive.open(name, "w") as part_file:
                    part_file.write((_DECLARATION + xml).encode())
            with archive.open("xl/worksheets/sheet1.xml", "w", force_zip64=body.tell() > 2e9) as sheet:
                sheet.write(_top(headings, number).encode())
                body.seek(0)
                shutil.copyfileobj(body, sheet)
                sheet.write(b"</sheetData></worksheet>")
        packed.seek(0)
        yield from iter(partial(packed.read, 1 << 18), b"")


def _top(headings: list[str], last_row: int) -> str:
    cells = "".join(_text(f"{_letters(column)}1", heading, _HEADING) for column, heading in enumerate(headings))
    return (
        f'{_DECLARATION}<worksheet {_MAIN}><dimension ref="A1:{_letters(len(headings) - 1)}{last_row}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f'<cols><col min="1" max="{len(headings)}" width="24" customWidth="1"/></cols>'
        f'<sheetData><row r="1">{cells}</row>'
    )


def _text(reference: str, text: str, style: int = _TEXT) -> str:
    escaped = _SPECIAL.sub(_escape, text)
    return f'<c r="{reference}" s="{style}" t="inlineStr"><is><t xml:space="preserve">{escaped}</t></is></c>'


def _escape(found: re.Match[str]) -> str:
    return _ENTITIES.get(found[0]) or f"_x{ord(found[0]):04X}_"


def _letters(column: int) -> str:
    return (_letters(column // 26 - 1) if column >= 26 else "") + chr(65 + column % 26)
