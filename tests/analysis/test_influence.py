import csv
import re
import subprocess
import sys
from html import unescape

import pytest
from django.core.management import CommandError
from django.db import transaction

from analysis.actions import influence as action
from analysis.models import Efficiency, InfluenceRun
from analysis.queries.influence import changes_since, coverage_sheet, latest_run
from analysis.queries.ties import publications
from curation import jobs
from curation.actions import clusters, gold
from curation.actions.undo import undo
from curation.models import Cluster, Job
from tests.curation.loading import coi, load
from tests.curation.study import by, cluster, load_codings, recluster, seen
from tests.site.waiting import wait_until

pytestmark = pytest.mark.django_db

ROWS = [
    ("A1", "ana", "Zorvane", "Consultant", "Ash", "corporation"),
    ("A1", "ana", "Zorvane", "Equity", "Ash", "corporation"),
    ("A1", "ana", "Zorvane", "Consultant", "Birch", "corporation"),
    ("A1", "ana", "Zorvane", "Consultant", "Unscored", "corporation"),
    ("A1", "ana", "Zorvane", "Funded the study", "", "corporation"),
    ("A1", "ana", "Unspecified entity", "Consultant", "Birch"),
    ("A2", "ana", "Zorvane", "Consultant", "Ash", "corporation"),
    ("A2", "ana", "<b>Quillotex</b> Trust", "Award", "Cole", "foundation"),
    ("A2", "ana", "", "", "Untied"),
    ("A3", "ana", "Zorvane", "Consultant", "Ash", "corporation"),
    ("UNDATED", "ana", "Zorvane", "Consultant", "Cole", "corporation"),
]
YEARS = "article_id,year\nA1,2014\nA2,2014\nA3,2009\n"
H = "author_id,year,h_index\nAsh,2014,10\nBirch,2014,5\nCole,2014,0\nUntied,2014,20\nHidden,2014,99\nAsh,2009,0\n"
SETTINGS = {"graphs": 50, "minimum": 1, "seed": 3}


def build(folder, rows=ROWS):
    load_codings(folder, rows)
    load_codings(folder, [("OPEN", "ana", "Zorvane", "Consultant", "Hidden")], options=["--require", 2])
    load(folder, YEARS + "OPEN,2014\n", H)
    recluster()


@pytest.fixture
def study(tmp_path, client, curator):
    build(tmp_path)
    client.force_login(curator)


def influence(folder, *options):
    said = coi("influence", "--out", folder / "out.csv", "--graphs", 50, "--minimum", 1, *options)
    with (folder / "out.csv").open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file)), said


def test_what_counts_as_an_engagement_and_who_is_in_the_pool(study, tmp_path):
    rows, said = influence(tmp_path)
    assert ",".join(rows[0]).startswith("null_model,year,cluster,type,engagements,efficiency,p_value,")
    zorvane, trust = (str(cluster(text).pk) for text in ("Zorvane", "<b>Quillotex</b> Trust"))
    expected = [
        # Every h-index of that year is zero, so the efficiency is undefined.
        ["2009", zorvane, "corporation", "1", ""],
        ["2014", zorvane, "corporation", "2", str((10 + 5) / (20 + 10))],
        ["2014", trust, "foundation", "1", "0.0"],
    ]
    assert [list(row.values())[:6] for row in rows] == [[m, *row] for m in ("degree", "semi") for row in expected]
    assert list(coverage_sheet(latest_run()).rows)[1] == [2014, 2, 5, 4, 1, 3, 1, 42]
    assert all(part in said for part in ("Provisional", "1 article with no year", "1 of 6 authors", "seed 1"))
    assert len(influence(tmp_path, "--minimum", 2)[0]) == 2
    rows, said = influence(tmp_path, "--minimum", 16)
    assert not rows and "No organisation has 16 engagements" in said


def test_the_order_of_rows_changes_nothing(tmp_path):
    twins = [("A2", "ana", name, "Award", "Birch", "foundation") for name in ("Marrow Fund", "Yewtree Charity")]
    results = []
    for rows in ([*ROWS, *twins], [*ROWS, *twins][::-1]):
        with transaction.atomic():
            build(tmp_path, rows)
            results.append(([row | {"cluster": ""} for row in influence(tmp_path)[0]], latest_run().types))
            transaction.set_rollback(True)
    assert results[0] == results[1]


def test_the_page_and_the_command_say_what_to_load(tmp_path, client, curator):
    client.force_login(curator)
    steps = [
        ("No article has all its codings", lambda: load_codings(tmp_path, ROWS)),
        ("columns article_id and year", lambda: load(tmp_path, YEARS)),
        ("columns author_id, year and h_index", lambda: load(tmp_path, "author_id,year,h_index\nAsh,1999,1\n")),
        ("h_index for 2009, 2014", lambda: load(tmp_path, "author_id,year,h_index\nNobody,2014,1\n")),
        ("share their author_id", lambda: None),
    ]
    for advice, remedy in steps:
        with pytest.raises(CommandError, match=advice):
            influence(tmp_path)
        assert advice in client.get("/influence/").text
        assert client.get("/influence/coverage/").status_code == 200
        remedy()
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("given", [{"graphs": 0}, {"graphs": 10**9}, {"seed": -1}, {"minimum": "many"}])
def test_bad_settings_start_nothing(study, client, tmp_path, given):
    assert "notice error" in client.post("/influence/start/", SETTINGS | given, follow=True).text
    with pytest.raises(CommandError):
        influence(tmp_path, *(f"--{name}={value}" for name, value in given.items()))
    assert not Job.objects.filter(kind="influence").exists()


