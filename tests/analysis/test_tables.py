import csv
import io
import re
import zipfile

import pytest
from django.core.management import CommandError
from python_calamine import CalamineWorkbook

from analysis.bundle.archive import write_bundle
from curation.actions import codebook
from curation.actions.parents import set_parent
from tests.analysis.trials import ask, code, company, define, sponsor, university
from tests.curation.desk import client_of, entry, load_articles
from tests.curation.loading import ANA, ARTICLES, AUTHORS, coi, export, load
from tests.curation.study import by, cluster, recluster

COUNTS = ("any_tie", "industry_tie", "industry_funding")


@pytest.fixture
def both(coder, other_coder):
    return [coder, other_coder]


def table(folder, what="article_table"):
    return {next(iter(row.values())): row for row in export(folder, what)}


def cells(rows, *columns):
    return {key: tuple(row[column] for column in columns) for key, row in rows.items()}


def test_an_unknown_count_is_blank_and_says_why(tmp_path, both):
    names = ["tied", "none", "silent", "elsewhere", "pasted", "open", "excluded", "unsure", "differs"]
    load_articles(tmp_path, names)
    load(tmp_path, "article_id,statement\nblank,\n")
    ties = company("tied"), company("tied", author="Birch"), university("tied"), sponsor("tied")
    code(both, "tied", *ties, interests_status="declared", funding_status="declared")
    code(both, "none", interests_status="declared_none", funding_status="not_stated")
    code(both, "silent", sponsor("silent"), interests_status="not_stated", funding_status="declared")
    code(both, "elsewhere", university("elsewhere"), interests_status="held_elsewhere")
    code(both, "pasted", company("pasted"), interests_status="held_elsewhere", outside_text="Ash: Zorvane.")
    code(both[:1], "open", company("open"), interests_status="declared", exclude="duplicate")
    code(both, "excluded", exclude="retracted")
    code(both[:1], "unsure", interests_status="declared_none")
    code(both[1:], "unsure", interests_status="not_stated")
    code(both[:1], "differs", interests_status="declared_none")
    code(both[1:], "differs", company("differs"), interests_status="declared")

    rows = table(tmp_path)
    assert cells(rows, "flow", *COUNTS, "any_tie_max", "any_tie_unknown") == {
        "tied": ("analysed", "3", "2", "1", "3", ""),
        "none": ("analysed", "0", "0", "", "0", ""),
        "silent": ("analysed", "", "", "1", "", "not stated"),
        "elsewhere": ("analysed", "", "", "0", "", "held elsewhere"),
        "pasted": ("analysed", "1", "1", "0", "1", ""),
        "open": ("not coded", "", "", "", "", "not coded"),
        "excluded": ("excluded", "", "", "", "", "excluded"),
        "unsure": ("analysed", "", "", "0", "", "disputed"),
        "differs": ("analysed", "0", "0", "0", "1", ""),
        "blank": ("no statement", "", "", "", "", "no statement"),
    }
    assert cells(rows, "any_tie_orgs", "any_tie_authors", "industry_tie_orgs")["tied"] == ("2", "2", "1")
    answers = cells(rows, "interests_status", "interests_status_unknown", "exclude")
    assert answers["open"] == ("", "not coded", "")
    assert answers["differs"] == ("", "disputed", "not recorded")
    assert answers["excluded"] == ("not recorded", "not recorded", "retracted")


def test_an_imported_coding_counts_as_coded_and_a_pointer_is_only_flagged(tmp_path, db):
    pointer = "A3,Disclosure forms are available with the online article.\n"
    load(tmp_path, ARTICLES + pointer, AUTHORS, ANA + "A3,ana,,,,\n")
    assert cells(table(tmp_path), "interests_status", *COUNTS, "maybe_elsewhere", "n_authors") == {
        "A1": ("not recorded", "1", "1", "0", "0", "2"),
        "A2": ("not recorded", "0", "0", "0", "0", "1"),
        "A3": ("not recorded", "0", "0", "0", "1", ""),
    }


