"""Time every page, API route, queue action, export and command: python -m benchmarks.everything STUDY [LARGER_STUDY]

A study is a data folder of the embedded set-up, which is copied and never changed. With two, the last table shows what
grows faster than its job needs.
"""

import json
import re
import shutil
import sqlite3
import statistics
import subprocess
import tempfile
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import closing
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from typing import NamedTuple
from urllib.parse import urlencode

from benchmarks.harness import COI, Timings, Visitor, measured_process, percentile, use_study
from benchmarks.main_job import work_the_doubts, work_the_queues
from benchmarks.routes import crawl

PARTS = ("pages", "queues", "exports", "commands")
REPEATS, REPEAT_FOR_MS = 5, 500
# What sums up, searches or writes out the whole study may grow with it. All else should take the same time at any size.
WHOLE_STUDY = re.compile(
    r"^coi |export|bundle|download|\.(csv|svg|xlsx|gexf|graphml)|[?&]q(ueries)?\b|prefix|^/(api/)?"
    r"(overview|network|results|agreement|influence|metrics|product|definitions|thresholds|doubts/confident)"
)
# A time may be this many times its due, and this many milliseconds over it, before it counts.
SLACK, SLACK_MS = 1.5, 20
# These take no study, or never end. Other scripts time them.
NOT_HERE = {"cluster_names", "link_names", "suggest_relations", "find_focus", "find_investigators"}
NOT_HERE |= {"demo", "serve", "worker", "registry", "load"}


class Figure(NamedTuple):
    """Milliseconds, and queries for a request or megabytes for a command."""

    wall: float
    p95: float
    cpu: float
    cpu_p95: float
    cost: str


def time_pages(visitor: Visitor, timings: Timings, options: Namespace) -> list[str]:
    from curation.actions.tokens import make_token
    from curation.models import Role, Token

    api, token = (make_token(visitor.user, "Timing", Role.ADMIN, s) for s in (Token.Scope.API, Token.Scope.RECONCILE))

    def visit(kind: str, address: str) -> str | None:
        if not _chosen(kind, options):
            return None
        headers = {"Authorization": f"Bearer {api}"} if address.startswith("/api/") else {}
        fetch = partial(visitor.client.get, address, headers=headers)
        # Untimed where it is quick, since a process's first request also imports modules and compiles templates.
        first = Timings()
        with first.of(kind):
            response = fetch(headers=headers | {"Accept-Encoding": ""})
            content = response.getvalue()
        if response.status_code != 200:
            return None
        if first.samples[kind][0].cpu > 4 * REPEAT_FOR_MS:
            timings.samples |= first.samples
        while len(done := timings.samples.get(kind, [])) < REPEATS and sum(s.cpu for s in done) < REPEAT_FOR_MS:
            with timings.of(kind):
                fetch().getvalue()
        return content.decode() if "html" in response.get("Content-Type", "") else ""

    searched = ("search", "articles", "organisations", "clusters/picker", "code/names", "api/names", "api/clusters")
    starts = ["/", *(f"/{route}/?q=univ" for route in searched)]
    starts.append(f"/reconcile/{token}/?" + urlencode({"queries": json.dumps({"0": {"query": "Pfizer Canada"}})}))
    return crawl(starts, token, visit)


def time_requests(options: Namespace) -> tuple[dict[str, Figure], list[str], list[str]]:
    visitor, timings, untimed = Visitor(), Timings(), []
    from django.core.management import get_commands

    from curation.queries.exports import EXPORTS

    if "pages" in options.parts:
        untimed = time_pages(visitor, timings, options)
    if "queues" in options.parts:
        work_the_queues(visitor, timings, options.rounds)
        work_the_doubts(visitor, timings, options.rounds)
    figures = {}
    for label, samples in timings.samples.items():
        walls, cpus, queries = map(list, zip(*samples, strict=True))
        wall, cpu = statistics.median(walls), statistics.median(cpus)
        figures[label] = Figure(wall, percentile(walls, 95), cpu, percentile(cpus, 95), f"{max(queries)} queries")
    own = {name for name, app in get_commands().items() if not app.startswith(("django", "rest_framework"))}
    untimed += [f"coi {name}" for name in sorted(own - NOT_HERE - {"export"} - {line[0] for line in _commands()})]
    return figures, untimed, list(EXPORTS)


