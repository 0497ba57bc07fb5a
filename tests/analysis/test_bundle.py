import csv
import hashlib
import io
import json
import random
import re
import string
import threading
from zipfile import ZipFile

import pytest
from django.core.management import CommandError
from django.db import connection

from analysis.models import Bundle
from curation.actions import clusters
from curation.actions.answer_doubts import accept_confident
from curation.actions.types import confirm_types
from curation.models import Article, Job, Name
from curation.queries.doubts import confident_clusters, selection_version
from curation.queries.snapshot import snapshot
from curation.queries.types import predicted_clusters
from tests.curation.loading import coi, load
from tests.curation.study import by, cluster, load_codings, load_names, recluster, seen

PEOPLE = ("Annika", "Bertolt", "curator", "sheet_of_annika")
SHEET = """article_id,statement,year,checked by,design,coder,author_id,relationship,organisation,notes
A1,Ash consults for Zorvane.,2014,bertolt,trial,Annika,Ash,Consultant,Zorvane,ask Bertolt
A1,,,,,Bertolt,Ash,Consultant,Zorvane,
A1,,,,,Bertolt,Birch,Equity,Quillotex,
A1,,,,,Annika,,,,an aside
A2,Birch advises ZV Labs.,2014,,cohort,Annika,Birch,Board member,ZV Labs,
A2,,,,,Bertolt,Birch,Board member,ZV Labs,
A3,None.,2015,,trial,Annika,,,,
A3,,,,,Bertolt,,,,
"""


@pytest.fixture
def study(tmp_path, curator):
    (tmp_path / "sheet_of_annika.csv").write_text(SHEET)
    coi("load", tmp_path / "sheet_of_annika.csv")
    load_codings(tmp_path, [("OPEN", "Annika", "Zorvane")], options=["--require", 2])
    load_codings(tmp_path, [("OPEN", "Annika", "Hushmere")])
    recluster()
    clusters.merge(by(curator), seen("Zorvane"), [cluster("ZV Labs").version])
    gold = "entity,type,name,role\nZ,corporation,Zorvane,member\nZ,corporation,ZV Labs,member\n"
    load(tmp_path, gold, "author_id,year,h_index\nAsh,2014,30\nBirch,2014,4\n")
    coi("influence", "--minimum", 1, "--graphs", 100, "--seed", 77)


def files_of(archive):
    with ZipFile(archive) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def bundle(folder):
    coi("bundle", "--out", folder / "bundle.zip")
    return files_of(folder / "bundle.zip")


