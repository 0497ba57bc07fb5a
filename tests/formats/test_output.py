import csv
import random

import pytest

from curation.errors import Refused
from curation.formats.output import FORMATS, Sheet, write_file
from curation.formats.problems import Problems
from curation.formats.tables import read_source, read_tables

PIECES = [
    *"'\"=+-@\t\r\n ,;|\\",
    "''",
    "\r\n",
    "NA",
    "007",
    "é",
    "👩‍🔬",
    "1+1",
    "\u2028",
    "\x0b",
    "_x000D_",
    "<r>",
    "</r>",
]


def awkward_text(generator):
    return "".join(generator.choices(PIECES, k=generator.randint(1, 4)))


def read_back(path):
    [table] = read_tables(read_source(path), {"key": (), "text": ()}, Problems())
    return table.header, [cells for _, cells in table.rows]


@pytest.mark.parametrize("extension", FORMATS)
def test_any_text_comes_back_unchanged(tmp_path, extension):
    generator = random.Random(7)
    rows = [[f"k{n}", awkward_text(generator), awkward_text(generator)] for n in range(3000)]
    rows += [["markup", "<r>a & b</r>", f"<r>{'&' * 20_000}</r>"], ["long", "'=👩" * 30_000, "x" * 40_000]]
    write_file(tmp_path / f"out.{extension}", Sheet(["key", "text", "=other"], rows))
    assert read_back(tmp_path / f"out.{extension}") == (["key", "text", "=other"], rows)


def test_no_cell_of_a_csv_starts_a_formula(tmp_path):
    generator = random.Random(8)
    write_file(tmp_path / "out.csv", Sheet(["=heading"], [[awkward_text(generator)] for _ in range(2000)]))
    with (tmp_path / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file) for cell in row]
    assert len(cells) == 2001
    assert not [cell for cell in cells if cell.lstrip(" ").startswith(tuple("=+-@")) or cell[0] in "\t\r"]


def test_a_failed_export_leaves_the_earlier_file_alone(tmp_path):
    def rows():
        yield from [["row"]] * 5000
        raise OSError(28, "No space left on device")

    (tmp_path / "out.csv").write_text("earlier")
    with pytest.raises(Refused, match=r"out\.csv cannot be written: No space left"):
        write_file(tmp_path / "out.csv", Sheet(["key"], rows()))
    assert [path.read_text() for path in tmp_path.iterdir()] == ["earlier"]


@pytest.mark.parametrize("name, message", [("out.pdf", "the extension picks"), ("no/out.csv", "does not exist")])
def test_a_bad_destination_is_refused(tmp_path, name, message):
    with pytest.raises(Refused, match=message):
        write_file(tmp_path / name, Sheet(["key"], []))
