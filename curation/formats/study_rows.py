"""Turn the rows of a table of articles, authors or codings into records."""

import json
import re
from collections import defaultdict
from operator import itemgetter

from curation.formats import layouts, limits
from curation.formats.batch import (
    AnswerColumns,
    ArticleRecord,
    AuthorRecord,
    Batch,
    CodingRecord,
    Fields,
    Tie,
)
from curation.formats.cells import moment, whole_number
from curation.formats.headers import caseless, fold
from curation.formats.layouts import Layout
from curation.formats.problems import BadInput, Place, Problems, quoted
from curation.formats.table_reader import TableReader
from curation.formats.tables import Row, Table
from linking.names.normalise import tidy

_NOT_A_CODER = re.compile(r"(?:sheet|tabelle|feuil|hoja|foglio|blad|table)\d*|codings?|data|relations")
_TIES_ALONE = (layouts.CODINGS, layouts.CONSENSUS, layouts.ANSWERS)
_CODERS_REMARKS = re.compile(r"note|comment|remark")


class RowReader(TableReader):
    def __init__(
        self,
        file: str,
        table: Table,
        layout: Layout,
        batch: Batch,
        problems: Problems,
        answers: AnswerColumns | None = None,
    ) -> None:
        super().__init__(table, layout, batch, problems)
        self.file, self.answers = file, answers
        self.codings: dict[tuple[str, str], CodingRecord] = {}
        self.authors: set[tuple[str, ...]] = set()
        self.bylines: dict[str, set[str]] = defaultdict(set)

    def read(self) -> None:
        table, kind, columns = self.table, self.layout.kind, self.layout.columns
        has_ties = "relationship" in columns or kind == layouts.ANSWERS
        sheet_coder = self._sheet_coder() if has_ties and "coder" not in columns else ""
        rows = list(table.rows) if kind == layouts.FLAT else table.rows
        article_fields, author_fields, tie_fields = self._share_fields(rows if isinstance(rows, list) else [])
        # An absent column reads the blank cell that is appended to each row.
        pick = itemgetter(*(columns.get(column, -1) for column in layouts.SPELLINGS))
        count = 0
        for number, cells in rows:
            count += 1
            cells.append("")
            article, statement, author_id, author, position, coder, relationship, organisation, type_, *span = pick(
                cells
            )
            article = self._identifier(number, "article_id", article, limits.IDENTIFIER_CHARACTERS)
            if not article:
                self._problem(number, "article_id", "this is blank. Every row needs its article's identifier.")
                continue
            if "statement" in columns or kind == layouts.FIELDS:
                self._article(number, article, statement, _values(cells, article_fields))
            author_id = self._identifier(number, "author_id", author_id, limits.AUTHOR_IDENTIFIER_CHARACTERS)
            author = author and tidy(self._within(number, "author_name", author, limits.NAME_CHARACTERS, "a name"))
            if author or (author_id and kind not in _TIES_ALONE):
                self._author(number, article, author_id, author, position.strip(), _values(cells, author_fields))
            elif kind == layouts.AUTHORS:
                self._problem(number, "author_name", "an author needs a name or an identifier.")
            if has_ties:
                self._within(number, "organisation", organisation, limits.NAME_CHARACTERS, "a name")
                fields = _values(cells, tie_fields)
                tie = Tie(number, author_id, author, relationship.strip(), organisation, type_.strip(), fields)
                if any(span):
                    tie = tie._replace(span=self._span(number, *span))
                self._tie(article, coder.strip() or sheet_coder, tie, cells)
        self.batch.codings += self.codings.values()
        self._summarise(count)

    def _sheet_coder(self) -> str:
        sheet = self.table.sheet.strip()
        if not sheet or _NOT_A_CODER.fullmatch(fold(sheet)):
            advice = "Add one, or name each sheet of a workbook after its coder."
            raise BadInput(f"{self.table.origin}: it has no coder column. {advice}")
        self.batch.notes.append(f"{self.table.origin} has no coder column, so its coder is {quoted(sheet)}.")
        return sheet

    def _share_fields(self, rows: list[Row]) -> tuple[dict[str, int], dict[str, int], dict[str, int]]:
        """Which of the other columns describe articles, which authors, and which ties."""
        shares: dict[str, dict[str, int]] = {"articles": {}, "authors": {}, "codings": {}}
        answers = self.answers.keys if self.answers else {}
        for name, index in self.layout.fields.items():
            if name in answers or self.layout.kind in _TIES_ALONE:
                owner = "codings"
            elif self.layout.kind != layouts.FLAT:
                owner = "articles" if self.layout.kind == layouts.FIELDS else self.layout.kind
            elif name in layouts.AUTHOR_FIELDS:
                owner = "authors"
            elif name in layouts.ARTICLE_FIELDS or self._describes_articles(name, index, rows):
                owner = "articles"
            else:
                owner = "codings" if "relationship" in self.layout.columns else "authors"
            shares[owner][name] = index
        for owner, share in shares.items():
            if kept := [name for name in share if name not in answers]:
                self.batch.notes.append(f"{self.table.origin}: kept as fields of its {owner}: {', '.join(kept)}.")
        return shares["articles"], shares["authors"], shares["codings"]

    def _describes_articles(self, name: str, index: int, rows: list[Row]) -> bool:
        # An article's fields are shown to everyone, so a coder's remarks must not become one.
        if _CODERS_REMARKS.search(name.casefold()) and "relationship" in self.layout.columns:
            return False
        first: dict[str, str] = {}
        for _, cells in rows:
            value = cells[index].strip()
            if first.setdefault(cells[self.layout.columns["article_id"]].strip(), value) != value and value:
                return False
        return True

    def _article(self, number: int, article: str, statement: str, fields: Fields) -> None:
        record = self.batch.articles.setdefault(article, ArticleRecord(Place(self.table.origin, number)))
        if "statement" in self.layout.columns and statement != record.statement:
            self._within(number, "statement", statement, limits.STATEMENT_CHARACTERS, "a statement")
            if not (record.statement or "").strip():
                record.statement, record.place = statement, Place(self.table.origin, number)
            elif statement.strip() and tidy(statement) != tidy(record.statement or ""):
                self._problem(number, "statement", f"article {quoted(article)} has another one at {record.place}.")
        if fold(article) in ("total", "totals", "grandtotal") and not statement.strip():
            self._problem(number, "article_id", "this is a row of totals, not an article. Delete it.")
        for name, value in fields.items():
            if name in ("year", "pmid") and value.endswith(".0") and value[:-2].isdigit():
                value = value[:-2]
            if (earlier := record.fields.setdefault(name, value)).strip() != value.strip():
                self._problem(number, name, f"article {quoted(article)} has {quoted(earlier)} in an earlier row.")

    def _author(self, number: int, article: str, identifier: str, name: str, position: str, fields: Fields) -> None:
        key = (article, identifier, name, position, *fields, *fields.values())
        if key not in self.authors:
            self.authors.add(key)
            self.bylines[article].add(identifier or name)
            if len(self.bylines[article]) > limits.AUTHORS_PER_ARTICLE:
                message = f"article {quoted(article)} is past the limit of {limits.AUTHORS_PER_ARTICLE:,} authors."
                self.problems.stop(Place(self.table.origin, number), self._heading("article_id"), message)
            rank = whole_number(position) if position else None
            if position and fold(position) not in ("na", "nan") and not 1 <= (rank or 0) <= limits.AUTHORS_PER_ARTICLE:
                self._problem(number, "position", f"{quoted(position)} is not a place in the byline, such as 1 or 2.")
            place = Place(self.table.origin, number)
            kind = layouts.CODINGS if self.layout.kind in _TIES_ALONE else self.layout.kind
            record = AuthorRecord(place, article, identifier, name, rank, fields, kind)
            self.batch.authors.append(record)

    def _span(self, number: int, *cells: str) -> tuple[int, int] | None:
        if all(fold(cell) in ("", "na", "nan") for cell in cells):
            return None
        start, end = map(whole_number, cells)
        if start is not None and end is not None and start < end:
            return start, end
        self._problem(number, "span_start", f"{quoted(' to '.join(cells))} is not a span, such as 0 to 12.")
        return None

    def _adjudication(self, coding: CodingRecord, cells: list[str]) -> None:
        time, settles = (cells[self.layout.columns.get(column, -1)].strip() for column in ("adjudicated_at", "settles"))
        coding.is_consensus, coding.time = True, moment(time)
        if time and not coding.time:
            message = f"{quoted(time)} is not a time such as 2025-03-31T14:05:00+00:00."
            self._problem(coding.place.row, "adjudicated_at", message)
        try:
            coders = json.loads(settles or "[]")
            if not isinstance(coders, list):
                raise TypeError
            coding.settles = set(map(caseless, coders)) if settles else None
        except (ValueError, TypeError, RecursionError):
            self._problem(coding.place.row, "settles", f'{quoted(settles)} is not a list of coders, such as ["ana"].')

    def _tie(self, article: str, coder: str, tie: Tie, cells: list[str]) -> None:
        if not tie.relationship and (tie.organisation.strip() or tie.organisation_type):
            self._problem(tie.row, "relationship", "this is blank, but the row has an organisation or its type.")
        if not coder:
            # A flat sheet may list articles and authors that nobody has coded yet.
            if tie.relationship or self.layout.kind in _TIES_ALONE:
                self._problem(tie.row, "coder", "this is blank. Every coded row needs its coder.")
            elif self.answers and tie.fields.keys() & self.answers.keys:
                self._problem(tie.row, "coder", "this is blank, but the row has answers. They need their coder.")
            return
        key = (article, caseless(coder))
        if (coding := self.codings.get(key)) is None:
            self._within(tie.row, "coder", coder, limits.CODER_CHARACTERS, "a coder's name")
            place = Place(self.table.origin, tie.row)
            coding = self.codings[key] = CodingRecord(place, self.file, article, tidy(coder))
            coding.answer_columns = self.answers
            if self.layout.kind == layouts.CONSENSUS:
                self._adjudication(coding, cells)
        if tie.relationship:
            coding.ties.append(tie)
            return
        if self.answers:
            coding.other_rows.append((tie.row, tie.fields))
        for name, value in tie.fields.items():
            if value not in coding.fields.setdefault(name, value).split("\n") and value != coding.fields[name]:
                coding.fields[name] += f"\n{value}"


def _values(cells: list[str], fields: dict[str, int]) -> Fields:
    return {name: cells[index] for name, index in fields.items() if cells[index].strip()} if fields else {}
