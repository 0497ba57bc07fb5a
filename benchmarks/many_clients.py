"""Time a real server on loopback: its start, one person, and many who save without pause, also beside a job."""

import csv
import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from threading import Event
from typing import Any
from uuid import uuid4

import django
import psutil
from django.core.files import File
from django.test import Client
from django.utils import timezone

from benchmarks.harness import COI, load_corpus, percentile, timed_command
from benchmarks.served import Browser, Failed, Server, running, serving

PARTS = ("start", "alone", "coding", "review", "recluster", "import")
UNCODED, IMPORTED = "U-", "I-"
ARTICLES = ("corpus/articles.csv", "corpus/authors.csv")
SEARCHES = ("pfizer", "novo nordisk", "smith", "advisory board", "national institutes of health", "A1234", "zzzz")
LONGEST_JOB_SECONDS = 300


def parse_arguments() -> Namespace:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and simulated/")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS, help="default: every part")
    parser.add_argument("--clients", type=int, help="default 10, and 20 on PostgreSQL")
    parser.add_argument("--seconds", type=float, default=10, help="of each part without a job; default %(default)s")
    where = parser.add_mutually_exclusive_group()
    where.add_argument("--postgresql", metavar="URL", help="an empty database; redis-server must be on PATH")
    where.add_argument("--study", type=Path, help="a data folder with the corpus reclustered, to start from a copy of")
    return parser.parse_args()


def renamed_copy(source: Path, prefix: str, folder: Path) -> Path:
    """The same rows, as those of other articles."""
    target = folder / f"{prefix}{source.name}"
    with source.open(encoding="utf-8", newline="") as old, target.open("w", encoding="utf-8", newline="") as new:
        rows, writer = csv.reader(old), csv.writer(new)
        writer.writerow(next(rows))
        writer.writerows([prefix + article, *rest] for article, *rest in rows)
    return target


def time_start(folder: Path) -> None:
    embedded = {name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "REDIS_URL")}
    start = time.perf_counter()
    with serving(env=embedded | {"COI_DATA_DIR": str(folder / "empty")}) as server:
        Browser(server).get("/sign-in/")
        print(f"{'Start with an empty folder, to the first page':<44} {time.perf_counter() - start:7.1f} s", flush=True)


def start_redis(stack: ExitStack, folder: Path) -> str:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    command = ["redis-server", "--bind", "127.0.0.1", "--port", port, "--dir", folder, "--save", ""]
    redis = stack.enter_context(running(command, stdout=subprocess.PIPE))
    next(line for line in redis.stdout or () if "Ready to accept" in line)
    return f"redis://127.0.0.1:{port}/0"


def build_study(options: Namespace, folder: Path) -> None:
    if options.study:
        shutil.copytree(options.study, folder / "study")
    else:
        load_corpus(options.data)
    django.setup()
    from curation.management.database import prepare_database
    from curation.models import Job

    prepare_database()
    # No recluster follows by itself for some minutes after another, so the parts without a job have none.
    Job.objects.filter(kind="recluster").update(finished_at=timezone.now())


def add_uncoded(data: Path, folder: Path) -> None:
    copies = [renamed_copy(data / name, UNCODED, folder) for name in ARTICLES]
    timed_command("load the statements again, uncoded", "load", *copies)


def sign_in(server: Server) -> Browser:
    from curation.models import Role, User

    client = Client()
    client.force_login(User.objects.create(username=uuid4().hex, role=Role.CODER))
    return Browser(server, client.cookies["sessionid"].value)


def time_first_load(browser: Browser) -> None:
    files = browser.load_whole("/code/")
    print(f"{f'First load of the Code screen, {files} files':<44} {browser.bytes_received / 1000:7.0f} KB", flush=True)


def time_search(browser: Browser) -> None:
    times = []
    for words in SEARCHES * 5:
        start = time.perf_counter()
        browser.get(f"/search/?q={words.replace(' ', '+')}")
        times.append(1000 * (time.perf_counter() - start))
    print(f"{'Search, median and p95':<44} {percentile(times, 50):7.0f} ms {percentile(times, 95):4.0f} ms", flush=True)


