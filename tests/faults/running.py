"""Real servers, workers and Redis on loopback, and a client that speaks to them as a script would."""

import re
import shutil
import socket
import subprocess
from uuid import uuid4

import requests

from tests.conftest import missing
from tests.site.places import COI, ROOT
from tests.site.waiting import wait_until


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


class Processes:
    """Ends whatever it started."""

    def __init__(self):
        self.started = []

    def start(self, command, **options):
        self.started.append(subprocess.Popen(list(map(str, command)), cwd=ROOT, text=True, **options))
        return self.started[-1]

    def coi(self, place, *arguments, **options):
        return self.start([*COI, *arguments], env=place.environment, **options)

    def server(self, place, port=0):
        """With no worker. It has an `address`."""
        server = self.coi(place, "serve", "--port", port, "--workers", 0, stdout=subprocess.PIPE)
        server.address = next(re.search(r"http\S+(?=/)", line)[0] for line in server.stdout if " is at " in line)
        return server

    def redis(self, port, folder):
        program = shutil.which("redis-server") or missing("redis-server is not on PATH.")
        options = ["--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""]
        server = self.start([program, *options], stdout=subprocess.PIPE)
        next(line for line in server.stdout if "Ready to accept" in line)
        return server

    def end(self):
        for process in self.started:
            with process:
                process.kill()


def new_session():
    session = requests.Session()
    # No proxy comes between the tests and their own servers.
    session.trust_env = False
    return session


class Person:
    def __init__(self, place, name, server=None, role="admin"):
        self.server, self.session = server, new_session()
        self.session.headers["Authorization"] = f"Bearer {place.coi('token', name, '--role', role).strip()}"

    def get(self, path, **query):
        answer = self.session.get(f"{self.server.address}/api/{path}", params=query, timeout=60)
        assert answer.status_code == 200, answer.text
        return answer

    def rows(self, path, **query):
        return self.get(path, page_size=1000, **query).json()["results"]

    def post(self, path, **body):
        return self.session.post(f"{self.server.address}/api/{path}", json=body, timeout=60)

    def decide(self, action, **fields):
        return self.post(f"decisions/{action}/", **{"key": uuid4().hex} | fields)

    def wait_for(self, job, condition):
        return wait_until(lambda: condition(now := self.get(f"jobs/{job['id']}/").json()) and now)

    def wait_for_end(self, job):
        return self.wait_for(job, lambda now: now["state"] not in ("queued", "running"))

    def clusters(self):
        return self.get("exports/clusters.csv").text
