"""What a person says that a table's unknown headings mean."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from curation.formats import layouts
from curation.formats.answer_columns import ANSWER, FIELD
from curation.formats.batch import Asked
from curation.formats.headers import Spellings, caseless, find_columns, fold
from curation.formats.problems import BadInput, quoted
from curation.formats.tables import Table

IGNORE, AS_FIELD = "ignore", "field"
CHOICES = {
    "Articles": ("article_id", "statement", *layouts.ARTICLE_FIELDS),
    "Authors": ("author_id", "author_name", "position", *layouts.AUTHOR_FIELDS, "h_index"),
    "Codings": ("coder", "relationship", "organisation", "organisation_type", "span_start", "span_end", "adjudicator"),
    "Terms": ("id", "synonyms", "kind", "maker"),
    "Gold": ("entity", "name", "type", "role"),
}
_TARGETS = {fold(column): column for column in (*chain(*CHOICES.values()), "count", "context", "document", IGNORE)}


class Heading(NamedTuple):
    # Names this heading in this table alone.
    key: str
    text: str
    example: str
    # The column that it is read as, if any, and whether a person said so.
    column: str
    chosen: bool


class SeenTable(NamedTuple):
    origin: str
    headings: list[Heading]
    is_known: bool


class ColumnMeanings:
    """Keys are headings, for every table, or "file:heading" for one. `seen` gathers the tables that were met."""

    def __init__(self, meanings: Mapping[str, str] | None = None, questions: Sequence[Asked] = ()) -> None:
        self.questions = questions
        self.seen: list[SeenTable] = []
        self._meanings: dict[str, str] = {}
        answers = {fold(start + each.key): ANSWER + each.key for each in questions for start in ("", ANSWER)}
        targets = answers | ({AS_FIELD: AS_FIELD} if questions else {}) | _TARGETS
        for heading, column in (meanings or {}).items():
            if fold(column) not in targets:
                known = ", ".join([*_TARGETS.values(), *(each.key for each in questions)])
                raise BadInput(f"{quoted(column)} is not one of the columns: {known}.")
            self._meanings[caseless(heading)] = targets[fold(column)]
        self._unused = set(self._meanings)

    @property
    def choices(self) -> dict[str, Sequence[str]]:
        return {**CHOICES, "Answers": [ANSWER + each.key for each in self.questions], "Other": [AS_FIELD]}

    def among(self, spellings: Spellings) -> Spellings:
        """So that the header is found by these headings too."""
        headings = (heading for key in self._meanings for heading in (key, key.partition(":")[2]))
        return {**dict.fromkeys(filter(fold, headings), ()), **spellings}

    def apply(self, file: str, table: Table) -> None:
        given = table.header
        meant = [self._meaning(heading, table.origin, file) for heading in given]
        twice = next((each for each in meant if each not in ("", IGNORE, AS_FIELD) and meant.count(each) > 1), None)
        # A column that had the name before gives way, and is kept as a field.
        taken = {fold(each) for each in meant if each not in ("", AS_FIELD)}
        renamed = [
            new or (f"{old} (other)" if fold(old) in taken else old) for old, new in zip(given, meant, strict=True)
        ]
        for index, heading in enumerate(given):
            if meant[index] == AS_FIELD or (not meant[index] and fold(ANSWER + heading) in taken):
                renamed[index] = heading + FIELD
        kept = [index for index, each in enumerate(meant) if each != IGNORE]
        table.header = [renamed[index] for index in kept]
        if len(kept) < len(given):
            table.rows = ((number, [cells[index] for index in kept]) for number, cells in table.rows)

        columns, is_known = find_columns(table.header, layouts.SPELLINGS), False
        with suppress(BadInput):
            layout = layouts.recognise(table)
            fields = {name: index for name, index in layout.fields.items() if name in _TARGETS.values()}
            columns, is_known = fields | layout.columns, True
        read_as = {kept[index]: column for column, index in columns.items()}
        headings = [
            Heading(
                f"{table.origin}:{heading}",
                heading,
                next(
                    (cells[index][:200] for _, cells in table.examples if "".join(cells[index : index + 1]).strip()), ""
                ),
                meant[index] or read_as.get(index, ""),
                bool(meant[index]),
            )
            for index, heading in enumerate(given)
            if heading
        ]
        self.seen.append(SeenTable(table.origin, headings, is_known and not twice))
        if twice:
            raise BadInput(f"{table.origin}: two columns cannot both be {twice}.")

    def show_answers(self, origin: str, keys: Mapping[str, str]) -> None:
        for table in (each for each in self.seen if each.origin == origin):
            table.headings[:] = [
                each._replace(column=ANSWER + keys[each.text]) if each.text in keys and not each.chosen else each
                for each in table.headings
            ]

    def check_used(self) -> None:
        if self._unused:
            raise BadInput(f"No table has a column headed {quoted(min(self._unused))}.")

    def _meaning(self, heading: str, *places: str) -> str:
        keys = [caseless(key) for key in (*(f"{place}:{heading}" for place in places), heading)]
        self._unused.difference_update(keys)
        return next((self._meanings[key] for key in keys if key in self._meanings), "")
