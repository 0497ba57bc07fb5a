import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from curation.models import Article, Relation
from tests.curation.loading import ARTICLES, coi, export, load

pytestmark = pytest.mark.django_db

SHEET = "Erklärungen 2024\n\nNr;Wortlaut;Wer;Art;Firma;Intern\n1;Zeta paid.;ana;Funded the study;Zeta;x\n"
MEANT = {"Nr": "article_id", "Wortlaut": "statement", "Wer": "coder", "Art": "relationship", "Firma": "organisation"}


def options(**meanings):
    return [f"--column={heading}={column}" for heading, column in meanings.items()]


def test_unknown_headings_are_read_as_said(tmp_path):
    load(tmp_path, SHEET, options=options(**MEANT, INTERN="ignore"))
    assert export(tmp_path, "articles") == [{"article_id": "1", "statement": "Zeta paid."}]
    assert [(row["coder"], row["organisation"]) for row in export(tmp_path, "codings")] == [("ana", "Zeta")]


def test_a_meaning_outranks_a_known_heading_and_can_be_for_one_file(tmp_path):
    meanings = options(**{"file0.csv:Ref": "article_id", "Ref": "DOI"})
    load(tmp_path, "Ref,article_id,statement\nR1,9,None.\n", "article_id,Ref\nR1,10.1000/x\n", options=meanings)
    assert Article.objects.get(identifier="R1").fields == {"article_id (other)": "9", "doi": "10.1000/x"}


@pytest.mark.parametrize(
    "meanings, message",
    [
        ({"statement": "prose"}, '"prose" is not one of the columns: article_id'),
        ({"Wortlaut": "statement"}, 'No table has a column headed "wortlaut"'),
        ({"statement": "title", "article_id": "title"}, "two columns cannot both be title"),
        ({"statement": ""}, "--column needs the form"),
    ],
)
def test_a_meaning_that_cannot_hold_is_refused(tmp_path, meanings, message):
    with pytest.raises(CommandError, match=message):
        load(tmp_path, ARTICLES, options=options(**meanings))


def test_a_list_of_names_takes_meanings_too(tmp_path):
    (tmp_path / "names.csv").write_text("Firma;Zahl\nZeta Pharma;1\nZeta Pharma Inc;5\n")
    coi("cluster_names", tmp_path / "names.csv", "--out", tmp_path / "out.csv", *options(Firma="name", Zahl="count"))
    assert "Zeta Pharma,1,Zeta Pharma Inc," in (tmp_path / "out.csv").read_text()


@pytest.mark.parametrize("separator", ";\t|")
def test_an_unknown_header_is_found_above_prose(tmp_path, separator):
    prose = "Ash advises Zeta, Orbis, Lyra and Nova, " * 4
    rows = [["Erklärungen, 2024"], ["Nr", "Wortlaut"], ["1", f"{prose}company, and more."], ["2", prose]]
    with pytest.raises(CommandError, match=r'Its header reads "Nr, Wortlaut"'):
        load(tmp_path, "".join(separator.join(row) + "\n" for row in rows))


def test_the_preview_asks_what_the_columns_mean(client, admin, run_jobs):
    client.force_login(admin)
    response = client.post("/load/", {"files": [SimpleUploadedFile("team.csv", SHEET.encode())]}, follow=True)
    assert 'value="team.csv:Wortlaut"' in response.text
    assert 'name="load"' not in response.text
    url, answers = (
        response.request["PATH_INFO"],
        {"heading": [f"team.csv:{h}" for h in MEANT], "column": MEANT.values()},
    )
    preview = client.post(url, answers).text
    assert "<option selected>statement</option>" in preview
    assert 'name="load"' in preview
    client.post(url, {**answers, "load": ""})
    run_jobs()
    assert Relation.objects.get().typed == "Zeta"
