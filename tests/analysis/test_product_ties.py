import pytest

from curation.actions import clusters
from curation.actions.focus import match_maker
from curation.actions.parents import set_parent
from curation.actions.store_coding import store_coding
from curation.actions.undo import undo
from curation.actions.writing import study_transaction
from curation.jobs.follow_focus import read_now
from curation.models import User
from curation.queries.focus import focus_progress, in_queue_order
from curation.queries.makers import matched_makers
from tests.curation.desk import article, client_of, entry
from tests.curation.loading import coi, export, load
from tests.curation.study import by, cluster, load_codings, load_names, name, post, recluster, seen
from tests.curation.terms import STUDIES_ZORVASTATIN, answer, load_study

pytestmark = pytest.mark.django_db


def report(folder, *columns):
    return [tuple(row[column] for column in ("article_id", *columns)) for row in export(folder, "product_ties")]


def study_zorvastatin(folder, identifier, year=""):
    load(folder, f"article_id,title,abstract,year\n{identifier},{STUDIES_ZORVASTATIN},{year}\n")


def test_it_lists_ties_to_the_maker_of_a_focus_under_any_spelling(tmp_path, coder):
    load_study(tmp_path)
    columns = ("term", "focus_status", "maker", "maker_match", "author_name", "organisation")
    assert report(tmp_path, *columns) == [
        ("A1", "zorvastatin", "predicted", "Zorvane", "spelt", "Ash", "Zorvane Inc"),
        ("A2", "quillomab", "predicted", "Quillotex, Inc.", "guessed", "", "Quillotex"),
    ]
    answer(coder, "A1", D1=False, D2=True)
    assert report(tmp_path, "focus_status", "author_name") == [("A1", "confirmed", "Birch"), ("A2", "predicted", "")]


def test_the_page_filters_and_links_to_evidence(tmp_path, coder, curator):
    load_study(tmp_path)
    answer(coder, "A1", D1=True)
    client = client_of(coder)

    def listed(query):
        return [each["article"].identifier for each in client.get(f"/product-ties/?{query}").context["products"]]

    assert listed("") == ["A1", "A2"] and listed("status=confirmed") == ["A1"]
    assert listed("subject=studies") == listed("q=marbrelle") == ["A2"]
    page = client.get("/product-ties/")
    assert "Marbrelle" in page.context["unmatched"]
    assert "<mark>Zorvane Inc</mark>" in client.get(page.context["products"][0]["ties"][0][-1]).text
    assert client.get("/product-ties/?status=sure").status_code == 400
    assert client.get("/product-ties/download.csv").status_code == 403
    download = client_of(curator).get("/product-ties/download.csv?status=predicted").getvalue()
    assert b"A2" in download and b"A1" not in download


def test_it_uses_only_settled_ties_and_says_what_it_lacks(tmp_path):
    load_study(tmp_path)
    load_codings(tmp_path, [("OPEN", "ana", "Zorvane")], options=["--require", 2])
    load_codings(tmp_path, [("DISPUTED", "ana", "Zorvane"), ("DISPUTED", "ben", "Hawthrex")])
    study_zorvastatin(tmp_path, "OPEN")
    study_zorvastatin(tmp_path, "DISPUTED")
    assert report(tmp_path) == [("A1",), ("A2",)]
    said = coi("export", "product_ties", "--out", tmp_path / "ties.csv")
    assert "Provisional: it leaves out 1 open article" in said and "“Marbrelle”" in said


def test_a_family_counts_from_the_year_in_which_it_came_together(tmp_path, coder, curator):
    load_study(tmp_path)
    load_codings(tmp_path, [("EARLY", "ana", "Hawthrex"), ("LATE", "ana", "Hawthrex"), ("LATE", "ana", "Orbisant")])
    study_zorvastatin(tmp_path, "EARLY", 2010)
    study_zorvastatin(tmp_path, "LATE", 2020)
    set_parent(by(curator), cluster("Hawthrex").version, cluster("Zorvane").version, 2015)
    assert report(tmp_path, "route")[2:] == [("LATE", "subsidiary")]
    counts = [client_of(coder).get(f"/product-ties/?family={how}").context["tied"] for how in ("none", "", "parents")]
    assert counts == [2, 3, 4]
    set_parent(by(curator), cluster("Zorvane").version, cluster("Orbisant").version)
    assert ("LATE", "parent") in report(tmp_path, "route")


def test_a_maker_follows_the_clusters(tmp_path, coder):
    load_study(tmp_path)
    clusters.eject(by(coder), seen("Zorvane"), name("Zorvane Inc").pk)
    assert report(tmp_path) == [("A2",)]


def test_two_makers_in_one_name_both_count_unless_the_whole_is_better_known(tmp_path):
    load_names(tmp_path, {"Zorvane": 3, "Quillotex": 3, "Dunn": 1, "Marrow": 1, "Dunn and Marrow": 2})
    load(tmp_path, 'id,name,maker\n1,alfin,"Zorvane, Quillotex"\n2,borex,Dunn and Marrow\n')
    matched = matched_makers(["Zorvane, Quillotex", "Dunn and Marrow"])
    assert [each.clusters for each in matched.values()] == [
        [cluster("Zorvane").pk, cluster("Quillotex").pk],
        [cluster("Dunn and Marrow").pk],
    ]


def test_a_curator_outranks_the_match_until_it_is_undone(tmp_path, coder, curator):
    load_study(tmp_path)
    fields = {"maker": "Zorvane", "was": 0, "names": [name("Quillotex").pk]}
    assert post(client_of(coder), "maker", **fields).status_code == 403
    client = client_of(curator)
    assert post(client, "maker", **fields | {"names": [10**9]}).status_code == 400
    assert post(client, "maker", **fields | {"maker": "Unlisted"}).status_code == 409
    first, again = (post(client, "maker", key="one", **fields).json() for _ in range(2))
    assert first == again and post(client, "maker", **fields).status_code == 409
    recluster()
    assert report(tmp_path, "maker_match", "organisation")[0] == ("A1", "decided", "Quillotex")

    match_maker(by(curator), "Zorvane", first["id"], [])
    assert report(tmp_path) == [("A2",)]
    assert [row["match"].maker for row in client.get("/terms/makers/?how=decided").context["rows"]] == ["Zorvane"]
    undo(by(curator))
    undo(by(curator))
    assert report(tmp_path, "organisation")[0] == ("A1", "Zorvane Inc")


def test_an_open_articles_name_matches_no_maker(tmp_path, curator):
    load_study(tmp_path)
    load_codings(tmp_path, [("OPEN", "ana", "Marbrelle"), ("OPEN", "ana", "Marbrelle Ltd")], options=["--require", 2])
    read_now()
    [row] = client_of(curator).get("/terms/makers/?q=marbrelle").context["rows"]
    assert row["clusters"] == row["guesses"] == []


def test_an_excluded_article_is_in_neither_the_report_nor_the_queue(tmp_path, coder):
    load_study(tmp_path)
    with study_transaction() as study:
        ties = [entry("A1", "Zorvane Inc")]
        store_coding(study, article("A1"), User.objects.get(username="ana"), ties, answers={"exclude": "duplicate"})
    assert report(tmp_path) == [("A2",)]
    assert "1 excluded article" in client_of(coder).get("/product-ties/").text
    assert list(in_queue_order()) == [article("A2").pk] and focus_progress() == (1, 1)
