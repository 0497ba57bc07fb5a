import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from curation.actions import load as loading
from curation.models import Author, HIndex
from tests.curation.loading import ARTICLES, AUTHORS, coi, export, load

pytestmark = pytest.mark.django_db

HEADER = "author_id,year,h_index\n"
CLEAN = HEADER + "p1,2014,12\np2,2014,0\n"
STORED = {("p1", 2014, 12), ("p2", 2014, 0)}


def stored():
    return set(HIndex.with_staged.values_list("author", "year", "value"))


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "From Scopus\n\nYear;H-Index;Scopus Author ID\n2014;12,0;p1\n;;\n2014;0; p2 \n",
        ",id,name,year,h index\n0,p1,Ash,2014.0,12.0\n1,p2,Birch,2014.0,0.0\n2,p3,Cole,2014.0,\n",
        CLEAN + "p1,2014,12\np3,2014,NA\np4,2014,#N/A\np5,2014,-\n",
        '{"author_id": "p1", "year": 2014, "h_index": 12}\n{"author_id": "p2", "year": 2014, "h_index": 0}\n',
    ],
)
def test_files_as_people_save_them(tmp_path, text):
    load(tmp_path, text)
    assert stored() == STORED


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN + "p3,2014,-1\n", 'row 4, column h_index: "-1" is not a whole number'),
        (CLEAN + "p3,2014,2.5\n", "not a whole number"),
        (CLEAN + "p3,2014,2014\n", "from 0 to 999"),
        (CLEAN + "p3,14,2\n", '"14" is not a year'),
        (CLEAN + ",2014,2\n", "needs its author's identifier"),
        (CLEAN + "1.27897E+10,2014,2\n", "has rounded this identifier"),
        (CLEAN + "p1,2014,13\n", 'author "p1" has 12 for 2014 at file2.csv, row 2'),
        ("author_id,h_index\np1,3\n", "it has h-indices, but no year column"),
        ("author_name,year,h_index\nAsh,2014,3\n", "but no author_id column"),
    ],
)
def test_a_bad_file_loads_nothing(tmp_path, text, message):
    with pytest.raises(CommandError, match=message):
        load(tmp_path, ARTICLES, AUTHORS, text)
    assert not stored() and not Author.objects.exists()


def test_loading_twice_correcting_and_exporting(tmp_path):
    assert "No article lists 1 of the 3 authors" in load(tmp_path, CLEAN + "p9,2014,1\n", ARTICLES, AUTHORS)
    assert "nothing changed" in load(tmp_path, CLEAN)
    assert "1 new; 1 updated" in load(tmp_path, HEADER + "p1,2014,13\np1,2015,14\np2,2014,\n")
    assert stored() == {("p1", 2014, 13), ("p1", 2015, 14), ("p2", 2014, 0), ("p9", 2014, 1)}
    assert export(tmp_path, "h_indices")[0] == {"author_id": "p1", "year": "2014", "h_index": "13"}
    coi("export", "h_indices", "--out", tmp_path / "h.xlsx")
    assert "4 unchanged" in coi("load", tmp_path / "h.xlsx")


def test_an_import_that_fails_at_the_end_leaves_the_old_values(tmp_path, monkeypatch):
    load(tmp_path, CLEAN)
    monkeypatch.setattr(loading, "update_rows", lambda *arguments: 1 / 0)
    with pytest.raises(CommandError):
        load(tmp_path, HEADER + "p1,2014,13\np3,2014,1\n")
    assert stored() == STORED


def test_in_an_author_list_it_is_only_a_field(tmp_path):
    load(tmp_path, ARTICLES, "article_id,author_id,year,h_index\nA1,p1,2014,3\n")
    assert not stored() and Author.objects.get().fields["h_index"] == "3"


def test_the_upload_page_takes_them(client, admin, run_jobs):
    client.force_login(admin)
    preview = client.post("/load/", {"files": [SimpleUploadedFile("h.csv", CLEAN.encode())]}, follow=True)
    assert "2 new" in preview.text and not stored()
    client.post(preview.request["PATH_INFO"], {"load": ""})
    run_jobs()
    assert stored() == STORED
