"""Read files, folders and archives into one batch. A file's content tells its kind, and so its reader."""

import io
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from curation.formats import label_studio, large_tables
from curation.formats.answer_columns import find_answers
from curation.formats.articles import exports, tagged
from curation.formats.articles.jats import read_jats
from curation.formats.articles.markup import article_elements
from curation.formats.articles.pages import PAGE_SUFFIXES, Page, identifiers_in, read_page
from curation.formats.articles.pubmed import read_pubmed
from curation.formats.articles.record import Record
from curation.formats.author_joins import JoinReader
from curation.formats.batch import Batch, TableSummary
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.containers import UNREADABLE, Entry, Unpacker
from curation.formats.decision_rows import read_decisions
from curation.formats.entries import check_size, entries_at, is_supplement, whole
from curation.formats.gold_rows import read_gold
from curation.formats.h_indices import HIndexReader
from curation.formats.layouts import (
    DECISIONS,
    GOLD,
    H_INDICES,
    HEADINGS,
    JOINS,
    KINDS,
    QUESTION_HEADINGS,
    QUESTIONS,
    TERMS,
    Layout,
    recognise,
)
from curation.formats.problems import BadFiles, BadInput, Problems, TooManyProblems, UnknownKind, counted
from curation.formats.question_rows import read_questions
from curation.formats.study_rows import RowReader
from curation.formats.tables import Source, Table, check_header, decode, read_tables
from curation.formats.term_lists import TermReader

TABLE_SUFFIXES = (".csv", ".tsv", ".tab", ".txt", ".xlsx", ".xlsm", ".xls", ".ods", ".jsonl", ".json")
ARTICLE_SUFFIXES = (".xml", ".nxml", ".jats", ".nbib", ".ris", ".ciw", ".zip", ".meca", ".gz", ".tgz", ".tar")
# HTML under such a name is a spreadsheet's, or the error page of a download that failed.
_NEVER_PAGES = {*TABLE_SUFFIXES, *ARTICLE_SUFFIXES} - {".gz"}
_OPENING_BYTES = 4096
_LISTED = 20


def read_paths(paths: Iterable[Path], skip_bad: bool = False, meanings: ColumnMeanings | None = None) -> Batch:
    return _Reader(skip_bad, meanings).read(entries_at(paths))


def read_batch(sources: Iterable[Source], skip_bad: bool = False, meanings: ColumnMeanings | None = None) -> Batch:
    entries = (Entry(name, len(content), partial(io.BytesIO, content), optional) for name, content, optional in sources)
    return _Reader(skip_bad, meanings).read(entries)


