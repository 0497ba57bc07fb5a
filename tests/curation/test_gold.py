import csv
import io

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError

from curation.models import GoldCluster, GoldSearch, GoldStep
from curation.queries.gold import Standard, live_gold
from tests.curation.gold import GOLD, NAMES, finish, gold, mark, roles, start
from tests.curation.loading import export, load
from tests.curation.study import load_codings, load_names, name, post, recluster


@pytest.fixture(autouse=True)
def study(tmp_path, client, admin):
    load_names(tmp_path, NAMES)
    client.force_login(admin)


@pytest.mark.parametrize(
    ("query", "method", "found"),
    [
        ("rvane l", "substring", {"Zorvane Ltd"}),
        ("marb heart", "token", {"Marbrelle Heart Institute", "Institute of the Heart, Marbrelle"}),
        ("M.H.I.", "acronym", {"Marbrelle Heart Institute"}),
        ("Marbrelle Heart Institute", "acronym", {"MHI"}),
        ("Quilotex", "fuzzy", {"Quillotex", "Quillotex Ltd"}),
        ("?!", "", set()),
    ],
)
def test_each_way_of_searching(client, query, method, found):
    cluster = start(client, "Dunmarrow")
    rows = client.get(f"/gold/{cluster}/", {"q": query, "method": method}).context["results"]
    assert {row.text for row in rows} == found
    for _ in range(2):
        client.post(f"/gold/{cluster}/searched/", query_params={"q": query, "method": method})
    assert list(GoldSearch.objects.values_list("query", "method", "found")) == [(query, method, len(found))]


def test_more_like_these_follows_the_members(client):
    cluster = start(client, "MHI")
    assert [row.text for row in client.get(f"/gold/{cluster}/").context["similar"]] == ["Marbrelle Heart Institute"]
    mark(client, cluster, "Marbrelle Heart Institute")
    page = client.get(f"/gold/{cluster}/")
    assert [row.text for row in page.context["similar"]] == ["Institute of the Heart, Marbrelle"]
    assert "/organisations/1" not in page.text and "/names/" not in page.text


def test_a_seed_is_drawn_from_the_type_until_none_is_left(tmp_path, client):
    load_codings(tmp_path, [("T", "ana", "Vellacourt Infirmary", "Consultant", "Ash", "hospital")])
    assert post(client, "gold_start", type="hospital").status_code == 200
    drawn = GoldCluster.objects.values_list("origin", "source", "drawn_type", "drawn_from").get()
    assert drawn == ("drawn", "Vellacourt Infirmary", "hospital", 1)
    assert "left to draw" in post(client, "gold_start", type="hospital").text
    assert post(client, "gold_start", type="planet").status_code == 400


def test_gestures_are_safe_when_repeated_stale_or_wrong(client, coder):
    cluster = start(client, "Zorvane")
    assert len({mark(client, cluster, "Zorvnae", key="same").json()["id"] for _ in range(2)}) == 1
    assert mark(client, cluster, "Zorvnae", "unsure").status_code == 409
    assert mark(client, cluster, "MHI", "king").status_code == 400
    assert finish(client, cluster, seen=[name("Zorvane").pk]).status_code == 409
    assert finish(client, cluster, names_version="older").status_code == 409
    assert post(client, "gold_describe", cluster=cluster, was=["Other", ""], label="Z", type="").status_code == 409
    client.force_login(coder)
    assert {mark(client, cluster, "MHI").status_code, post(client, "gold_start").status_code} == {403}
    assert "Zorv" not in client.get("/history/").text
    assert roles(cluster) == {"Zorvane": "member", "Zorvnae": "member"}


def test_undo_and_redo_add_to_the_history(client):
    cluster = start(client, "Zorvane")
    marked = mark(client, cluster, "Zorvnae").json()["id"]
    post(client, "undo")
    assert roles(cluster) == {"Zorvane": "member"}
    post(client, "redo", decision_id=marked)
    assert "Zorvnae" in roles(cluster) and GoldStep.objects.count() == 3
    post(client, "gold_discard", cluster=cluster)
    assert live_gold() == [] and mark(client, cluster, "MHI").status_code == 409
    post(client, "undo")
    assert len(live_gold()) == 1