def test_a_count_by_type_waits_for_the_type(tmp_path, db):
    load(tmp_path, ARTICLES, AUTHORS, ANA.replace("corporation", ""))
    columns = ("any_tie", "industry_tie", "industry_tie_unknown", "industry_tie_pred", "industry_funding")
    assert cells(table(tmp_path), *columns)["A1"] == ("1", "", "organisation has no type", "", "0")
    recluster()
    assert cells(table(tmp_path), *columns)["A1"] == ("1", "1", "", "1", "0")


def test_what_was_coded_before_a_type_or_question_existed_is_unknown(tmp_path, both, curator):
    load_articles(tmp_path, ["early", "late", "skipped"])
    code(both, "early", company("early"))
    added = codebook.add(curator, "relationship", codebook.Wording("Ghost writing"))
    ask(curator, "Favourable", "Yes", "No")
    define(curator, "ghost", relationships=[added.key])
    define(curator, "consults", relationships=["Consultant"])
    define(curator, "in_favour", conditions=[{"question": "favourable", "answers": ["yes"], "wanted": True}])
    code(both, "late", company("late"), favourable="yes")
    code(both, "skipped")
    early = "coded before it existed"
    columns = ("ghost", "ghost_unknown", "consults", "in_favour", "favourable", "favourable_unknown")
    assert cells(table(tmp_path), *columns) == {
        "early": ("", early, "1", "", "", early),
        "late": ("0", "", "1", "1", "yes", ""),
        "skipped": ("0", "", "0", "", "", "not answered"),
    }
    code(both, "early", company("early"), favourable="no")
    assert cells(table(tmp_path), *columns)["early"] == ("0", "", "1", "0", "no", "")


def test_organisations_are_counted_by_family(tmp_path, both, curator):
    load_articles(tmp_path, ["old", "new"])
    load(tmp_path, "article_id,year\nold,2005\nnew,2015\n")
    for each in ("old", "new"):
        code(both, each, company(each), company(each, "Quillotex"), company(each, "Quillotex", "Equity"))
    assert "industry_tie_fam" not in table(tmp_path)["old"]
    set_parent(by(curator), cluster("Quillotex").version, cluster("Zorvane").version, 2010)
    columns = [f"industry_tie{ending}" for ending in ("", "_orgs", "_fam", "_now")]
    assert cells(table(tmp_path), *columns) == {"old": ("3", "2", "2", "1"), "new": ("3", "2", "1", "1")}
    assert cells(table(tmp_path, "author_table"), *columns)["Ash"] == ("6", "2", "2", "1")


def test_an_author_is_counted_over_the_articles_that_are_known(tmp_path, both):
    load_articles(tmp_path, ["A", "B"])
    load_articles(tmp_path, ["C"], authors=["Ash2", "Cedar"])
    load_articles(tmp_path, ["D"], authors=["Ash", "Dogwood"])
    load_articles(tmp_path, ["E"], authors=["Elm"])
    load(tmp_path, "author_id,same_as\nAsh2,Ash\n")
    code(both, "A", company("A"), university("A"), sponsor("A"), sponsor("A", "Quillotex"))
    code(both[:1], "B", company("B", author="Birch"))
    code(both[1:], "B")
    code(both, "C", company("C", author="Ash2"))
    code(both, "D", company("D"), sponsor("D"), interests_status="held_elsewhere")
    rows = table(tmp_path, "author_table")
    ash = rows.pop("Ash", None) or rows.pop("Ash2")
    columns = ("n_articles", "n_analysed", "any_tie_known", "any_tie_tied", *COUNTS, "any_tie_max")
    assert cells(rows | {"Ash": ash}, *columns) == {
        "Ash": ("4", "4", "3", "2", "3", "2", "3", "3"),
        "Birch": ("2", "2", "2", "0", "0", "0", "2", "1"),
        "Cedar": ("1", "1", "1", "0", "0", "0", "0", "0"),
        "Dogwood": ("1", "1", "0", "", "", "", "1", ""),
        "Elm": ("1", "0", "0", "", "", "", "", ""),
    }


