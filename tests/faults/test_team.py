"""The team set-up, with a data folder for each process in place of a machine for each."""

import re
from copy import copy
from itertools import cycle

import pytest

from tests.conftest import PASSWORD
from tests.curation.loading import ANA, ARTICLES, AUTHORS, BEN
from tests.faults.running import free_port, new_session
from tests.site.waiting import wait_until


@pytest.mark.database
def test_servers_and_workers_share_only_postgresql_and_redis(elsewhere, processes, tmp_path):
    if not elsewhere.environment["DATABASE_URL"]:
        pytest.skip("Set COI_TEST_DATABASE_URL to test with PostgreSQL.")
    processes.redis(port := free_port(), tmp_path)
    elsewhere.environment |= {"REDIS_URL": f"redis://127.0.0.1:{port}/0", "COI_SECRET_KEY": "shared by all " * 4}

    def machine(name):
        (place := copy(elsewhere)).environment = elsewhere.environment | {"COI_DATA_DIR": str(tmp_path / "on" / name)}
        return place

    for name in "ab":
        processes.coi(machine(name), "worker")
    servers, browser = cycle([processes.server(machine(name)) for name in "cd"]), new_session()

    def ask(path, form=None, **options):
        """Each request goes to the other server."""
        if form is not None:
            options["data"] = form | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}
        answer = browser.request("GET" if form is None else "POST", next(servers).address + path, **options)
        assert answer.status_code in (200, 503), path
        return answer

    ask(link := re.search(r"/join/\S+", machine("e").coi("invite", "--role", "admin"))[0])
    ask(link, {"username": "robin", "password1": PASSWORD, "password2": PASSWORD})
    files = [("files", (f"{number}.csv", text)) for number, text in enumerate([ARTICLES, AUTHORS, ANA, BEN])]
    ask(re.search(r"/load/\d+/", ask("/load/", {}, files=files).url)[0], {"load": "1"})
    wait_until(lambda: "Orbis" in ask("/organisations/").text and "clusters;" in ask("/jobs/").text)
    wait_until(lambda: ask("/health/jobs/").json() == {"status": "ok", "workers": 2})
    assert not (tmp_path / "on").exists()
