"""Time load and recluster on the corpus and on ten times the corpus: python -m benchmarks.tenfold DATA_FOLDER OUT

It leaves three studies for `benchmarks.everything`: OUT/demo, OUT/corpus and OUT/tenfold.
"""

import sqlite3
import sys
import tempfile
from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from benchmarks.harness import COI, measured_process, timed_command, timed_process, use_study

# Builds it without serving it.
DEMO = """
import django
django.setup()
from curation.management.commands.demo import Command
from curation.management.database import prepare_database
prepare_database()
Command().build()
"""


def build(data: Path, study: Path) -> dict[str, tuple[float, float, float]]:
    use_study(study)
    timed_command(f"{study.name}: create the database", "token", "timing")
    lines: list[list[Any]] = [["load", data / "corpus", data / "simulated/second_coder.csv"], ["recluster"]]
    figures = {}
    for line in lines:
        wall, cpu, megabytes = figures[line[0]] = measured_process(line[0], [*COI, *line])
        print(f"{f'{study.name}: {line[0]}':<44} {wall:7.1f} s {megabytes:7.0f} MB {cpu:7.1f} s of CPU")
        with closing(sqlite3.connect(study / "study.sqlite3")) as database:
            [[log]] = database.execute("SELECT log FROM curation_job WHERE kind = ?", line[:1])
        print(log, flush=True)
    extras = (data / "simulated" / name for name in ("article_years.csv", "h_index.csv"))
    timed_command(f"{study.name}: load years and h-indices", "load", *extras)
    return figures


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds corpus/ and simulated/")
    parser.add_argument("out", type=Path, help="a new folder")
    parser.add_argument("--copies", type=int, default=10)
    options = parser.parse_args()
    if options.out.exists():
        parser.error(f"{options.out} exists.")
    options.out.mkdir(parents=True)
    use_study(options.out / "demo")
    timed_process("demo: build", [sys.executable, "-c", DEMO])
    small = build(options.data, options.out / "corpus")
    with tempfile.TemporaryDirectory() as files:
        # In a process of its own, because a child's peak memory starts from its parent's.
        copying = ["-m", "benchmarks.larger_corpus", options.data, files, "--copies", options.copies]
        timed_process("(writing the larger corpus)", [sys.executable, *copying])
        large = build(Path(files), options.out / "tenfold")
    for command, (wall, cpu, _) in small.items():
        print(f"{command}: {large[command][0] / wall:.1f} times as long, {large[command][1] / cpu:.1f} times the CPU")


if __name__ == "__main__":
    main()