def crowd(label: str, work: Any, browsers: list[Browser], servers: list[Server], wait: Callable[[], None]) -> list[str]:
    """Each browser saves and gets the next item until `wait` returns. Returns the errors."""
    stop, times, errors = Event(), list[float](), list[str]()

    def keep_saving(browser: Browser, page: str) -> None:
        while not stop.is_set():
            try:
                page = page or browser.get(work.page)
                save = work.read(browser, page)
                start = time.perf_counter()
                browser.post(f"/decide/{work.action}/", save)
                work.confirm(save)
                page = browser.get(work.page, main_only=True)
                times.append(1000 * (time.perf_counter() - start))
            except Failed as error:
                errors.append(f"{label}: {error}")
                page = ""
                stop.wait(0.5)

    def processor_seconds() -> float:
        return sum(sum(psutil.Process(server.pid).cpu_times()[:2]) for server in servers)

    pages = [browser.get(work.page) for browser in browsers]
    start, used = time.perf_counter(), processor_seconds()
    with ThreadPoolExecutor(len(browsers)) as pool:
        clients = pool.map(keep_saving, browsers, pages)
        try:
            wait()
        finally:
            stop.set()
        list(clients)
    seconds, each = time.perf_counter() - start, 1000 * (processor_seconds() - used) / max(len(times), 1)
    spread = "".join(f"{percentile(times or [0], share):8.0f}" for share in (50, 95, 99, 100))
    figures = f"{seconds:8.0f}{len(times):8}{len(times) / seconds:8.1f}{spread}{each:8.1f}{len(errors):8}"
    print(f"{label:<32}{figures}", flush=True)
    return errors


def run_job(kind: str, data: Path, folder: Path) -> Callable[[], None]:
    """Returns what starts the job on the server's worker, and waits for its end."""
    from benchmarks.clients import CODINGS
    from curation.actions import uploads
    from curation.jobs import catalogue
    from curation.models import Job, Role, User

    admin = User.objects.create(username=uuid4().hex, role=Role.ADMIN)
    if kind == "import":
        copies = [renamed_copy(data / name, IMPORTED, folder) for name in (*ARTICLES, *CODINGS)]
        with ExitStack() as stack:
            upload = uploads.store_upload(admin, [File(stack.enter_context(c.open("rb")), c.name) for c in copies])

    def run() -> None:
        job = uploads.start_import(admin, upload, None, []) if kind == "import" else catalogue.start(admin, kind)
        deadline = time.monotonic() + LONGEST_JOB_SECONDS
        while job.state in Job.UNFINISHED and time.monotonic() < deadline:
            time.sleep(0.2)
            job.refresh_from_db()
        if job.state != Job.State.DONE or job.attempts > 1:
            raise Failed(f"The {kind} is {job.state}, in attempt {job.attempts}. {job.outcome}\n{job.log}")

    return run


def time_saves(options: Namespace, servers: list[Server], folder: Path) -> list[str]:
    from benchmarks.clients import Coders, Reviewers

    count = options.clients or (20 if options.postgresql else 10)
    browsers = [sign_in(servers[index % len(servers)]) for index in range(count)]
    coders, reviewers, errors = Coders(options.data, UNCODED), Reviewers(), []
    if "alone" in options.only:
        time_first_load(browsers[0])
    headings = ("seconds", "saves", "each s", "median", "p95", "p99", "max ms", "CPU ms", "errors")
    print(f"\n{'Save and next':<32}{''.join(f'{heading:>8}' for heading in headings)}")

    def pause() -> None:
        time.sleep(options.seconds)

    if "alone" in options.only:
        errors += crowd("One coder, first codings", coders, browsers[:1], servers, pause)
        errors += crowd(
            "One coder, closing articles", coders, browsers[1:2], servers, lambda: time.sleep(options.seconds / 2)
        )
    if "coding" in options.only:
        errors += crowd(f"{count} coders", coders, browsers, servers, pause)
    if "review" in options.only:
        errors += crowd(f"{count} reviewers of clusters", reviewers, browsers, servers, pause)
    for kind in ("recluster", "import"):
        if kind in options.only:
            job = run_job(kind, options.data, folder)
            errors += crowd(f"{count} coders, during the {kind}", coders, browsers, servers, job)
    faults = coders.faults() + reviewers.faults()
    saves = len(coders.confirmed) + len(reviewers.confirmed)
    print(f"\n{saves:,} confirmed saves: {f'{len(faults)} faults' if faults else 'each is stored once'}.")
    return faults + errors


def main() -> None:
    options = parse_arguments()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        for variable in ("DATABASE_URL", "REDIS_URL"):
            os.environ.pop(variable, None)
        os.environ.update(COI_DATA_DIR=str(folder / "study"), DJANGO_SETTINGS_MODULE="coi_site.settings")
        if "start" in options.only:
            time_start(folder)
        if options.postgresql:
            os.environ.update(DATABASE_URL=options.postgresql, REDIS_URL=start_redis(stack, folder))
        build_study(options, folder)
        if options.postgresql:
            stack.enter_context(running([*COI, "worker"]))
        arguments = [("--workers", 0)] * 2 if options.postgresql else [()]
        servers = [stack.enter_context(serving(*each)) for each in arguments]
        if "alone" in options.only:
            time_search(sign_in(servers[0]))
        add_uncoded(options.data, folder)
        problems = time_saves(options, servers, folder)
    sys.exit("\n".join(problems[:20]) or None)


if __name__ == "__main__":
    main()