class _Reader:
    """A bad file of articles can be skipped. A bad table of the study's own never is, since others depend on it."""

    def __init__(self, skip_bad: bool, meanings: ColumnMeanings | None) -> None:
        self.batch, self.problems, self.unpacker = Batch(), Problems(), Unpacker()
        self.skip_bad, self.meanings = skip_bad, meanings or ColumnMeanings()
        self.projects: list[tuple[str, list[Any]]] = []
        self.bad: list[str] = []
        self.tables: list[tuple[str, Table, Layout]] = []
        self.article_files: list[TableSummary] = []
        # Where the JATS articles lie whose zones are wanted, though they name no group.
        self.wanted: set[str] = set()

    def read(self, entries: Iterable[Entry]) -> Batch:
        batch, entries = self.batch, list(entries)
        batch.read_again = partial(_read_again, entries)
        for entry in entries:
            self._take(entry)
        self._read_study_tables()
        for name, tasks in sorted(self.projects, key=lambda project: project[0]):
            label_studio.ProjectReader(name, batch, self.problems).read(tasks)
        if self.problems.found:
            raise BadInput(*self.problems.found, *self.bad)
        found = self.tables or self.projects or self.article_files
        if self.bad and not (self.skip_bad and found):
            raise BadFiles(*self.bad) if found else BadInput(*self.bad)
        if len(batch.skipped) > _LISTED:
            batch.skipped[_LISTED:] = [f"{counted(len(batch.skipped) - _LISTED, 'more file')} of other kinds."]
        if not found:
            raise BadInput("There is no table of articles, authors or codings to load.", *batch.skipped)
        self.meanings.check_used()
        batch.skipped[:0] = self.bad
        batch.tables += _by_kind(self.article_files) if len(self.article_files) > _LISTED else self.article_files
        return batch

    def _take(self, entry: Entry) -> None:
        kept = len(self.batch.records.index), len(self.article_files), len(self.tables), len(self.batch.pages)
        try:
            if entry.optional and entry.suffix not in TABLE_SUFFIXES + ARTICLE_SUFFIXES + PAGE_SUFFIXES:
                if not entry.depth and not entry.nested:
                    self.batch.skipped.append(f"{entry.name}: not a table or a file of articles.")
                return
            if not entry.depth:
                check_size(entry, entry.size)
            try:
                with entry.open() as file:
                    self._dispatch(entry, file)
            except UNREADABLE as error:
                raise BadInput(f"{entry.name}: it cannot be read ({error}). It may be cut short or damaged.") from None
        except TooManyProblems:
            raise
        except BadInput as error:
            # A file is taken whole or not at all.
            del self.batch.records.index[kept[0] :], self.article_files[kept[1] :], self.tables[kept[2] :]
            del self.batch.pages[kept[3] :]
            if not entry.optional or not isinstance(error, UnknownKind):
                self.bad += error.problems
            else:
                self.batch.skipped += error.problems

    def _dispatch(self, entry: Entry, file: IO[bytes]) -> None:
        opening = file.read(_OPENING_BYTES)
        file.seek(0)
        text = opening.decode("utf-16" if opening[:2] in (b"\xff\xfe", b"\xfe\xff") else "utf-8-sig", "ignore")
        if not text.strip() and len(opening) < _OPENING_BYTES:
            stray = (entry.nested and entry.suffix in TABLE_SUFFIXES) or entry.suffix in PAGE_SUFFIXES
            raise (UnknownKind if stray else BadInput)(f"{entry.name}: the file is empty.")
        if members := self.unpacker.members(entry, file, opening):
            self._take_archive(entry, members)
        elif entry.suffix in PAGE_SUFFIXES and not text.lstrip().startswith("<"):
            raise UnknownKind(f"{entry.name}, line 1: this does not start as a web page does. Save it as HTML.")
        elif text.lstrip().startswith("<") and _is_page(entry, opening):
            self._take_page(entry, whole(entry, file).content)
        elif text.lstrip().startswith("<") and (entry.suffix not in TABLE_SUFFIXES or "<?xml" in text):
            self._keep(entry.name, _xml_records(entry.name, file, self.wanted))
        elif entry.suffix not in (".csv", ".tsv") and (read := tagged.reader_for(text)):
            self._keep(entry.name, read(entry.name, decode(whole(entry, file))[0]))
        elif label_studio.may_be_export(text) and not is_supplement(entry):
            self.projects.append((entry.name, label_studio.parse(entry.name, decode(whole(entry, file))[0])))
        elif entry.suffix in (".xml", ".nxml", ".nbib", ".ris", ".meca", ".zip"):
            raise BadInput(f"{entry.name}, line 1: this does not start as a {entry.suffix} file does.")
        else:
            check_size(entry, entry.size)
            if entry.size > large_tables.LARGE_BYTES and not is_supplement(entry):
                large_tables.check_cells(entry.name, file, self.meanings)
            self._take_tables(entry, whole(entry, file))

    def _take_archive(self, entry: Entry, members: Iterator[Entry]) -> None:
        files, tables, bad = len(self.article_files), len(self.tables), len(self.bad) + len(self.projects)
        skipped = len(self.batch.skipped)
        for member in members:
            self._take(member)
        if any(each.kind == "JATS" for each in self.article_files[files:]):
            # What else a publisher packs with an article is its manifest and supplements, and none of the study's.
            self.batch.skipped[skipped:] = [
                f"{name}: a table packed with articles." for name, *_ in self.tables[tables:]
            ]
            del self.tables[tables:]
        if (files, tables, bad) == (len(self.article_files), len(self.tables), len(self.bad) + len(self.projects)):
            raise UnknownKind(f"{entry.name}: this archive holds no articles and no table to load.")

    def _keep(self, name: str, records: Iterable[Record]) -> None:
        counts = Counter[str]()
        for record in records:
            self.batch.records.add(record)
            counts[record.source] += 1
        if not counts:
            raise UnknownKind(f"{name}: it has a header, but no articles.")
        self.article_files += [TableSummary(name, source, count, "article") for source, count in counts.items()]

    def _take_page(self, entry: Entry, content: bytes) -> None:
        record, keys = read_page(entry.name, content)
        offset, optional = self.batch.records.keep(record), entry.optional or self.skip_bad
        self.batch.pages.append(Page(entry.name, offset, keys, identifiers_in(entry.name), optional))
        self.article_files.append(TableSummary(entry.name, record.source, 1, "page"))

    def _take_tables(self, entry: Entry, source: Source) -> None:
        problems, unknown, known = Problems(), list[str](), False
        for table in _tables_in(entry, source, self.meanings, problems):
            if database := exports.database_of(table):
                try:
                    self._keep(table.origin, exports.read_export(table, database))
                except TooManyProblems as error:
                    raise BadInput(*error.problems) from None
                problems.check()
            elif entry.nested:
                unknown.append(f"{table.origin}: a table in a folder within a folder.")
                continue
            else:
                try:
                    self.meanings.apply(source.name, table)
                    layout = recognise(table)
                    check_header(table, HEADINGS)
                except BadInput as error:
                    is_own = not isinstance(error, UnknownKind) and not is_supplement(entry)
                    (self.problems.found if is_own else unknown).extend(error.problems)
                    known |= is_own
                    continue
                self.tables.append((source.name, table, layout))
                # Its rows are read later, and report to the same list as the other tables'.
                problems.found = self.problems.found
            known = True
            if table.encoding and not table.encoding.startswith("utf"):
                encoding = "Mac Roman" if table.encoding == "macroman" else "Windows-1252"
                self.batch.notes.append(f"{table.origin} is not UTF-8, so it is read as {encoding} (Western European).")
        if not known:
            raise UnknownKind(*unknown)
        self.batch.skipped += unknown

    def _read_study_tables(self) -> None:
        # In a fixed order, so that the order in which files are given changes nothing.
        for file, table, layout in sorted(self.tables, key=lambda known: (KINDS.index(known[2].kind), known[0])):
            try:
                if read := {QUESTIONS: read_questions, GOLD: read_gold, DECISIONS: read_decisions}.get(layout.kind):
                    read(table, layout, self.batch, self.problems)
                    continue
                if reader := {H_INDICES: HIndexReader, JOINS: JoinReader, TERMS: TermReader}.get(layout.kind):
                    reader(table, layout, self.batch, self.problems).read()
                    continue
                layout, answers = find_answers(table, layout, self.meanings.questions, self.batch)
                self.meanings.show_answers(table.origin, answers.keys if answers else {})
                RowReader(file, table, layout, self.batch, self.problems, answers).read()
            except TooManyProblems:
                raise
            except BadInput as error:
                self.problems.found += error.problems


