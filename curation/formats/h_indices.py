"""Read a table of authors' h-indices by year."""

from curation.formats import limits
from curation.formats.batch import HIndexRecord
from curation.formats.cells import whole_number
from curation.formats.headers import fold
from curation.formats.problems import Place, counted, quoted
from curation.formats.table_reader import TableReader

# How spreadsheets, R, pandas and Stata write a missing value, once folded.
_MISSING = {"", "na", "nan", "null", "none"}


class HIndexReader(TableReader):
    def read(self) -> None:
        indexes = [self.layout.columns[column] for column in ("author_id", "year", "h_index")]
        count = blank = 0
        for number, cells in self.table.rows:
            count += 1
            author, year, value = (cells[index] for index in indexes)
            if not value.isdecimal() and fold(value) in _MISSING:
                blank += 1
            else:
                self._add(number, author, year, value)
        self._summarise(count)
        if blank:
            self.batch.notes.append(f"{self.table.origin}: left out {counted(blank, 'row')} with no h-index.")
        self._note_columns_not_kept()

    def _add(self, number: int, author: str, year_cell: str, cell: str) -> None:
        author = self._identifier(number, "author_id", author, limits.AUTHOR_IDENTIFIER_CHARACTERS)
        year, value = whole_number(year_cell), whole_number(cell)
        if not author:
            self._problem(number, "author_id", "this is blank. Every h-index needs its author's identifier.")
        elif year is None or not 1000 <= year <= 2999:
            self._problem(number, "year", f"{quoted(year_cell)} is not a year, such as 2014.")
        elif value is None or value > limits.H_INDEX:
            self._problem(number, "h_index", f"{quoted(cell)} is not a whole number from 0 to {limits.H_INDEX}.")
        else:
            record = HIndexRecord(Place(self.table.origin, number), value)
            if (earlier := self.batch.h_indices.setdefault((author, year), record)).value != value:
                message = f"author {quoted(author)} has {earlier.value} for {year} at {earlier.place}. Keep one."
                self._problem(number, "h_index", message)
