import json
import random
import subprocess
import threading
from zipfile import ZipFile

import pytest
from django.apps import apps
from django.db import connection

from curation.actions.writing import study_transaction
from curation.backup import saving
from curation.backup.restoring import open_backup
from curation.errors import Refused
from curation.models import Article, Author, Job, User
from tests.curation.loading import ARTICLES
from tests.site.places import COI, Place, tables_in


@pytest.fixture(scope="module")
def backup(tmp_path_factory):
    place = Place(tmp_path_factory.mktemp("backup") / "study").with_first_release()
    place.coi("token", "someone", "--role", "coder")
    return place.backup()


def rewritten(backup, path, change):
    with ZipFile(backup) as archive, ZipFile(path, "w") as copy:
        members = {name: archive.read(name) for name in archive.namelist()}
        change(manifest := json.loads(members.pop("backup.json")), members)
        for name, content in (members | {"backup.json": json.dumps(manifest)}).items():
            copy.writestr(name, content)
    return path


def copy_first_row(manifest, members, table, **changes):
    first = json.loads(members[f"{table}.jsonl"].splitlines()[0])
    row = dict(zip(manifest["columns"][table], first, strict=True)) | {"id": 10**6} | changes
    members[f"{table}.jsonl"] += json.dumps(list(row.values())).encode() + b"\n"
    manifest["rows"][table] += 1


@pytest.mark.database
def test_a_study_moves_there_and_back_unchanged_and_takes_new_work(backup, elsewhere, embedded, tmp_path):
    assert "Restored 302 articles" in elsewhere.coi("restore", backup)
    embedded.coi("restore", elsewhere.backup())
    assert tables_in(embedded.backup()) == tables_in(backup)
    assert backup.stat().st_mode & 0o077 == (embedded.folder / "study.sqlite3").stat().st_mode & 0o077 == 0

    (tmp_path / "articles.csv").write_text(ARTICLES)
    assert "Loaded" in elsewhere.coi("load", tmp_path / "articles.csv")


def test_only_passing_tables_stay_behind(backup):
    ours = {model._meta.db_table for model in apps.get_models() if model._meta.app_label in ("curation", "analysis")}
    passing = {f"curation_{name}" for name in ("claim", "signinattempt", "upload", "uploadedfile", "worker")}
    assert ours - tables_in(backup).keys() == passing | {"analysis_bundle"}


@pytest.mark.database
def test_a_study_is_replaced_only_when_asked_and_idle_and_is_kept(backup, elsewhere):
    elsewhere.coi("token", "ana", "--role", "admin")
    before = tables_in(elsewhere.backup())
    assert "--replace" in elsewhere.refusal("restore", backup)
    command = [*COI, "serve", "--port", "0"]
    with subprocess.Popen(command, env=elsewhere.environment, stdout=subprocess.PIPE, text=True) as server:
        try:
            next(line for line in server.stdout if "http" in line)
            assert "in use" in elsewhere.refusal("restore", backup, "--replace")
        finally:
            server.terminate()

    elsewhere.coi("restore", backup, "--replace")
    assert tables_in(elsewhere.backup()) == tables_in(backup)
    [kept] = (elsewhere.folder / "backups").iterdir()
    assert tables_in(kept)["curation_user"] == before["curation_user"]


@pytest.mark.database
def test_a_backup_whose_rows_do_not_fit_together_changes_nothing(backup, elsewhere, tmp_path):
    def lose_names(manifest, members):
        manifest["rows"]["curation_name"], members["curation_name.jsonl"] = 0, b""

    elsewhere.coi("token", "ana", "--role", "admin")
    before = tables_in(elsewhere.backup())
    assert "damaged" in elsewhere.refusal("restore", rewritten(backup, tmp_path / "b.zip", lose_names), "--replace")
    assert tables_in(elsewhere.backup()) == before


@pytest.mark.parametrize("kept_bytes", [0, 400_000])
def test_a_damaged_database_is_set_aside(backup, embedded, kept_bytes):
    database = embedded.with_first_release().folder / "study.sqlite3"
    database.write_bytes(damaged := database.read_bytes()[:kept_bytes] + b"\x07" * 2_000_000)
    embedded.refusal("restore", backup)
    embedded.coi("restore", backup, "--replace")
    assert tables_in(embedded.backup()) == tables_in(backup)
    assert next((embedded.folder / "backups").glob("*.sqlite3")).read_bytes() == damaged