def _commands() -> Iterator[list[str]]:
    yield ["token", "timing"]
    yield ["invite", "--role", "coder"]
    yield ["influence", "--out", "influence.csv"]
    yield ["bundle", "--out", "bundle.zip"]
    yield ["retrain"]
    yield ["recluster"]
    yield ["backup", "backup.zip"]
    yield ["restore", "backup.zip", "--replace"]


def time_study(study: Path, options: Namespace) -> dict[str, Figure]:
    with tempfile.TemporaryDirectory() as folder:
        copy = shutil.copytree(study, Path(folder) / "study")
        use_study(copy)
        # Any command migrates the copy.
        subprocess.run([*COI, "token", "timing"], check=True, capture_output=True)
        # In a process of its own: Django is set up once, and a child's peak memory starts from its parent's.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            figures, untimed, exports = pool.submit(time_requests, options).result()
        files = [f"{what}.csv" for what in exports] + ["clusters.xlsx", "clusters.jsonl", "network.gexf"]
        lines = [["export", name.partition(".")[0], "--out", name] for name in files if "exports" in options.parts]
        for line in [*lines, *(_commands() if "commands" in options.parts else ())]:
            if _chosen(label := f"coi {' '.join(line)}", options):
                wall, cpu, megabytes = measured_process(label, [*COI, *line], cwd=folder)
                figures[label] = Figure(1000 * wall, 1000 * wall, 1000 * cpu, 1000 * cpu, f"{megabytes:.0f} MB")
    print(f"\n{study!s:<72} {'wall ms':>8} {'p95':>8} {'CPU ms':>8} {'p95':>8}")
    for label, each in sorted(figures.items(), key=lambda pair: -pair[1].cpu):
        print(f"{label:<72} {each.wall:8.0f} {each.p95:8.0f} {each.cpu:8.0f} {each.cpu_p95:8.0f} {each.cost:>12}")
    if untimed and not (options.only or options.skip):
        print("\nNot timed, being writes or having nothing to show in this study:", ", ".join(untimed), flush=True)
    return figures


def report_growth(small: dict[str, Figure], large: dict[str, Figure], times: float) -> None:
    print(f"\n{f'CPU ms beyond their due, in a study {times:.1f} times as large':<72} {'small':>8} {'large':>8}")
    due = {label: small[label].cpu * (times if WHOLE_STUDY.search(label) else 1) for label in small.keys() & large}
    for label in sorted(due, key=lambda label: due[label] - large[label].cpu):
        before, after = small[label].cpu, large[label].cpu
        if after > max(SLACK * due[label], due[label] + SLACK_MS):
            print(f"{label:<72} {before:8.0f} {after:8.0f} {after / before:6.1f} times")


def _chosen(label: str, options: Namespace) -> bool:
    return bool(re.search(options.only, label)) and not (options.skip and re.search(options.skip, label))


def _articles(study: Path) -> int:
    with closing(sqlite3.connect(study / "study.sqlite3")) as database:
        return database.execute("SELECT COUNT(*) FROM curation_article").fetchone()[0]


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("studies", nargs="+", type=Path, metavar="STUDY")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--only", default="", metavar="PATTERN", help="only pages and commands that match")
    parser.add_argument("--skip", default="", metavar="PATTERN", help="no pages and commands that match")
    parser.add_argument("--rounds", type=int, default=100, help="of each queue action")
    options = parser.parse_args()
    for study in options.studies:
        if not (study / "study.sqlite3").exists():
            parser.error(f"{study} holds no study. `python -m benchmarks.tenfold` builds them.")
    figures = [time_study(study, options) for study in options.studies]
    if len(figures) > 1:
        report_growth(figures[-2], figures[-1], _articles(options.studies[-1]) / _articles(options.studies[-2]))


if __name__ == "__main__":
    main()
