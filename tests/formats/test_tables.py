import csv
import io
import random

import pytest
import xlsxwriter

from curation.formats import large_tables, limits, study_files
from curation.formats.cells import whole_number
from curation.formats.name_lists import read_names
from curation.formats.problems import BadInput
from curation.formats.study_files import read_batch, read_paths
from curation.formats.tables import Source

HEADER = ["article_id", "coder", "author_id", "relationship", "organisation", "organisation_type"]
ROWS = [
    ["007", "ana", "12789694000", "Consultant", 'Zeta; "Río", Inc.', "corporation"],
    ["007", "ana", "", "Funded the study", "Orbis\nTrust ", ""],
    ["A2", "ana", "", "", "", ""],
]
CLEAN = [(row[0], row[1], *row[2:]) for row in ROWS[:2]] + [("A2", "ana")]


def delimited(rows, separator=",", encoding="utf-8", ending="\r\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=ending).writerows(rows)
    return text.getvalue().encode(encoding)


def workbook(sheets, edit=None):
    content = io.BytesIO()
    with xlsxwriter.Workbook(content) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for number, row in enumerate(rows):
                sheet.write_row(number, 0, row)
        if edit:
            edit(sheet)
    return content.getvalue()


def read(content):
    return read_batch([Source("team.csv", content.encode() if isinstance(content, str) else content)])


def ties(content):
    found = []
    for coding in read(content).codings:
        key = (coding.article, coding.coder)
        found += [(*key, t.author_identifier, t.relationship, t.organisation, t.organisation_type) for t in coding.ties]
        found += [] if coding.ties else [key]
    return found


@pytest.mark.parametrize("separator", ",;\t|")
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_separators_and_encodings(separator, encoding):
    assert ties(delimited([HEADER, *ROWS], separator, encoding)) == CLEAN


@pytest.mark.parametrize(("encoding", "ending"), [("cp1252", "\r\n"), ("macroman", "\r")])
@pytest.mark.parametrize(
    "name", ["Zorvéx", "Fundación Río", "Halbrück Ärzte", "École Quillon", "Orbis’s", "Orbis – Oslo"]
)
def test_accents_survive_the_legacy_csv_of_excel_on_windows_and_on_a_mac(encoding, ending, name):
    content = delimited([["name"], [name]], encoding=encoding, ending=ending)
    assert [each.name for each in read_names(Source("names.csv", content))] == [name]


@pytest.mark.parametrize("save", [delimited, lambda rows: workbook({"Sheet1": rows})])
@pytest.mark.parametrize(
    "rows",
    [
        [["Disclosures, round 2"], [], ["Coder", "ana"], HEADER, *ROWS],
        [["Article ID", " CODER", "Author-Id", "Relationship type", "Organization", "Org type"], *ROWS],
        [HEADER, [], ROWS[0], [""] * 6, ROWS[1], HEADER, ROWS[2], [], []],
        [[*row, "", ""] for row in [HEADER, *ROWS]],
        [[str(number or ""), *row] for number, row in enumerate([HEADER, *ROWS])],
        [row[::-1] for row in [HEADER, *ROWS]],
    ],
    ids=["title", "spelling", "blank rows", "blank columns", "row numbers", "column order"],
)
def test_sheets_as_people_keep_them(save, rows):
    assert ties(save(rows)) == CLEAN


def test_a_sheet_for_each_coder_with_numbers_for_identifiers():
    header = ["article_id", "author_id", "relationship", "organisation"]
    sheets = {
        "Read me": [["One sheet each."]],
        "Ana": [header, [1, 12789694000, "Equity", 3]],
        "Ben": [header, [1, 12789694000, "Equity", "Orbis"]],
    }
    assert ties(workbook(sheets)) == [
        ("1", "Ana", "12789694000", "Equity", "3", ""),
        ("1", "Ben", "12789694000", "Equity", "Orbis", ""),
    ]
    assert "sheet Read me" in read(workbook(sheets)).skipped[0]


def test_a_merged_author_is_not_taken_for_the_study():
    rows = [HEADER, ["A1", "ana", "", "Equity", "Zeta"], ["A1", "ana", "", "Equity", "Orbis"]]
    content = workbook({"Sheet1": rows}, lambda sheet: sheet.merge_range(1, 2, 2, 2, "p1"))
    assert [tie[2] for tie in ties(content)] == ["p1", "p1"]


TOP = ",".join(HEADER) + "\n"


@pytest.mark.parametrize(
    "content, message",
    [
        ("", "team.csv: the file is empty"),
        ("a,b\n1,2\n", "not a table of articles, authors, codings"),
        (b"%PDF-1.4\n\x00\x01", "line 2: this holds bytes that are not text"),
        (workbook({"S": [HEADER, ["A1", "ana", "", "Equity", "Ze\0ta"]]}), "sheet S, row 2: this holds characters"),
        (workbook({"Sheet1": [HEADER]})[:900], "not a workbook that can be read"),
        (workbook({"Sheet1": [HEADER]}, lambda sheet: sheet.write("XFD1048576", "x")), "reaches to cell XFD1048576"),
        (TOP + 'A1,ana,,Equity,"Zeta', "row 2: a quotation mark is never closed"),
        (TOP + "A1,ana,,Equity,Zeta,\nA1,ana,,Equity,Orb", "row 3: the last row stops early"),
        (TOP + "A1,ana,,Equity,Zeta, Inc.,corporation\n", 'row 2, column 7: "corporation" lies beyond'),
        (TOP + "A1,ana,1.27897E+10,Equity,Zeta,\n", "row 2, column author_id: a spreadsheet has rounded"),
        (workbook({"S": [HEADER, ["A1", "ana", 1234567890123456789, "Equity"]]}), "a spreadsheet has rounded"),
        (TOP + "A1,ana,#N/A,Equity,Zeta,\n", "row 2, column author_id: a spreadsheet has left the error #N/A"),
        (workbook({"S": [HEADER, ROWS[1]]}, lambda sheet: sheet.write_formula("C2", "=X1", None, "#REF!")), "#REF!"),
        ('{"article_id": "A1", "statement": "One"}\r{"article_id": "A', "row 2: this line is not a whole JSON"),
        (TOP + "\n,ana,,Equity,Zeta,\n", "row 3, column article_id: this is blank"),
        (TOP + "A1,,,Equity,Zeta,\n", "row 2, column coder: this is blank"),
        (TOP + "A1,ana,,,Zeta,\n", "row 2, column relationship: this is blank"),
        (TOP + f"A1,ana,,Equity,{'x' * 1001},\n", "the limit for a name is 1,000"),
        (f"article_id,statement\nA1,{'x' * 1_000_001}\n", "the limit for a statement is 1,000,000"),
        ("article_id,statement\nA1,One\nA1,Two\n", "row 3, column statement: .* another one at team.csv, row 2"),
        ("article_id,statement,n\nA1,One,1\nTotal,,1\n", "row 3, column article_id: this is a row of totals"),
        ("article_id,statement,Statement\nA1,One,Two\n", "the header has this column twice"),
        ("article_id,coder,relatoinship,organisation\n", "it has no relationship column"),
        ("article_id,relationship,organisation\nA1,Equity,Zeta\n", "it has no coder column"),
        ('{"article_id": "A1", "statement": "One"}\n{"article_id": "A', "row 2: this line is not a whole JSON"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "bytes",
)
def test_bad_files_get_a_located_message(content, message):
    with pytest.raises(BadInput, match=message):
        read(content)


def test_reading_stops_at_the_first_row_past_a_limit():
    authors = "article_id,author_id\n" + "".join(f"A1,{number}\n" for number in range(10_001))
    with pytest.raises(BadInput, match=r"row 10002, column article_id: .* limit of 10,000 authors\.$"):
        read(authors + '"never closed')


def test_many_problems_are_reported_but_not_all():
    with pytest.raises(BadInput) as refusal:
        read(TOP + "A1,,,Equity,Zeta,\n" * 500)
    assert len(refusal.value.problems) == 21
    assert "row 21," in refusal.value.problems[19]


def test_damage_never_crashes_the_reader():
    generator, refused = random.Random(1), 0
    for clean in (delimited([HEADER, *ROWS]), workbook({"Sheet1": [HEADER, *ROWS]})):
        for _ in range(150):
            content = bytearray(clean)
            content[generator.randrange(len(clean))] = generator.randrange(256)
            try:
                read(bytes(content))
            except BadInput:
                refused += 1
    assert 0 < refused < 300


def test_a_file_past_the_limit_is_not_read(tmp_path):
    with (tmp_path / "huge.csv").open("wb") as file:
        file.truncate(limits.UPLOAD_BYTES + 1)
    with pytest.raises(BadInput, match="limit of 500 MB"):
        read_paths([tmp_path])


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("lines", "message"),
    [(100_001, "row 4, column Statement: this has 1,000,009 characters"), (1_000_001, "row 4: a cell is past")],
)
def test_a_large_table_is_refused_before_it_is_held(monkeypatch, encoding, lines, message):
    monkeypatch.setattr(large_tables, "LARGE_BYTES", 0)
    assert ties(delimited([["Round 2"], HEADER, *ROWS], ";", encoding)) == CLEAN
    monkeypatch.setattr(study_files, "whole", lambda *_: pytest.fail("The table was held."))
    rows = [["Round 2"], ["article_id", "Statement"], ["A1", "Río"], ["A2", "Zeta Río.\n" * lines]]
    with pytest.raises(BadInput, match=message):
        read(delimited(rows, ";", encoding))


def test_a_large_table_of_an_unknown_kind_is_still_skipped(monkeypatch, tmp_path):
    monkeypatch.setattr(large_tables, "LARGE_BYTES", 0)
    (tmp_path / "articles.csv").write_text("article_id,statement\nA1,None.\n")
    (tmp_path / "genes.csv").write_text(f"gene,sequence\nZ1,{'G' * (limits.CELL_CHARACTERS + 1)}\n")
    batch = read_paths([tmp_path])
    assert list(batch.articles) == ["A1"] and batch.skipped[0].startswith("genes.csv, row 2")


def test_unknown_kinds_are_skipped_only_inside_a_folder(tmp_path):
    (tmp_path / "articles.csv").write_text("article_id,statement\nA1,None.\n")
    (tmp_path / "h_index.csv").write_text("author_id,year,h_index\n1,2009,3\n")
    (tmp_path / "pairs.csv").write_text("article_id,name_a,name_b\nA1,x,y\n")
    (tmp_path / "protocol.pdf").write_bytes(b"%PDF")
    skipped = sorted(reason.split(":")[0] for reason in read_paths([tmp_path]).skipped)
    assert skipped == ["pairs.csv", "protocol.pdf"]
    with pytest.raises(BadInput, match=r"pairs\.csv: this is not a table"):
        read_paths([tmp_path, tmp_path / "pairs.csv"])


@pytest.mark.parametrize("text", ["1200", " 1,200", "1.200", "1\xa0200", "1200.0", "1.2e+03", "１２００"])
def test_whole_numbers(text):
    assert whole_number(text) == 1200


@pytest.mark.parametrize("text", ["", "1.5", "-3", "inf", "about 3"])
def test_other_text_is_no_whole_number(text):
    assert whole_number(text) is None


def test_one_column_of_names_keeps_its_separators():
    names = read_names(Source("n.csv", b'Name\nZeta, Inc.\n"Orbis, Ltd"\nA;B\nName\n'))
    assert [row.name for row in names] == ["Zeta, Inc.", "Orbis, Ltd", "A;B", "Name"]


def test_a_row_of_totals_is_told_from_the_company():
    assert len(read_names(Source("n.csv", b"name,count\nZeta,2\nOrbis,3\nTotal,4\n"))) == 3
    with pytest.raises(BadInput, match="row 4: this row adds up the others"):
        read_names(Source("n.csv", b"name,count\nZeta,2\nOrbis,3\nTotal,5\n"))