def _tables_in(entry: Entry, source: Source, meanings: ColumnMeanings, problems: Problems) -> list[Table]:
    try:
        return read_tables(
            source, meanings.among({**QUESTION_HEADINGS, **exports.EXPORT_HEADINGS, **HEADINGS}), problems
        )
    except BadInput as error:
        raise (UnknownKind(*error.problems) if is_supplement(entry) else error) from None


def _is_page(entry: Entry, opening: bytes) -> bool:
    if entry.suffix in _NEVER_PAGES:
        return False
    # Zones are imported late throughout: they bring NumPy, which a load without full text need not wait for.
    from curation.formats.articles.zones import is_html

    # A page's opening may be all comments and scripts.
    return is_html(opening) or (entry.suffix in PAGE_SUFFIXES and b"<front" not in opening)


def _xml_records(name: str, file: IO[bytes], wanted: set[str]) -> Iterator[Record]:
    for element in article_elements(name, file):
        read = read_jats if element.tag == "article" else read_pubmed
        record = read(f"{name}, line {element.sourceline}", element)
        has_group = record.fields.get("collective_names") or record.fields.get("investigators")
        if record.has_full_text and (has_group or record.where in wanted):
            from curation.formats.articles.zones import split_zones

            record.zones = split_zones(element)
        yield record


def _read_again(entries: list[Entry], wanted: set[str]) -> Iterator[Record]:
    reader, names = _Reader(skip_bad=True, meanings=None), {where.rpartition(", line ")[0] for where in wanted}
    reader.wanted = wanted
    names |= {str(archive) for name in names for archive in PurePosixPath(name).parents}
    for entry in entries:
        if entry.name in names:
            reader._take(entry)
    records = reader.batch.records
    return (record for offset, _ in records.index if (record := records.read(offset)).where in wanted)


def _by_kind(files: list[TableSummary]) -> list[TableSummary]:
    kinds = {kind: [each.rows for each in files if each.kind == kind] for kind in sorted({each.kind for each in files})}
    return [TableSummary(counted(len(rows), "file"), kind, sum(rows), "article") for kind, rows in kinds.items()]