def rows(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_no_file_names_a_coder_or_shows_an_open_coding(tmp_path, study):
    files = bundle(tmp_path)
    for secret in (*PEOPLE, "Hushmere", "an aside"):
        text = {
            name: content.decode().lower().replace("coi curator", "").replace("coi_curator", "")
            for name, content in files.items()
        }
        assert [name for name in files if secret.lower() in text[name]] == [], secret
    codings = rows(files["codings.csv"])
    first, second = sorted({row["coder"] for row in codings})
    assert {row["coders"] for row in rows(files["relations.csv"])} == {f"{first}; {second}"}
    [decider] = {row["user"] for row in rows(files["decisions.csv"])}
    assert decider.startswith("coder-") and decider not in (first, second)
    assert [row["coder"] for row in codings if row["article_id"] == "A3"] == [first, second]
    assert all(row["relationship"] for row in codings if row["article_id"] == "A1")
    assert list(rows(files["articles.csv"])[0]) == ["article_id", "statement", "design", "year"]
    assert b"`articles.csv` lacks 1 loaded column" in files["README.md"]


def test_every_column_is_explained_and_every_file_checked(tmp_path, study):
    files = bundle(tmp_path)
    tables = {name for name in files if name.endswith(".csv")} - {"data_dictionary.csv"}
    wanted = "articles authors relations clusters decisions codebook agreement gold_metrics influence_organisations"
    assert all(rows(files[f"{table}.csv"]) for table in wanted.split())
    columns = {
        (name, each) for name in tables for each in next(csv.reader(files[name].decode("utf-8-sig").splitlines()))
    }
    assert {(row["file"], row["column"]) for row in rows(files["data_dictionary.csv"]) if row["meaning"]} == columns
    assert b"|  |" not in files["README.md"]
    sums = dict(line.split("  ")[::-1] for line in files.pop("SHA256SUMS").decode().splitlines())
    assert sums == {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def test_the_methods_and_settings_hold_the_studys_own_figures(tmp_path, study, curator):
    files = bundle(tmp_path)
    methods, settings = files["methods.txt"].decode(), json.loads(files["settings.json"])
    for phrase in (
        "Provisional: it leaves out 1 open article, and 1 tie",
        "3 articles published from 2014 to 2015, by 2 authors",
        "recorded by 2 coders",
        "pooled F1 was 0.800",
        "the 2 organisation names in these ties into 1 organisation",
        "Against 1 gold cluster of 2 names",
        "0.500 for the model alone and 1.000 for the curated result",
        "2 of 3 articles (66.7%) had an author with a tie",
        "100 random graphs",
    ):
        assert phrase in methods
    assert settings["influence"]["seed"] == 77 and settings["recluster"]["thresholds"] and settings["versions"]["scipy"]
    assert "out of date" not in methods
    clusters.rename(by(curator), seen("Zorvane"), cluster("Zorvane").canonical_name, "Zorvane Group")
    assert "The influence analysis is out of date" in bundle(tmp_path)["methods.txt"].decode()


def test_the_page_gives_what_the_command_gives(tmp_path, study, client, curator, run_jobs):
    client.force_login(curator)
    assert "Provisional" in client.get("/bundle/").text
    assert "We studied the disclosure statements of 3 articles" in client.get("/bundle/methods/").text
    assert client.get("/bundle/download.zip").url == "/bundle/"
    assert "Waiting to start" in client.post("/bundle/make/", headers={"HX-Request": "true"}).text
    run_jobs()
    assert "Download the bundle" in client.get("/bundle/make/", headers={"HX-Request": "true"}).text
    downloaded, written = files_of(io.BytesIO(client.get("/bundle/download.zip").getvalue())), bundle(tmp_path)
    # These two hold the time.
    assert {name for name in written if downloaded[name] != written[name]} <= {"settings.json", "SHA256SUMS"}


def test_a_new_bundle_replaces_the_old_one(study, client, curator, coder, run_jobs):
    client.force_login(coder)
    assert client.post("/bundle/make/").status_code == 403
    client.force_login(curator)
    for canonical in ("Zorvane Group", "Zorvane Holdings"):
        clusters.rename(by(curator), seen("Zorvane"), cluster("Zorvane").canonical_name, canonical)
        client.post("/bundle/make/")
        client.post("/bundle/make/")
        run_jobs()
        assert canonical in files_of(io.BytesIO(client.get("/bundle/download.zip").getvalue()))["clusters.csv"].decode()
    assert (Job.objects.filter(kind="bundle").count(), Bundle.objects.count()) == (2, 1)


def test_its_codings_load_again(tmp_path, study):
    files = bundle(tmp_path)
    texts = [files[f"{table}.csv"].decode() for table in ("articles", "authors", "codings")]
    assert "Codings: 6 new" in load(tmp_path, *texts, options=["--dry-run"])


def test_an_empty_study_gives_a_bundle_that_says_so(tmp_path, db):
    assert b"nothing to describe" in bundle(tmp_path)["methods.txt"]


@pytest.mark.parametrize(("out", "message"), [("bundle.csv", "must end in .zip"), ("no/b.zip", "cannot be written")])
def test_a_bad_destination_is_refused(tmp_path, db, out, message):
    with pytest.raises(CommandError, match=message):
        coi("bundle", "--out", tmp_path / out)
    assert list(tmp_path.iterdir()) == []


def test_a_snapshot_neither_sees_nor_delays_a_write(transactional_db):
    def write():
        Article.objects.create(identifier="A1")
        connection.close()

    with snapshot():
        assert Name.objects.count() == 0
        writer = threading.Thread(target=write)
        writer.start()
        writer.join(10)
        assert not writer.is_alive() and Article.objects.count() == 0
    assert Article.objects.count() == 1


def test_the_methods_own_up_to_bulk_decisions_and_to_gold_from_other_names(tmp_path, curator):
    rng = random.Random(1)
    firms = ["".join(rng.choices(string.ascii_lowercase, k=9)).title() for _ in range(25)]
    load_names(tmp_path, {f"{firm} Pharma{form}": 1 for firm in firms for form in ("", " Inc")})
    load(tmp_path, f"entity,name\nOne,{firms[0]} Pharma\nOne,Elsewhere\n")
    recluster()
    accepted, typed = confident_clusters(50).count(), predicted_clusters(50).count()
    accept_confident(by(curator), 50, selection_version(confident_clusters(50)))
    confirm_types(by(curator), 50, selection_version(predicted_clusters(50)))
    methods = bundle(tmp_path)["methods.txt"].decode()
    assert f"accepted {accepted} in bulk" in methods and f"types of {typed} clusters were confirmed in bulk" in methods
    assert "The gold figures are probably too low" in methods


def test_a_consensus_names_neither_its_adjudicator_nor_its_coders(tmp_path, study):
    header = "article_id,adjudicator,settles,author_id,relationship,organisation,notes"
    load(tmp_path, f'{header}\nA1,Cordelia,"[""Annika"", ""Bertolt""]",Ash,Consultant,Zorvane,Annika was right\n')
    files = bundle(tmp_path)
    assert [name for name, content in files.items() if re.search(b"Cordelia|Annika|Bertolt", content)] == []
    [row] = rows(files["consensus.csv"])
    assert row["adjudicator"].startswith("coder-") and row["organisation"] == "Zorvane"
    assert json.loads(row["settles"]) == sorted({row["coder"] for row in rows(files["codings.csv"])})
