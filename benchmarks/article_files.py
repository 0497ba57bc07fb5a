"""Load files of articles: how many statements are found, how fast, and how quickly a limit is refused.

python -m benchmarks.article_files DATA. With pubmed_parser installed, it is timed on the same files.
"""

import gzip
import json
import os
import re
import subprocess
import sys
import time
import zipfile
from collections.abc import Iterator
from importlib.util import find_spec
from itertools import cycle, islice, pairwise
from pathlib import Path
from typing import Any

from benchmarks.harness import COI, scratch_study
from curation.formats.study_files import read_paths

JATS_FILES, RECORDS = 1_000, (3_000, 30_000)
READ = "import sys, pathlib, curation.formats.study_files as f; f.read_paths([pathlib.Path(sys.argv[1])])"
PEER = "import sys, pathlib, pubmed_parser as p\n"
# It fails on an article whose dates it does not know, and looks for fewer kinds of statement.
PEER_JATS = (
    PEER
    + """for f in pathlib.Path(sys.argv[1]).iterdir():
    try: p.parse_pubmed_xml(str(f))
    except KeyError: pass"""
)
PEER_PUBMED = PEER + "for _ in p.parse_medline_xml(sys.argv[1], author_list=True): pass"


def run(label: str, *command: Any, refused: bool = False) -> None:
    start, output = time.perf_counter(), subprocess.DEVNULL
    process = subprocess.Popen(list(map(str, command)), stdout=output, stderr=subprocess.PIPE if refused else None)
    message = process.stderr.read().decode() if process.stderr else ""
    _, status, usage = os.wait4(process.pid, 0)
    if bool(status) != refused or (refused and "limit" not in message):
        sys.exit(f"{label} did not end as it should. {message}")
    seconds = f"{time.perf_counter() - start:6.1f} s {usage.ru_utime + usage.ru_stime:6.1f} s of CPU"
    print(f"{label:<48} {seconds} {usage.ru_maxrss / 1024:6.0f} MB", flush=True)


def compare(label: str, path: Path, peer: str) -> None:
    run(f"{label}: read", sys.executable, "-c", READ, path)
    if find_spec("pubmed_parser"):
        run(f"{label}: read by pubmed_parser", sys.executable, "-c", peer, path)
    run(f"{label}: coi load", *COI, "load", path)


def score(files: Path) -> None:
    """A statement is found if it has 90% of the distinct pairs of words: the manifest repeats nested ones."""
    expected = [json.loads(line) for line in (files / "manifest.jsonl").read_text(encoding="utf-8").splitlines()]
    missed, longer = [], 0
    for each in expected:
        records = read_paths([files / each["file"]]).records
        if wanted := re.findall(r"\w+", each.get("coi", "").lower()):
            found = re.findall(r"\w+", records.read(records.index[0][0]).competing.lower())
            pairs = set(pairwise(wanted))
            missed += [each["file"]] * (not found or len(pairs & set(pairwise(found))) < 0.9 * len(pairs))
            longer += len(found) > 1.5 * len(wanted)
    total = sum("coi" in each for each in expected)
    print(f"{len(expected)} files read. Statements found: {total - len(missed)} of {total}.")
    print(f"{longer} are over half as long again as expected. Missed:", *missed, flush=True)


def write_jats(files: Path, folder: Path) -> None:
    folder.mkdir()
    originals = sorted(path for path in files.glob("jats-*/*") if path.suffix != ".meca")
    for number, path in enumerate(islice(cycle(originals), JATS_FILES)):
        anonymous = re.sub(rb"<article-id\b.*?</article-id>", b"", path.read_bytes(), flags=re.DOTALL)
        doi = rb'\g<0><article-id pub-id-type="doi">10.5555/%d</article-id>' % number
        (folder / f"{number}.xml").write_bytes(re.sub(rb"<article-meta\b[^>]*>", doi, anonymous, count=1))


def write_pubmed(files: Path, path: Path, count: int) -> None:
    text = b"".join(each.read_bytes() for each in sorted(files.glob("pubmed-xml/*.xml")))
    text = re.sub(rb'IdType="(?:doi|pmc)"', b'IdType="pii"', text)
    originals = re.findall(rb"<PubmedArticle>.*?</PubmedArticle>", text, re.DOTALL)
    with gzip.open(path, "wb", compresslevel=1) as file:
        file.write(b"<PubmedArticleSet>")
        for number, record in enumerate(islice(cycle(originals), count), count * 2_000):
            file.write(re.sub(rb"(<PMID[^>]*>)\d+", rb"\g<1>%d" % number, record, count=1))
        file.write(b"</PubmedArticleSet>")


def past_the_limits(folder: Path) -> Iterator[Path]:
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    for name, content in {
        "entities.xml": f'<!DOCTYPE article [<!ENTITY e0 "moss">{entities}]><article>&e9;</article>'.encode(),
        "6-gigabytes.xml.gz": gzip.compress(b" " * 20_000_000) * 300,
        "endless-article.xml.gz": gzip.compress(b"<article>" + b"<p>a</p>b" * 5_000_000),
    }.items():
        (folder / name).write_bytes(content)
        yield folder / name
    with zipfile.ZipFile(folder / "6-gigabytes.zip", "w") as archive:
        archive.writestr("a.xml", "<article/>")
        archive.filelist[0].file_size = 6 * 10**9
    yield folder / "6-gigabytes.zip"


def main() -> None:
    with scratch_study(__doc__) as (data, folder):
        files = data / "article_files"
        score(files)
        run("every sample: coi load, making the database", *COI, "load", files)
        write_jats(files, folder / "jats")
        compare(f"{JATS_FILES:,} JATS files", folder / "jats", PEER_JATS)
        for count in RECORDS:
            write_pubmed(files, folder / "pubmed.xml.gz", count)
            compare(f"{count:,} PubMed records", folder / "pubmed.xml.gz", PEER_PUBMED)
        for path in past_the_limits(folder):
            run(f"refusing {path.name}", *COI, "load", path, refused=True)


if __name__ == "__main__":
    main()
