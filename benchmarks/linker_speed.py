"""Time `cluster_names` as a whole command, beside string_grouper: python -m benchmarks.linker_speed DATA_FOLDER

The large list holds every real name in the folder: both pools, the corpus, the funders and the registry's aliases.
string_grouper is no dependency of the product: install it first.
"""

import argparse
import csv
import random
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

from benchmarks.harness import timed_command, timed_process

PEER = """
import sys, pandas, string_grouper
table = pandas.read_csv(sys.argv[1], dtype=str, keep_default_na=False)
table["cluster"] = string_grouper.group_similar_strings(table["name"], ignore_index=True)
table.to_csv(sys.argv[2], index=False)
"""
# In a process of its own, because a child's peak memory starts from its parent's.
REGISTRY_NAMES = """
import csv, sys, pathlib
from scripts.data_files import read_ror_records
names = sorted({name["value"] for record in read_ror_records(pathlib.Path(sys.argv[1])) for name in record["names"]})
with open(sys.argv[2], "w", encoding="utf-8", newline="") as file:
    csv.writer(file).writerows([name] for name in ["name", *names])
"""


def column(path: Path, header: str) -> set[str]:
    with path.open(encoding="utf-8-sig", newline="") as file:
        return {row[header] for row in csv.DictReader(file)} - {""}


def real_names(data: Path, scratch: Path) -> list[str]:
    aliases = scratch / "aliases.csv"
    command = [sys.executable, "-c", REGISTRY_NAMES, data / "registry/ror-data.zip", aliases]
    timed_process("(reading the registry)", command)
    lists = [aliases, data / "registry/funder_names.csv", data / "names/disclosure_names.csv"]
    names = column(data / "corpus/codings.csv", "organisation") | column(data / "names/sponsor_names.csv", "name")
    return sorted(names.union(*(column(path, "name") for path in lists)))


def compare(label: str, names: Path, out: Path) -> None:
    timed_command(f"cluster_names, {label}", "cluster_names", names, "--out", out)
    timed_process(f"string_grouper, {label}", [sys.executable, "-c", PEER, names, out])


def write_names(path: Path, names: Sequence[str]) -> Path:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([name] for name in ["name", *names])
    return path


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--most", type=int, help="use no more names than this in the large list")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        compare("the disclosure names", options.data / "names/disclosure_names.csv", scratch / "out.csv")
        names = real_names(options.data, scratch)
        random.Random(0).shuffle(names)
        large = names[: options.most]
        for part in (large[: len(large) // 10], large):
            compare(f"{len(part):,} names", write_names(scratch / "names.csv", part), scratch / "out.csv")


if __name__ == "__main__":
    main()