def test_a_name_is_a_member_of_one_cluster_even_after_an_undo(client):
    first, second = start(client, "Zorvane"), start(client, "Quillotex")
    mark(client, first, "MHI")
    assert "is a member of the gold cluster" in mark(client, second, "MHI").json()["message"]
    freed = mark(client, first, "MHI", "", was="member").json()["id"]
    mark(client, second, "MHI")
    post(client, "undo", decision_id=freed)
    assert (roles(first)["MHI"], roles(second)["MHI"]) == ("rejected", "member")


def test_later_look_alikes_flag_the_cluster_and_are_no_errors(tmp_path, client):
    load(tmp_path, GOLD)
    load_names(tmp_path, {"Quillotex Inc": 1, "Hawthrex": 1}, prefix="L")
    recluster()
    cluster = gold("Quillotex")

    def flags_and_errors():
        matches = {row[0].state.id: row[1] for row in client.get("/metrics/").context["page"]}
        return client.get("/gold/").context["flagged"], matches[cluster][0].included

    assert flags_and_errors() == (1, 0)
    finish(client, cluster)
    assert flags_and_errors() == (0, 1)


def test_a_file_loads_once_and_exports_whole(tmp_path):
    assert "Loaded 2 gold clusters" in load(tmp_path, GOLD)
    assert "nothing new" in load(tmp_path, "My gold\n\n" + GOLD.replace(",", ";").replace("member", "Member"))
    given = csv.DictReader(io.StringIO(GOLD))
    assert sorted(map(str, export(tmp_path, "gold"))) == sorted(map(str, given))
    assert Standard().lacking == 1


def test_a_blind_name_is_one_that_the_study_lacks(tmp_path, client):
    load(tmp_path, GOLD)
    before = [client.get(url).context for url in ("/gold/", f"/gold/{gold('Zorvane')}/")]
    load_codings(tmp_path, [("OPEN", "ana", "Zorvane of Elsewhere")], options=["--require", 2])
    assert client.get("/gold/").context["rows"] == before[0]["rows"]
    assert (
        client.get(f"/gold/{gold('Zorvane')}/").context["lacking"] == before[1]["lacking"] == ["Zorvane of Elsewhere"]
    )
    assert "not in the study" in mark(client, gold("Quillotex"), "Zorvane of Elsewhere", "unsure").text


def test_an_old_file_does_not_undo_a_persons_mark(tmp_path, client):
    load(tmp_path, GOLD)
    mark(client, gold("Zorvane"), "Dunmarrow", "rejected", was="member")
    assert "keeps 1 role" in load(tmp_path, GOLD + "Zorvane,,Zorvane Ltd,member\n")
    assert (roles(gold("Zorvane"))["Dunmarrow"], roles(gold("Zorvane"))["Zorvane Ltd"]) == ("rejected", "member")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("Other,,Zorvane,member", "one gold cluster at most"),
        ("Other,,MHI,maybe", "row 10, column role"),
        ("Other,planet,MHI,member", "not in the codebook"),
        ("Zorvane,hospital,MHI,member", "in an earlier row"),
        (",,MHI,member", "this is blank"),
    ],
)
def test_a_bad_file_loads_nothing(tmp_path, row, message):
    with pytest.raises(CommandError, match=message):
        load(tmp_path, f"{GOLD}{row}\n")
    assert not GoldCluster.objects.exists()


def test_the_upload_page_takes_gold(client, run_jobs):
    preview = client.post("/load/", {"files": [SimpleUploadedFile("gold.csv", GOLD.encode())]}).url
    assert "Gold clusters" in client.get(preview).text
    client.post(preview, {"load": ""})
    run_jobs()
    assert len(live_gold()) == 2
