"""What the timing scripts share: a scratch study, timed commands, and timed requests."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple
from uuid import uuid4

import django
from django.db import connection
from django.test import Client
from django.urls import get_resolver

COI = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]


@contextmanager
def scratch_study(description: str | None) -> Iterator[tuple[Path, Path]]:
    """The data folder named on the command line, and an empty folder that holds the study."""
    parser = ArgumentParser(description=description)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/, simulated/ and names/")
    data = parser.parse_args().data
    with tempfile.TemporaryDirectory() as folder:
        use_study(Path(folder))
        yield data, Path(folder)


def use_study(folder: Path) -> None:
    for variable in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(variable, None)
    os.environ.update(COI_DATA_DIR=str(folder), DJANGO_SETTINGS_MODULE="coi_site.settings")


def measured_process(
    label: str, command: list[Any], refused: bool = False, cwd: str | None = None
) -> tuple[float, float, float]:
    """Seconds on the clock and on the CPU, and peak megabytes."""
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, cwd=cwd)
    _, status, usage = os.wait4(process.pid, 0)
    if bool(status) != refused:
        sys.exit(f"{label} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def timed_process(label: str, command: list[Any], refused: bool = False) -> None:
    wall, cpu, megabytes = measured_process(label, command, refused)
    print(f"{label:<44} {wall:7.1f} s {megabytes:7.0f} MB {cpu:7.1f} s of CPU", flush=True)


def timed_command(label: str, *arguments: Any) -> None:
    timed_process(label, [*COI, *arguments])


def load_corpus(data: Path) -> None:
    timed_command("load", "load", data / "corpus", data / "simulated/second_coder.csv")
    timed_command("recluster", "recluster")


class Sample(NamedTuple):
    """Milliseconds, and a count."""

    wall: float
    cpu: float
    queries: int


class Visitor:
    """An admin's browser, without the network: every middleware, query and template runs."""

    def __init__(self) -> None:
        django.setup()
        from curation.models import Role, User

        self.client = Client(headers={"Host": "localhost", "Accept-Encoding": "gzip"})
        self.user = User.objects.create(username=uuid4().hex, role=Role.ADMIN)
        self.client.force_login(self.user)
        # As the server does when it starts.
        get_resolver().reverse_dict  # noqa: B018
        gc.freeze()
        gc.set_threshold(10_000)

    def get(self, url: str, main_only: bool = False) -> None:
        response = self.client.get(url, headers={"X-Main-Only": "1"} if main_only else {})
        if response.status_code != 200:
            sys.exit(f"{url} answered {response.status_code}")

    def decide(self, action: str, **fields: Any) -> None:
        """Overrides whatever it contradicts, at the cost of a second request, as a page would."""
        body = {"key": uuid4().hex, "fields": fields}
        response = self.client.post(f"/decide/{action}/", body, "application/json", headers={"Accept-Encoding": ""})
        if overriding := response.json().get("overriding"):
            response = self.client.post(f"/decide/{action}/", body | {"overriding": overriding}, "application/json")
        if response.status_code != 200:
            sys.exit(f"{action} answered {response.status_code}: {response.content!r}")


def percentile(values: list[float], share: float) -> float:
    return sorted(values)[int(share / 100 * (len(values) - 1) + 0.5)]


class Timings:
    def __init__(self) -> None:
        self.samples: dict[str, list[Sample]] = {}

    @contextmanager
    def of(self, label: str) -> Iterator[None]:
        queries = 0

        def count(execute: Callable[..., Any], *arguments: Any) -> Any:
            nonlocal queries
            queries += 1
            return execute(*arguments)

        start, cpu = time.perf_counter(), time.process_time()
        with connection.execute_wrapper(count):
            yield
        sample = Sample(1000 * (time.perf_counter() - start), 1000 * (time.process_time() - cpu), queries)
        self.samples.setdefault(label, []).append(sample)

    def report(self) -> None:
        print(f"\n{'':<44} {'n':>4} {'median':>7} {'p95':>6} {'max ms':>7} {'queries':>8}")
        for label, samples in self.samples.items():
            times, queries = sorted(each.wall for each in samples), [each.queries for each in samples]
            p95, span = percentile(times, 95), f"{min(queries)}-{max(queries)}"
            print(f"{label:<44} {len(times):>4} {statistics.median(times):7.0f} {p95:6.0f} {times[-1]:7.0f} {span:>8}")


def time_after_decisions(visitor: Visitor, timings: Timings, pages: dict[str, str], clusters: Iterable[Any]) -> None:
    """Each page once for each cluster, right after a decision on it, so that nothing remembered can answer."""
    for url in pages.values():
        visitor.get(url)
    for cluster in clusters:
        for label, url in pages.items():
            visitor.decide("defer", seen=list(cluster.names.values_list("id", flat=True)))
            with timings.of(label):
                visitor.get(url)
