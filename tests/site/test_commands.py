"""The `coi` command, run as people run it."""

import os
import re
import signal
import socket
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from urllib.request import HTTPCookieProcessor, ProxyHandler, Request, build_opener

import psutil
import pytest

from tests.site.places import COI
from tests.site.waiting import wait_until


@pytest.fixture
def folder(tmp_path, monkeypatch):
    # Characters that mean something in a URL, as the embedded queue's address is one.
    folder = tmp_path / "my study #1; 100%25 é"
    monkeypatch.setenv("COI_DATA_DIR", str(folder))
    monkeypatch.delenv("DATABASE_URL", raising=False)
    monkeypatch.chdir(tmp_path)
    return folder


def coi(*arguments):
    return subprocess.run([*COI, *arguments], capture_output=True, text=True, timeout=120)


def query(folder, sql):
    with closing(sqlite3.connect(folder / "study.sqlite3", timeout=30)) as database, database:
        return database.execute(sql).fetchall()


@contextmanager
def serving(*arguments):
    with subprocess.Popen([*COI, *arguments, "--port", "0"], stdout=subprocess.PIPE, text=True) as server:
        try:
            yield server, next(re.search(r"http\S+", line)[0] for line in server.stdout if "http" in line)
        finally:
            server.terminate()


def new_browser():
    return build_opener(ProxyHandler({}), HTTPCookieProcessor())


def worker_of(server):
    return wait_until(psutil.Process(server.pid).children)[0]


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_help_lists_our_commands_and_creates_nothing(folder):
    listing = coi()
    assert listing.returncode == 0
    assert {"demo", "serve", "load", "recluster"} <= set(listing.stdout.split()) and "migrate" not in listing.stdout
    assert {"find_investigators", "suggest_relations"} <= set(listing.stdout.split())
    assert "Did you mean recluster?" in coi("recluste").stderr
    assert not folder.exists()


def test_commands_started_together_share_one_new_private_database(folder):
    commands = [subprocess.Popen([*COI, "retrain"], stdout=subprocess.PIPE, text=True) for _ in range(3)]
    assert all("nothing to learn" in command.communicate()[0].lower() for command in commands)
    assert [command.returncode for command in commands] == [0, 0, 0]
    assert query(folder, "SELECT state FROM curation_job") == [("done",)] * 3
    assert (folder / "study.sqlite3").stat().st_mode & 0o077 == 0

    query(folder, "INSERT INTO django_migrations (app, name, applied) VALUES ('curation', '9999_later', '2099-01-01')")
    assert "newer version" in coi("retrain").stderr


@pytest.mark.parametrize("path", ["", "study.sqlite3"])
def test_an_unusable_data_folder_gets_one_line(folder, path):
    (folder / path).parent.mkdir(exist_ok=True)
    (folder / path).write_text("This is neither a folder nor a database. " * 9)
    result = coi("recluster")
    assert result.returncode == 1 and len(result.stderr.splitlines()) == 1


def test_a_taken_port_gets_one_line(folder):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        result = coi("serve", "--port", str(taken.getsockname()[1]))
    assert result.returncode == 1 and re.fullmatch(r"Port \d+ is in use.*--port\.\n", result.stderr)


def test_serve_offers_the_first_admin_and_keeps_a_worker_alive(folder):
    with serving("serve") as (server, link):
        page = new_browser().open(link).read().decode()
        assert "Create your account" in page and "admin role" in page
        worker_of(server).kill()
        query(
            folder,
            "INSERT INTO curation_job (kind, function, parameters, state, attempts, cancel_requested, stage, progress,"
            " log, outcome, result, created_at) VALUES ('retrain', 'curation.actions.retrain.retrain', '{}', 'queued',"
            " 0, 0, '', 0, '', '', '{}', '2020-01-01')",
        )
        wait_until(lambda: query(folder, "SELECT state FROM curation_job") == [("done",)])
    assert (folder / "queue.sqlite3").exists()


@pytest.mark.skipif(sys.platform == "win32", reason="These signals are POSIX's.")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_the_worker_goes_with_the_server(folder, name):
    with serving("serve") as (server, _):
        worker = worker_of(server)
        server.send_signal(signal.Signals[name])
        assert server.wait(timeout=30) == (-signal.SIGKILL if name == "SIGKILL" else 0)
        wait_until(lambda: has_ended(worker))


def test_behind_a_tls_proxy_links_and_cookies_are_secure(folder, monkeypatch):
    monkeypatch.setenv("COI_PUBLIC_URL", "https://coi.invalid/")
    with serving("serve") as (server, link):
        assert link.startswith("https://coi.invalid/join/")
        port = next(each.laddr.port for each in psutil.Process(server.pid).net_connections() if not each.raddr)
        answer = new_browser().open(Request(f"http://127.0.0.1:{port}/sign-in/", headers={"Host": "coi.invalid"}))
        assert "Secure" in answer.headers["Set-Cookie"] and "Strict-Transport-Security" in answer.headers


def test_the_demo_is_apart_from_the_study_and_keeps_work_until_told(folder, monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "sqlite:///mine.sqlite3")
    with serving("demo") as (_, link):
        browser = new_browser()
        assert "Demo study" in browser.open(link).read().decode()
        assert "already running" in coi("demo", "--fresh", "--port", "0").stderr
    assert os.listdir(folder.parent) == [folder.name] and os.listdir(folder) == ["demo"]  # noqa: PTH208
    assert (folder / "demo" / "secret").stat().st_mode & 0o077 == 0

    query(folder / "demo", "UPDATE curation_study SET linkage = 'single'")
    for arguments, linkage in [((), "single"), (("--fresh",), "average")]:
        with serving("demo", *arguments):
            assert query(folder / "demo", "SELECT is_demo, linkage FROM curation_study") == [(1, linkage)]


def test_the_demo_leaves_alone_a_study_in_a_folder_of_its_name(folder):
    (folder / "demo").mkdir(parents=True)
    (folder / "demo" / "study.sqlite3").write_text("mine")
    assert "not the demo" in coi("demo", "--fresh", "--port", "0").stderr
    assert (folder / "demo" / "study.sqlite3").read_text() == "mine"


@pytest.mark.parametrize(
    ("variable", "value"),
    [
        ("DATABASE_URL", "localhost/coi"),
        ("DATABASE_URL", "mysql://coi:hush@localhost/coi"),
        ("DATABASE_URL", "postgresql://coi:hush#1@localhost/coi"),
        ("DATABASE_URL", "postgresql://coi:hush@localhost"),
        ("DATABASE_URL", "postgresql://coi:hush@localhost/coi?ssl=true"),
        ("REDIS_URL", "localhost:6379"),
        ("REDIS_URL", "redis://:hush/1@localhost/0"),
        ("REDIS_URL", "redis://localhost/coi"),
        ("COI_PUBLIC_URL", "https://example.org/coi"),
        ("COI_JOB_STALE_SECONDS", "20s"),
    ],
)
def test_a_mistyped_setting_is_named_in_one_line(folder, monkeypatch, variable, value):
    monkeypatch.setenv(variable, value)
    result = coi("token", "ana", "--role", "coder")
    assert result.returncode == 1 and re.fullmatch(f"{variable} .*\n", result.stderr) and "hush" not in result.stderr
