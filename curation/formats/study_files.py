"""Read files and folders into one batch of articles, authors and codings."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from curation.formats.batch import Batch
from curation.formats.decision_rows import read_decisions
from curation.formats.gold_rows import read_gold
from curation.formats.h_indices import HIndexReader
from curation.formats.layouts import DECISIONS, GOLD, H_INDICES, HEADINGS, KINDS, Layout, recognise
from curation.formats.problems import BadInput, Problems, TooManyProblems, UnknownKind
from curation.formats.study_rows import RowReader
from curation.formats.tables import Source, Table, check_header, read_source, read_tables

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl")


def read_paths(paths: Iterable[Path]) -> Batch:
    files: dict[Path, bool] = {}
    skipped = []
    for path in paths:
        if not path.exists():
            raise BadInput(f"{path}: there is no such file or folder.")
        if not path.is_dir():
            files[path.absolute()] = False
            continue
        for inner in sorted(path.iterdir()):
            # Hidden files and Excel's lock files are nobody's data.
            if inner.name.startswith((".", "~$")):
                continue
            if inner.is_file() and inner.suffix.lower() in TABLE_SUFFIXES:
                files.setdefault(inner.absolute(), True)
            else:
                skipped.append(f"{inner.name}: {'a folder within a folder' if inner.is_dir() else 'not a table'}.")
    sources = [read_source(path, optional) for path, optional in files.items()]
    if len({source.name for source in sources}) < len(sources):
        sources = [s._replace(name=f"{path.parent.name}/{s.name}") for s, path in zip(sources, files, strict=True)]
    return read_batch(sources, skipped)


def read_batch(sources: Iterable[Source], skipped: Sequence[str] = ()) -> Batch:
    batch, problems = Batch(skipped=list(skipped)), Problems()
    tables = []
    for source in sources:
        try:
            tables += [(source.name, *known) for known in _known_tables(source, batch, problems)]
        except BadInput as error:
            if source.optional and isinstance(error, UnknownKind):
                batch.skipped += error.problems
            else:
                problems.found += error.problems
    # In a fixed order, so that the order in which files are given changes nothing.
    for file, table, layout in sorted(tables, key=lambda known: (KINDS.index(known[2].kind), known[0])):
        try:
            if read := {GOLD: read_gold, DECISIONS: read_decisions}.get(layout.kind):
                read(table, layout, batch, problems)
                continue
            reader = HIndexReader if layout.kind == H_INDICES else RowReader
            reader(file, table, layout, batch, problems).read()
        except TooManyProblems:
            raise
        except BadInput as error:
            problems.found += error.problems
    problems.check()
    if not tables:
        raise BadInput("There is no table of articles, authors or codings to load.", *batch.skipped)
    return batch


def _known_tables(source: Source, batch: Batch, problems: Problems) -> list[tuple[Table, Layout]]:
    known = []
    unknown: list[str] = []
    for table in read_tables(source, HEADINGS, problems):
        try:
            known.append((table, recognise(table)))
        except UnknownKind as error:
            unknown += error.problems
            continue
        check_header(table, HEADINGS)
        if table.encoding and not table.encoding.startswith("utf"):
            encoding = "Mac Roman" if table.encoding == "macroman" else "Windows-1252"
            batch.notes.append(f"{table.origin} is not UTF-8, so it is read as {encoding} (Western European).")
    if not known:
        raise UnknownKind(*unknown)
    batch.skipped += unknown
    return known
