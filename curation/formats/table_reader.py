"""What the readers of a study's tables share: checks of single cells, and problems that name their place."""

import re

from curation.formats import limits
from curation.formats.batch import Batch, TableSummary
from curation.formats.layouts import Layout
from curation.formats.problems import Place, Problems
from curation.formats.tables import Table

ROUNDED = re.compile(r"\d(?:[.,]\d+)?E\+\d+", re.IGNORECASE)
_ERRORS = {"#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}
# pandas writes whole numbers so once their column has a blank, as the study's own ties leave one.
_FLOATED = re.compile(r"(\d{5,})\.0")


class TableReader:
    def __init__(self, table: Table, layout: Layout, batch: Batch, problems: Problems) -> None:
        self.table, self.layout, self.batch, self.problems = table, layout, batch, problems
        self.identifiers: dict[tuple[str, str], str] = {}

    def read(self) -> None:
        raise NotImplementedError

    def _summarise(self, rows: int) -> None:
        self.batch.tables.append(TableSummary(self.table.origin, self.layout.kind, rows))

    def _note_columns_not_kept(self) -> None:
        if self.layout.fields:
            self.batch.notes.append(f"{self.table.origin}: columns not kept: {', '.join(self.layout.fields)}.")

    def _identifier(self, number: int, column: str, cell: str, limit: int) -> str:
        if (identifier := self.identifiers.get((column, cell))) is None:
            identifier = self._within(number, column, cell.strip(), limit, "an identifier")
            if ROUNDED.fullmatch(identifier):
                advice = "Take the identifiers from their source again, into a column formatted as text."
                self._problem(number, column, f"a spreadsheet has rounded this identifier to {identifier}. {advice}")
            if floated := _FLOATED.fullmatch(identifier):
                identifier = floated[1]
            self.identifiers[column, cell] = identifier
        return identifier

    def _within(self, number: int | None, column: str, text: str, limit: int, what: str) -> str:
        if text in _ERRORS:
            self._problem(number, column, f"a spreadsheet has left the error {text} in place of {what}.")
        if len(text) > limit:
            self.problems.stop(
                Place(self.table.origin, number), self._heading(column), limits.too_long(text, limit, what)
            )
        return text

    def _problem(self, number: int | None, column: str, message: str) -> None:
        self.problems.add(Place(self.table.origin, number), self._heading(column), message)

    def _heading(self, column: str) -> str:
        return self.table.header[self.layout.columns[column]] if column in self.layout.columns else column
