"""The cast of users, and the real parts: Chromium, Redis and a worker. tests/settings.py picks the database."""

import gc
import os
import shutil
import subprocess
from importlib import import_module
from urllib.parse import urlsplit
from uuid import uuid4

import psycopg
import pytest
from django.apps import apps
from django.db.models.signals import post_migrate

from analysis.models import TieDefinition
from curation.jobs.lanes import startable_job_ids
from curation.jobs.queue import run_queued
from curation.models import Role, Study, User
from tests.site.places import COI, Place

PASSWORD = "correct horse battery"


# As the `coi` entry point sets it. The default has the collector walk every imported module again and again.
gc.set_threshold(100_000)


def missing(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def restore_study(sender, **kwargs):
    """A transactional test ends by emptying every table, the rows that migrations made included."""
    if sender.label == "curation" and not Study.objects.exists():
        import_module("curation.migrations.0002_default_codebook").create_study(apps, None)
        import_module("curation.migrations.0004_default_questions").create_questions(apps, None)
    if sender.label == "analysis" and not TieDefinition.objects.exists():
        import_module("analysis.migrations.0003_default_definitions").create_definitions(apps, None)


post_migrate.connect(restore_study)


def pytest_make_parametrize_id(val, argname):
    """An archive's bytes hold the time, and parallel test processes must agree on each test's name."""
    return argname if isinstance(val, bytes) else None


def pytest_collection_modifyitems(items):
    for item in items:
        if {"db", "transactional_db", "live_server"} & set(item.fixturenames) or item.get_closest_marker("django_db"):
            item.add_marker("database")
        if "browser" in item.fixturenames:
            item.add_marker("browser")


@pytest.fixture(scope="session")
def django_db_modify_db_settings():
    """Each test process has a database of its own already."""


@pytest.fixture
def coder(db):
    return User.objects.create_user("coder", password=PASSWORD, role=Role.CODER)


@pytest.fixture
def other_coder(db):
    return User.objects.create_user("other_coder", password=PASSWORD, role=Role.CODER)


@pytest.fixture
def curator(db):
    return User.objects.create_user("curator", password=PASSWORD, role=Role.CURATOR)


@pytest.fixture
def admin(db):
    return User.objects.create_user("admin", password=PASSWORD, role=Role.ADMIN)


@pytest.fixture
def run_jobs(db):
    """Call this to run every queued job in the test's own process."""

    def run():
        while waiting := startable_job_ids():
            run_queued(waiting[0])

    return run


@pytest.fixture
def start_worker(transactional_db):
    """Call this, with any further environment variables, for a real worker process on the test database."""
    processes = []

    def start(**environment):
        processes.append(subprocess.Popen([*COI, "worker"], env=os.environ | environment))
        return processes[-1]

    yield start
    for process in processes:
        process.kill()
        process.wait()


@pytest.fixture
def worker(start_worker):
    return start_worker()


@pytest.fixture
def embedded(tmp_path):
    return Place(tmp_path / "embedded")


@pytest.fixture
def elsewhere(tmp_path):
    """On PostgreSQL when the tests are."""
    if not (server := os.environ.get("COI_TEST_DATABASE_URL")):
        yield Place(tmp_path / "elsewhere")
        return
    name = f"test_coi_{uuid4().hex}"
    with psycopg.connect(server, autocommit=True) as connection:
        connection.execute(f"CREATE DATABASE {name}")
        yield Place(tmp_path / "elsewhere", urlsplit(server)._replace(path=f"/{name}").geturl())
        connection.execute(f"DROP DATABASE {name} WITH (FORCE)")


@pytest.fixture(scope="session")
def redis_url():
    return os.environ.get("COI_TEST_REDIS_URL") or missing("Set COI_TEST_REDIS_URL to test with Redis.")


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    found = filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"]))
    return {**browser_type_launch_args, "executable_path": next(found, None) or missing("Chromium is not on PATH.")}


@pytest.fixture
def sign_in(live_server, page, client, settings):
    """Call this with a user to sign the browser's page in. It returns the page."""

    def sign_in(user):
        client.force_login(user)
        name = settings.SESSION_COOKIE_NAME
        page.context.add_cookies([{"name": name, "value": client.cookies[name].value, "url": live_server.url}])
        return page

    return sign_in