@pytest.fixture
def awkward(tmp_path, both, curator):
    sheet = io.StringIO()
    header = ["article_id", "statement", "Any tie", "in", "2019 IF", "Größe", "abstract", "essay", "year", "x" * 40]
    first = ["A1", "None.", "=1+1", "two\nlines", "-1.5", "007", "Long.", "word " * 500, "2019 Mar", "other_coder"]
    csv.writer(sheet).writerows([header, first, ["A2", "None.", "", "", "NA", "12", "", "", "in press", ""]])
    load(tmp_path, sheet.getvalue(), AUTHORS)
    ask(curator, "Sample size", form="number")
    ask(curator, "Remark", form="text")
    ask(curator, "Who uses it", "Doctors", "Nurses", key="who")
    define(curator, "user")
    code(both, "A1", entry("A1", "Zorvane", author="p1"), sample_size="-2.50", remark="@home\r\nand away", who="nurses")


def test_it_is_clean_for_other_programs(tmp_path, awkward):
    rows = table(tmp_path)
    header = list(rows["A1"])
    assert header[0] == "article_id" and not {"abstract", "essay", "statement"} & set(header)
    assert all(re.fullmatch("[a-z][a-z0-9_]{0,31}", name) for name in header)
    assert len((tmp_path / "exported.csv").read_text(encoding="utf-8").splitlines()) == 3
    columns = ("any_tie", "any_tie_2", "x_in", "x_2019_if", "grosse", "year", "sample_size", "remark")
    assert cells(rows, *columns) == {
        "A1": ("1", "'=1+1", "two lines", "-1.5", "007", "2019", "-2.5", "'@home and away"),
        "A2": ("", "", "", "", "12", "", "", ""),
    }
    coi("export", "article_table", "--out", tmp_path / "table.xlsx")
    names, first, _ = (
        CalamineWorkbook.from_path(tmp_path / "table.xlsx").get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    assert [first[names.index(each)] for each in columns[:7]] == [1, "=1+1", "two lines", -1.5, "007", 2019, -2.5]


def test_the_bundle_describes_every_column_and_names_no_coder(awkward):
    write_bundle(file := io.BytesIO())
    with zipfile.ZipFile(file) as bundle:
        texts = {name: bundle.read(name).decode("utf-8-sig") for name in bundle.namelist()}
    entries = {
        (r["file"], r["column"]): r["meaning"] for r in csv.DictReader(io.StringIO(texts["data_dictionary.csv"]))
    }
    for name in ("article_table.csv", "author_table.csv"):
        assert all(entries[name, column] for column in texts[name].splitlines()[0].split(","))
    assert "“2019 IF”" in entries["article_table.csv", "x_2019_if"]
    assert "nurses (Nurses)" in entries["article_table.csv", "who"] and "nurses" in texts["article_table.csv"]
    assert "other_coder" not in texts["article_table.csv"]


def test_curators_download_them_from_the_page_and_the_api(awkward, coder, curator):
    token = coi("token", "script", "--role", "curator").split()[-1]
    for what, first in (("article_table", b"article_id,"), ("author_table", b"author_id,")):
        assert client_of(coder).get(f"/export/{what}.csv").status_code == 403
        page = client_of(curator).get(f"/export/{what}.csv")
        api = client_of(curator).get(f"/api/exports/{what}.csv", headers={"Authorization": f"Bearer {token}"})
        assert (content := page.getvalue())[3:].startswith(first) and api.getvalue() == content
        assert f"{what}-provisional.csv" in page["Content-Disposition"]


def test_an_empty_study_has_headers_and_no_rows(tmp_path, db):
    assert export(tmp_path, "article_table") == export(tmp_path, "author_table") == []


def test_neither_loads_back_as_fields(tmp_path, awkward):
    for what in ("article_table", "author_table"):
        export(tmp_path, what)
        with pytest.raises(CommandError, match="exported"):
            coi("load", tmp_path / "exported.csv")
