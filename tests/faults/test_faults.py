"""After each fault: no confirmed save is lost, no half result shows, and work goes on without repair."""

import os
import resource
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from itertools import pairwise
from urllib.parse import urlsplit
from uuid import uuid4

import psutil
import psycopg
import pytest
import requests

from tests.faults.running import Person, free_port, new_session
from tests.site.places import tables_in
from tests.site.waiting import wait_until

needs_limits = pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="Only Linux limits another process.")


def uncoded_articles(folder, count, statement="Dr Ash consults for three companies."):
    rows = [f"FAULT-{number},{statement}" for number in range(count)]
    (path := folder / "articles.csv").write_text("\n".join(["article_id,statement", *rows]))
    return path


def names_of(cluster):
    return [name["id"] for name in cluster["names"]]


def large_clusters(person):
    return [each for each in person.rows("clusters/") if each["size"] > 3 and each["review"] != "accepted"]


def recluster_about_to_publish(study, person, gate):
    function = "tests.site.job_functions.recluster_then_wait"
    submit = f"from curation import jobs; jobs.submit('recluster', {function!r}, None, {{'gate': {str(gate)!r}}})"
    study.coi("shell", "--no-imports", "--command", submit)
    return person.wait_for(person.rows("jobs/")[0], lambda now: now["stage"] == "Applying decisions")


@pytest.mark.database
def test_the_worker_is_killed_during_a_recluster(study, processes, tmp_path):
    ana, doomed = Person(study, "ana", processes.server(study)), processes.coi(study, "worker")
    before, job = ana.clusters(), recluster_about_to_publish(study, ana, gate := tmp_path / "gate")
    doomed.kill()
    doomed.wait()
    gate.touch()
    assert ana.clusters() == before
    staying, *_, leaving = seen = names_of(large_clusters(ana)[0])
    assert ana.decide("eject", seen=seen, name=leaving).status_code == 200

    processes.coi(study, "worker")
    ended = ana.wait_for_end(job)
    assert ended["state"] == "done" and "stopped without a word" in ended["log"]
    assert not any({staying, leaving} <= set(names_of(each)) for each in ana.rows("clusters/"))


@pytest.mark.database
def test_the_server_is_killed_while_people_save(study, processes, tmp_path):
    study.coi("load", uncoded_articles(tmp_path, 60))
    server = processes.server(study, port := free_port())
    people = [Person(study, name, server, "coder") for name in ("ana", "ben", "cy")]
    relationship = next(code["id"] for code in people[0].rows("codebook/") if code["key"] == "Funded the study")
    tie = {"author": None, "relationship": relationship, "organisation_type": None}
    entries = [tie | {"organisation": f"Faultline {number}"} for number in range(30)]
    confirmed, interrupted = {}, []

    def until_answered(person, path, **body):
        while True:
            try:
                return person.post(path, **body)
            except requests.RequestException:
                interrupted.append(path)
                wait_until(lambda: person.server.poll() is None)

    def code(person):
        for _ in range(15):
            article = until_answered(person, "codings/take/").json()["article_id"]
            body = {"key": uuid4().hex, "article_id": article, "supersedes": None, "entries": entries}
            confirmed[body["key"]] = until_answered(person, "codings/submit/", **body).json()["id"]

    with ThreadPoolExecutor() as pool:
        work = [pool.submit(code, person) for person in people]
        for saves in (5, 20):
            wait_until(lambda saves=saves: len(confirmed) >= saves or any(each.done() for each in work))
            server.kill()
            server.wait()
            server = processes.server(study, port)
            for person in people:
                person.server = server
        for each in work:
            each.result()

    tables = tables_in(study.backup())
    stored = [(row["key"].rpartition(":")[2], pk) for pk, row in tables["curation_coding"].items()]
    assert interrupted and sorted(each for each in stored if each[0] in confirmed) == sorted(confirmed.items())
    relations = [row["coding_id"] for row in tables["curation_relation"].values() if "Faultline" in row["typed"]]
    assert sorted(relations) == sorted([*confirmed.values()] * len(entries))


@pytest.mark.database
def test_redis_is_restarted(study, processes, tmp_path):
    broker = processes.redis(port := free_port(), tmp_path)
    study.environment["REDIS_URL"] = f"redis://127.0.0.1:{port}/0"
    ana, worker = Person(study, "ana", processes.server(study)), processes.coi(study, "worker")
    assert ana.wait_for_end(ana.post("jobs/retrain/").json())["state"] == "done"

    broker.kill()
    broker.wait()
    job = ana.post("jobs/recluster/").json()
    assert job["state"] == "queued"
    assert ana.decide("accept", seen=names_of(large_clusters(ana)[0])).status_code == 200
    processes.redis(port, tmp_path)
    assert ana.wait_for_end(job)["state"] == "done" and worker.poll() is None