def test_a_curator_runs_it_once_and_every_link_opens(study, client, run_jobs):
    Cluster.objects.filter(type="foundation").update(type_source="predicted")
    assert "No result yet" in client.get("/influence/").text
    for _ in range(2):
        assert "Waiting for its turn" in client.post("/influence/start/", SETTINGS, follow=True).text
    run_jobs()
    assert InfluenceRun.objects.count() == 1 and client.get("/influence/progress/")["HX-Redirect"] == "/influence/"
    page = client.get("/influence/").text
    assert all(part in page for part in ("not proof", "Up to date", "seed 3", "1 predicted", "foundation, predicted"))
    links = {unescape(link) for link in re.findall(r'href="(/influence/[^"]*)"', page)}
    answers = {link: client.get(link) for link in links}
    assert len(links) > 20 and all(answer.status_code == 200 for answer in answers.values())
    assert not any(b"<b>Quillotex" in answer.content for link, answer in answers.items() if "/tables/" not in link)

    listed = client.get(f"/influence/{latest_run().pk}/", {"year": 2014, "type": "corporation", "order": "semi_p"})
    [row] = listed.context["page"]
    authors = client.get(row.get_absolute_url()).context["authors"]
    assert [(each["name"], each["h"], list(map(str, each["articles"]))) for each in authors] == [
        ("Ash", 10, ["A1", "A2"]), ("Birch", 5, ["A1"]), ("Unscored", None, ["A1"]),
    ]  # fmt: skip


def test_the_list_of_missing_values_loads_once_filled_in(study, client, tmp_path):
    missing = client.get("/influence/coverage/missing.csv").getvalue().decode("utf-8-sig")
    assert missing.splitlines()[1:] == ["Unscored,Unscored,2014,"]
    load(tmp_path, missing.rstrip() + "7\n")
    assert "Every author has one" in client.get("/influence/coverage/").text


def test_a_result_knows_when_it_is_out_of_date(study, client, curator, tmp_path):
    def after(change):
        influence(tmp_path, "--graphs", 1)
        change()
        return "; ".join(changes_since(latest_run(), publications()))

    assert not after(lambda: load(tmp_path, YEARS, H))
    assert not after(lambda: load_codings(tmp_path, [("OPEN", "ana", "Secret", "Consultant", "Hidden")]))
    assert after(lambda: load(tmp_path, H.replace("Birch,2014,5", "Birch,2014,6"))) == "h-indices"
    assert "their years" in after(lambda: load(tmp_path, YEARS.replace("2009", "2014")))
    assert "codings" in after(lambda: load_codings(tmp_path, [("A3", "ana", "Zorvane", "Equity")]))
    assert "recluster" in after(recluster)
    assert not after(lambda: gold.start(by(curator)))
    assert not after(lambda: undo(by(curator)))
    assert after(lambda: clusters.accept(by(curator), seen("Zorvane"))) == "decisions"
    assert after(lambda: undo(by(curator))) == "decisions"
    page = client.get("/influence/").text
    assert "Out of date" in page and "1 standing decision, up to" in page
    assert "earlier result" in client.get(InfluenceRun.objects.first().get_absolute_url()).text


def test_a_run_that_stops_while_storing_is_never_shown(study, client, tmp_path, monkeypatch):
    with monkeypatch.context() as patch, pytest.raises(CommandError):
        patch.setattr(action, "_outcome", lambda run: 1 / 0)
        influence(tmp_path)
    assert latest_run() is None and client.get(Efficiency.objects.first().get_absolute_url()).status_code == 404
    influence(tmp_path)
    assert InfluenceRun.objects.count() == 1 and Efficiency.objects.count() == 3


@pytest.mark.django_db(transaction=True)
def test_a_worker_keeps_its_heartbeat_and_obeys_cancel_while_it_shuffles(tmp_path, client, curator, start_worker):
    ties = "".join(f"A1,Ties.,ana,p{n % 2003},Consultant,Firm {n % 7}\n" for n in range(10_000))
    load(tmp_path, "article_id,statement,coder,author_id,relationship,organisation\n" + ties)
    load(tmp_path, "article_id,year\nA1,2014\n", "author_id,year,h\n" + "".join(f"p{n},2014,1\n" for n in range(2003)))
    start_worker(NUMBA_NUM_THREADS="1")
    job = action.start(curator, SETTINGS | {"graphs": 10_000})
    shuffling = Job.objects.filter(pk=job.pk, stage__startswith="Degree", progress__gt=0.1)
    wait_until(shuffling.exists)
    wait_until(shuffling.filter(heartbeat_at__gt=shuffling.get().heartbeat_at).exists)
    assert action.start(curator, SETTINGS | {"graphs": 10_000}) == job
    client.force_login(curator)
    client.post(f"/influence/cancel/{job.pk}/")
    wait_until(Job.objects.filter(pk=job.pk, state="cancelled").exists)
    assert "Semi" not in Job.objects.get(pk=job.pk).log and not InfluenceRun.objects.exists()
    assert "Cancelled" in client.get("/influence/").text


def test_a_curator_cannot_cancel_anothers_run(study, client, admin):
    job = action.start(admin, SETTINGS)
    assert client.post(f"/influence/cancel/{job.pk}/").status_code == 403
    jobs.cancel(admin, job)
    assert job.state == "cancelled"


def test_pages_do_not_import_numba():
    script = "import django, sys; django.setup(); import coi_site.urls; sys.exit('numba' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)
