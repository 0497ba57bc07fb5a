"""Read a list of drugs, devices or pathogens: `id,name`, with an id repeated for each synonym."""

import json
import re
from collections.abc import Iterable
from contextlib import suppress

from curation.formats import layouts, limits
from curation.formats.batch import Batch, TermRecord
from curation.formats.characters import NOT_TEXT
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.headers import caseless
from curation.formats.named_columns import tables_with
from curation.formats.problems import BadInput, Place, Problems, quoted
from curation.formats.table_reader import TableReader
from curation.formats.tables import Source
from linking.names.normalise import tidy

# Commas are part of many names, of chemicals and of companies alike.
_BETWEEN = re.compile(r"[;|\r\n]")
# How R, pandas and people write a missing value.
_MISSING = {"na", "n/a", "nan", "null", "none", "unknown", "-", "?"}
_NO_MAKER = {"generic", "generics", "off-patent", "off patent", "various", "multiple", "many", "several", "other"}


def distinct(texts: Iterable[str]) -> list[str]:
    return list(dict.fromkeys(filter(None, map(tidy, texts))))


def listed(cell: str) -> list[str]:
    """The values of a cell that can hold several."""
    parts = _json_list(cell) or _BETWEEN.split(cell)
    return [part for part in distinct(parts) if part.casefold() not in _MISSING]


def makers_of(cell: str) -> list[str]:
    return [maker for maker in listed(cell) if maker.casefold() not in _NO_MAKER]


def _json_list(cell: str) -> list[str]:
    if cell.startswith('["'):
        with suppress(ValueError, RecursionError):
            # Escapes can spell what no database takes: a NUL, or half a character.
            return [each for each in json.loads(cell) if isinstance(each, str) and not NOT_TEXT.search(each)]
    return []


def share_a_name(names: Iterable[str], others: Iterable[str]) -> bool:
    return not set(map(caseless, names)).isdisjoint(map(caseless, others))


class TermReader(TableReader):
    def read(self) -> None:
        indexes = [self.layout.columns.get(column, -1) for column in layouts.TERM_SPELLINGS]
        terms: dict[str, TermRecord] = {}
        count = 0
        for count, (number, cells) in enumerate(self.table.rows, 1):
            if count > limits.TERM_ROWS:
                message = f"a term list is limited to {limits.TERM_ROWS:,} rows."
                self.problems.stop(Place(self.table.origin, number), "", message)
            # An absent column reads this blank cell.
            cells.append("")
            self._add(terms, number, *(cells[index] for index in indexes))
        for identifier, record in terms.items():
            self._keep(identifier, record)
        self._summarise(count)
        self._note_columns_not_kept()

    def _add(
        self, terms: dict[str, TermRecord], number: int, id: str, name: str, synonyms: str, kind: str, makers: str
    ) -> None:
        identifier = self._identifier(number, "id", id, limits.IDENTIFIER_CHARACTERS)
        names = distinct([*(_json_list(name) or [name]), *(listed(synonyms) if synonyms else ())])
        if not identifier:
            self._problem(number, "id", "this is blank. Repeat a term's id for each of its names.")
            return
        if not names and identifier not in terms:
            self._problem(number, "name", "this is blank. Every term needs a name.")
            return
        if (record := terms.get(identifier)) is None:
            record = terms[identifier] = TermRecord(Place(self.table.origin, number))
        record.names += [self._within(number, "name", each, limits.NAME_CHARACTERS, "a name") for each in names]
        for maker in makers_of(makers) if makers else ():
            record.makers.append(self._within(number, "maker", maker, limits.NAME_CHARACTERS, "a name"))
        if kind and (kind := tidy(kind).lower()) and kind not in _MISSING:
            self._set_kind(
                identifier, record, number, self._within(number, "kind", kind, limits.KIND_CHARACTERS, "a kind")
            )

    def _set_kind(self, identifier: str, record: TermRecord, number: int | None, kind: str) -> None:
        if record.kind not in ("", kind):
            self._problem(
                number, "kind", f"{quoted(identifier)} is of the kind {quoted(record.kind)} at {record.place}."
            )
        record.kind = kind

    def _keep(self, identifier: str, record: TermRecord) -> None:
        kept = self.batch.terms.setdefault(identifier, record)
        if kept is not record:
            # Two lists that are each numbered from 1 must not be taken for each other's synonyms.
            if not share_a_name(kept.names, record.names):
                message = f"{quoted(identifier)} is {quoted(kept.names[0])} at {kept.place}. Give each term its own id."
                self._problem(record.place.row, "id", message)
            self._set_kind(identifier, kept, record.place.row, record.kind or kept.kind)
            kept.names += record.names
            kept.makers += record.makers
        kept.names, kept.makers = list(dict.fromkeys(kept.names)), list(dict.fromkeys(kept.makers))


def read_term_list(source: Source, meanings: ColumnMeanings | None = None) -> Batch:
    """For a file that can only be a term list, so its other columns raise no doubt about its kind."""
    batch, problems, meanings = Batch(), Problems(), meanings or ColumnMeanings()
    needed, lacking = ["id", "name"], 'a term list needs the columns "id" and "name".'
    for table, _ in tables_with(source, layouts.TERM_SPELLINGS, problems, meanings, needed=needed, otherwise=lacking):
        if layout := layouts.term_layout(table):
            TermReader(table, layout, batch, problems).read()
    problems.check()
    meanings.check_used()
    if not batch.terms:
        raise BadInput(f"{source.name}: it has a header, but no terms.")
    return batch
