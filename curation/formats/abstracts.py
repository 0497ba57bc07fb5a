"""Titles and abstracts, for the command that needs no study."""

from typing import NamedTuple

from curation.formats import layouts, limits
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.headers import Spellings
from curation.formats.named_columns import tables_with
from curation.formats.problems import Place, Problems, quoted
from curation.formats.tables import Source

SPELLINGS: Spellings = {
    "article_id": layouts.SPELLINGS["article_id"],
    "title": ("article title", "document title", "titles"),
    "abstract": ("abstract text", "abstract note", "abstracts"),
}


class ListedAbstract(NamedTuple):
    identifier: str
    title: str
    abstract: str


def read_abstracts(source: Source, meanings: ColumnMeanings) -> list[ListedAbstract]:
    """A row that is repeated counts once."""
    problems, found = Problems(), dict[str, tuple[ListedAbstract, Place]]()
    # Without the abstract's column, every verdict would silently rest on the title alone.
    lacking = "it needs the columns article_id, title and abstract."
    for table, columns in tables_with(source, SPELLINGS, problems, meanings, needed=SPELLINGS, otherwise=lacking):
        for number, cells in table.rows:
            place = Place(table.origin, number)
            row = ListedAbstract(*(cells[columns[key]].strip() for key in SPELLINGS))
            for key, text in zip(SPELLINGS, row, strict=True):
                if len(text) > limits.STATEMENT_CHARACTERS:
                    message = limits.too_long(text, limits.STATEMENT_CHARACTERS, "a title or an abstract")
                    problems.stop(place, table.header[columns[key]], message)
            earlier, earlier_place = found.setdefault(row.identifier, (row, place))
            if not row.identifier:
                problems.add(place, table.header[columns["article_id"]], "this is blank. Every article needs an id.")
            elif earlier != row:
                message = f"{quoted(row.identifier)} has another title or abstract at {earlier_place}."
                problems.add(place, table.header[columns["article_id"]], message)
    problems.check()
    return [row for row, _ in found.values()]