@needs_limits
def test_the_disk_fills_during_an_import(embedded, worked_on, processes, tmp_path):
    # No file may grow past this, so writes fail as they do on a full disk. The first chunk of rows still fits.
    room = 2_500_000
    embedded.coi("restore", worked_on)
    embedded.environment["COI_JOB_STALE_SECONDS"] = "1"
    before, articles = tables_in(embedded.backup()), uncoded_articles(tmp_path, 12_000, "None declared. " * 8)
    load = processes.coi(embedded, "load", articles, stderr=subprocess.PIPE)
    psutil.Process(load.pid).rlimit(resource.RLIMIT_FSIZE, (room, room))
    complaint = load.communicate()[1]
    assert load.returncode == 1 and "disk" in complaint and "Traceback" not in complaint

    embedded.coi("export", "articles", "--out", exported := tmp_path / "exported.csv")
    assert "FAULT" not in exported.read_text()
    assert "Loaded 12,000 articles" in embedded.coi("load", articles)
    after = tables_in(embedded.backup())
    assert len(after["curation_article"]) == len(before["curation_article"]) + 12_000
    assert after["curation_decision"] == before["curation_decision"]


@needs_limits
def test_a_save_on_a_full_disk_is_not_confirmed_and_can_be_sent_again(embedded, worked_on, processes):
    embedded.coi("restore", worked_on)
    ana = Person(embedded, "ana", server := processes.server(embedded))
    gesture, count = {"key": "once", "seen": names_of(large_clusters(ana)[0])}, len(ana.rows("decisions/"))
    psutil.Process(server.pid).rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
    assert ana.decide("accept", **gesture).status_code == 503
    psutil.Process(server.pid).rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    assert len(ana.rows("decisions/")) == count
    assert ana.decide("accept", **gesture).status_code == 200
    assert len(ana.rows("decisions/")) == count + 1


@pytest.mark.database
def test_reclusters_started_at_once_take_turns(study, processes):
    ana = Person(study, "ana", processes.server(study))
    processes.coi(study, "worker")
    commands, job = [processes.coi(study, "recluster") for _ in range(2)], ana.post("jobs/recluster/").json()
    assert [command.wait() for command in commands] == [0, 0] and ana.wait_for_end(job)["state"] == "done"
    jobs = sorted(tables_in(study.backup())["curation_job"].values(), key=lambda job: job["started_at"])[-3:]
    assert all(first["finished_at"] <= second["started_at"] for first, second in pairwise(jobs))
    assert all("; 0 names moved" in job["outcome"] for job in jobs[1:])


@pytest.mark.database
def test_two_people_decide_on_one_cluster_through_two_servers(study, processes):
    people = [Person(study, name, processes.server(study)) for name in ("ana", "ben")]
    together = threading.Barrier(2)

    def eject(person, seen, name):
        together.wait()
        return person.decide("eject", seen=seen, name=name)

    clusters = large_clusters(people[0])[:6]
    with ThreadPoolExecutor() as pool:
        for seen in map(names_of, clusters):
            answers = list(pool.map(eject, people, [seen] * 2, seen[-2:]))
            assert sorted(answer.status_code for answer in answers) == [200, 409]
            [ejected] = [name for name, answer in zip(seen[-2:], answers, strict=True) if answer.ok]
            [left] = [names for names in map(names_of, people[1].rows("clusters/")) if seen[0] in names]
            assert set(left) == set(seen) - {ejected}
    assert len(clusters) == 6


def test_health_follows_the_workers(embedded, processes):
    server = processes.server(embedded)

    def health(path):
        return new_session().get(f"{server.address}/health/{path}", timeout=60)

    assert (health("").status_code, health("jobs/").status_code) == (200, 503)
    worker = processes.coi(embedded, "worker")
    wait_until(lambda: health("jobs/").json() == {"status": "ok", "workers": 1})
    worker.terminate()
    worker.wait()
    assert health("jobs/").json() == {"status": "no worker", "workers": 0}


@contextmanager
def postgresql_away(place):
    """What a restart does to its clients, for this database alone."""
    name = urlsplit(place.environment["DATABASE_URL"]).path[1:]
    with psycopg.connect(os.environ["COI_TEST_DATABASE_URL"], autocommit=True) as server:
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        server.execute("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = %s", [name])
        yield
        server.execute(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")


@pytest.mark.database
def test_postgresql_restarts_under_a_server_and_a_worker(study, processes, tmp_path):
    if not study.environment["DATABASE_URL"]:
        pytest.skip("Set COI_TEST_DATABASE_URL to test with PostgreSQL.")
    ana = Person(study, "ana", processes.server(study))
    processes.coi(study, "worker")
    gesture = {"key": uuid4().hex, "seen": names_of(large_clusters(ana)[0])}
    job = recluster_about_to_publish(study, ana, gate := tmp_path / "gate")
    with postgresql_away(study):
        gate.touch()
        assert ana.decide("accept", **gesture).status_code == 503
        for path in ("/health/", "/"):
            page = new_session().get(ana.server.address + path, cookies={"sessionid": "a" * 32})
            assert page.status_code == 503, path
    assert ana.decide("accept", **gesture).status_code == 200
    ended = ana.wait_for_end(job)
    assert ended["state"] == "done" and "stopped without a word" in ended["log"]
