import csv

import pytest

from analysis.models import InfluenceRun
from analysis.queries.definitions import definition_named
from analysis.queries.overview import Overview
from analysis.queries.selection import Selected, Selection
from curation.models import Author
from tests.curation.desk import client_of
from tests.curation.groups import ARTICLE, accept, full_text, load_files
from tests.curation.loading import coi, export, load
from tests.curation.study import recluster


@pytest.fixture(autouse=True)
def study(tmp_path, curator):
    load_files(tmp_path, {"a.xml": full_text()})
    accept(curator)
    ties = [("Ann Ash", "Zorvane"), ("Maria Garcia", "Zorvane"), ("Garcia, Maria", "Quillotex")]
    rows = "".join(f'{ARTICLE},ana,"{who}",Equity,{organisation}\n' for who, organisation in ties)
    h_indices = "".join(f'"{each.identifier}",2021,{h}\n' for h, each in enumerate(Author.objects.all()))
    load(
        tmp_path,
        f"article_id,coder,author_name,relationship,organisation\n{rows}",
        f"author_id,year,h_index\n{h_indices}",
    )
    recluster()


def test_investigators_are_no_authors_in_the_shares():
    figures = Overview(Selected(Selection()))
    assert (figures.shares["authors"], figures.shares["study_tie"], figures.totals["ties"]) == ((1, 2), (0, 1), 3)
    assert len(Selected(Selection(subject="authors")).ties) == 1


def test_the_network_marks_them(tmp_path, curator):
    edges = {(row["author_name"], row["subject_kind"], row["investigator_ties"]) for row in export(tmp_path, "network")}
    assert edges == {("Ash, Ann", "author", "0"), ("Maria Garcia", "investigator", "1")}
    coi("export", "network", "--out", tmp_path / "n.graphml")
    assert (tmp_path / "n.graphml").read_text().count('<data key="kind">investigator</data>') == 1
    client = client_of(curator)
    page = client.get("/network/").text
    assert "1 author, 1 investigator," in page and "Maria Garcia (investigator)" in page
    assert "of 1 author and 1 investigator" in client.get("/network/ties/").text
    assert (
        "Investigator local:" in client.get("/author/", {"id": Author.objects.get(name="Maria Garcia").identifier}).text
    )


def test_they_are_in_the_influence_pool_only_if_asked_for(tmp_path, curator, run_jobs):
    def engagements(*options):
        coi("influence", "--graphs", 5, "--minimum", 1, "--out", tmp_path / "i.csv", *options)
        with (tmp_path / "i.csv").open(encoding="utf-8-sig") as file:
            return {row["canonical_name"]: row["engagements"] for row in csv.DictReader(file)}

    assert engagements() == {"Zorvane": "1"}
    assert engagements("--investigators") == {"Zorvane": "2", "Quillotex": "1"}
    client = client_of(curator)
    page = client.get("/influence/").text
    assert "with investigators" in page and 'name="investigators"' in page
    client.post("/influence/start/", {"graphs": 5, "minimum": 1, "seed": 2, "investigators": "on"})
    run_jobs()
    runs = InfluenceRun.objects.order_by("id")
    assert [(run.investigators, run.coverage[0]["pool"]) for run in runs] == [(False, 2), (True, 8), (True, 8)]


def test_the_author_table_marks_them_and_the_article_table_does_not_count_them(tmp_path):
    rows = {row["author_name"]: row for row in export(tmp_path, "author_table")}
    assert [row["investigator"] for row in rows.values()] == ["0"] * 2 + ["1"] * 6
    tied = [column for column in rows["Ash, Ann"] if column.endswith("_tied")]
    assert {name for name, row in rows.items() if any(row[each] == "1" for each in tied)} == {
        "Ash, Ann",
        "Maria Garcia",
    }
    assert export(tmp_path, "article_table")[0]["n_authors"] == "2"


def test_a_definition_about_authors_leaves_them_out(tmp_path):
    [row] = export(tmp_path, "article_table")
    assert (row["any_tie"], row["any_tie_orgs"], row["any_tie_authors"]) == ("1", "1", "1")
    assert len(Selected(Selection(definition=definition_named("any_tie"))).ties) == 1