def test_a_job_that_ran_during_the_backup_is_not_resumed(backup, embedded, tmp_path):
    def still_running(manifest, members):
        members["curation_job.jsonl"] = members["curation_job.jsonl"].replace(b'"done"', b'"running"', 1)
        copy_first_row(manifest, members, "curation_article", identifier="half-loaded", staged_by_id=1)

    embedded.coi("restore", rewritten(backup, tmp_path / "b.zip", still_running))
    restored = tables_in(embedded.backup())
    assert restored["curation_job"][1]["state"] == Job.State.CANCELLED
    assert restored["curation_article"] == tables_in(backup)["curation_article"]


@pytest.mark.database
def test_a_nul_that_the_first_release_let_in_keeps_no_study_out_of_postgresql(backup, elsewhere, tmp_path):
    def with_nul(manifest, members):
        cells = {"identifier": "odd", "statement": "a\0b", "fields": json.dumps({"note": "\0\ud800 \\u0000 😀"})}
        copy_first_row(manifest, members, "curation_article", **cells)

    elsewhere.coi("restore", rewritten(backup, tmp_path / "b.zip", with_nul))
    row = tables_in(elsewhere.backup())["curation_article"][10**6]
    nul, half = "��" if elsewhere.environment["DATABASE_URL"] else "\0\ud800"
    assert (row["statement"], row["fields"]) == (f"a{nul}b", {"note": f"{nul}{half} \\u0000 😀"})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest, _: manifest.update(format=2, novelty=1), "newer version"),
        (lambda manifest, _: manifest["migrations"].append(["analysis", "9999_later"]), "newer version"),
        (lambda manifest, _: manifest.pop("rows"), "damaged"),
        (lambda manifest, _: manifest["migrations"].clear(), "damaged"),
        (lambda manifest, _: manifest["columns"].pop("curation_decision"), "damaged"),
        (lambda _, members: members.pop("curation_decision.jsonl"), "damaged"),
        (lambda _, members: members.update({"curation_decision.jsonl": b""}), "damaged"),
    ],
)
def test_the_file_is_checked_first(backup, tmp_path, change, message):
    with pytest.raises(Refused, match=message):
        open_backup(rewritten(backup, tmp_path / "b.zip", change))


def test_a_changed_or_missing_byte_is_noticed_unless_it_is_harmless(backup, tmp_path):
    content, chance, path, refused = backup.read_bytes(), random.Random(1), tmp_path / "b.zip", 0
    for _ in range(12):
        at = chance.randrange(len(content))
        path.write_bytes(content[:at] + chance.choice([b"", bytes([content[at] ^ 16]) + content[at + 1 :]]))
        try:
            open_backup(path)
        except Refused:
            refused += 1
        else:
            assert tables_in(path) == tables_in(backup)
    assert refused >= 10


def test_checking_or_refusing_a_file_makes_no_study(backup, embedded, tmp_path):
    (tmp_path / "notes.txt").write_text("Not a backup.")
    assert "is whole" in embedded.coi("restore", backup, "--check")
    assert "not a backup" in embedded.refusal("restore", tmp_path / "notes.txt")
    assert "No such file" in embedded.refusal("restore", tmp_path / "missing.zip")
    assert not embedded.folder.exists()


def test_a_backup_replaces_only_a_backup_and_never_with_nothing(backup, embedded, tmp_path):
    (earlier := tmp_path / "nightly.zip").write_bytes(backup.read_bytes())
    assert "is empty" in embedded.refusal("backup", earlier)
    assert "not a backup" in embedded.refusal("backup", embedded.folder / "study.sqlite3")
    assert earlier.read_bytes() == backup.read_bytes()
    embedded.coi("token", "ana", "--role", "admin")
    embedded.coi("backup", earlier)
    assert len(tables_in(earlier)["curation_user"]) == 1


def test_a_backup_is_of_one_moment_and_holds_up_no_save(transactional_db, tmp_path, monkeypatch):
    def save():
        with study_transaction():
            article = Article.objects.create(identifier=f"A{Article.objects.count()}")
            Author.objects.create(article=article, identifier="ash")
        connection.close()

    def after_another_save(model, read=saving.rows_for_file):
        (person := threading.Thread(target=save)).start()
        person.join(timeout=10)
        assert not person.is_alive()
        yield from read(model)

    User.objects.create_user("ana")
    save()
    monkeypatch.setattr(saving, "rows_for_file", after_another_save)
    rows = saving.save_backup(tmp_path / "b.zip").rows
    assert rows["curation_article"] == rows["curation_author"] == 1 and Article.objects.count() > 20
