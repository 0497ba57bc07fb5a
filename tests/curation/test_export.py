import csv
import io

import pytest

from curation.models import Article, Coding, Decision, Name
from curation.queries.exports import EXPORTS
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN, coi, export, load

pytestmark = pytest.mark.django_db


def values(rows, *columns):
    return [tuple(row[column] for column in columns) for row in rows]


def test_codings_are_the_coders_own_current_ones(tmp_path, curator):
    load(tmp_path, ARTICLES, AUTHORS, ANA.replace("Zeta", "Zetta"))
    load(tmp_path, ANA)
    article = Article.objects.first()
    Coding.objects.create(
        article=article, coder=curator, is_consensus=True, codebook_version=1, created_at=curator.date_joined
    )
    assert export(tmp_path, "codings") == list(csv.DictReader(io.StringIO(ANA)))


def test_relations_say_what_they_leave_out(tmp_path):
    load(tmp_path, ARTICLES + "A3,Uncoded.\n", AUTHORS, ANA, BEN)
    columns = ("article_id", "author_name", "relationship", "canonical_name", "type", "basis", "coders")
    assert values(export(tmp_path, "relations"), *columns) == [
        ("A1", "Ash", "Consultant", "Zeta Pharma", "corporation", "disputed article", "ana; ben")
    ]
    said = coi("export", "relations", "--out", tmp_path / "out.csv")
    assert "Provisional: it leaves out 1 open article, and" in said
    assert "1 disputed article, of 3 in all" in said


def test_settled_relations_are_not_provisional(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, ANA)
    assert "Provisional" not in coi("export", "relations", "--out", tmp_path / "out.csv")


def test_dyads_and_clusters_follow_the_recluster(tmp_path):
    load(tmp_path, ARTICLES, AUTHORS, ANA, ANA.replace("ana", "ben").replace("Zeta Pharma", "Zeta Pharma Inc"))
    assert export(tmp_path, "dyads") == []
    coi("recluster")
    [dyad] = export(tmp_path, "dyads")
    assert list(dyad) == ["article_id", "name_a", "name_b", "probability", "state"]
    assert values([dyad], "name_a", "name_b", "state") == [("Zeta Pharma", "Zeta Pharma Inc", "automatic")]
    first, second = export(tmp_path, "clusters")
    assert first["cluster"] == second["cluster"] == str(Name.objects.first().cluster_id)


def test_decisions_spell_out_names_and_undos(tmp_path, coder):
    load(tmp_path, ARTICLES, AUTHORS, BEN)
    ids = list(Name.objects.order_by("text").values_list("id", flat=True))
    merge = Decision.objects.create(kind="merge", user=coder, key="1", summary="Merged", together=[ids])
    undo = Decision.objects.create(kind="undo", user=coder, key="2", summary="Undid it", undoes=merge)
    assert values(export(tmp_path, "decisions"), "user", "together", "undoes", "undone_by") == [
        ("coder", '[["Orbis", "Zeta Pharma"]]', "", str(undo.pk)),
        ("coder", "", str(merge.pk), ""),
    ]


@pytest.mark.parametrize("what", EXPORTS)
def test_the_page_streams_what_the_command_writes(tmp_path, client, curator, what):
    load(tmp_path, ARTICLES, AUTHORS, ANA, BEN)
    client.force_login(curator)
    page = client.get("/export/").text
    assert f'href="/export/{what}.csv"' in page
    assert "Provisional" in page
    response = client.get(f"/export/{what}.csv")
    coi("export", what, "--out", tmp_path / "out.csv")
    assert b"".join(response.streaming_content) == (tmp_path / "out.csv").read_bytes()
    stem = (
        f"{what}-provisional"
        if what in ("relations", "network", "article_table", "author_table", "product_ties")
        else what
    )
    assert response["Content-Disposition"] == f'attachment; filename="{stem}.csv"'


def test_a_table_too_long_for_a_workbook_is_refused(tmp_path, client, curator, monkeypatch):
    load(tmp_path, ARTICLES)
    monkeypatch.setattr("curation.formats.xlsx.MOST_ROWS", 2)
    client.force_login(curator)
    assert "Export it as CSV" in client.get("/export/articles.xlsx", follow=True).text


def test_only_curators_export_and_only_what_exists(client, coder, curator):
    client.force_login(coder)
    assert [client.get(url).status_code for url in ("/export/", "/export/codings.csv")] == [403, 403]
    client.force_login(curator)
    assert [client.get(url).status_code for url in ("/export/users.csv", "/export/codings.pdf")] == [404, 404]
