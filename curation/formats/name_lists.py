"""A plain list of names, for the commands that need no study."""

from typing import NamedTuple

from curation.formats import limits
from curation.formats.cells import unguard, whole_number
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.headers import Spellings, find_columns, fold
from curation.formats.problems import BadInput, Place, Problems, quoted
from curation.formats.tables import Source, check_header, read_tables

SPELLINGS: Spellings = {
    "name": ("names", "organisation", "organisation name", "organisations", "entity", "company"),
    "count": ("counts", "frequency", "uses", "n"),
    "type": ("organisation type", "org type"),
}


class ListedName(NamedTuple):
    cell: str
    name: str
    uses: int
    type: str


def read_names(source: Source, meanings: ColumnMeanings | None = None) -> list[ListedName]:
    """Each type is spelt as it first appears."""
    problems, names, found = Problems(), [], False
    types = {"": "", "na": ""}
    meanings = meanings or ColumnMeanings()
    tables = read_tables(source, meanings.among(SPELLINGS), problems, as_given=True)
    for table in tables:
        meanings.apply(source.name, table)
        columns = find_columns(table.header, SPELLINGS)
        if "name" not in columns:
            continue
        found = True
        check_header(table, SPELLINGS)
        for number, cells in table.rows:
            cell, count, type_ = (cells[columns[column]] if column in columns else "" for column in SPELLINGS)
            name, uses = unguard(cell), whole_number(count.strip() or "1")
            if len(name) > limits.NAME_CHARACTERS:
                message = limits.too_long(name, limits.NAME_CHARACTERS, "a name")
                problems.stop(Place(table.origin, number), table.header[columns["name"]], message)
            elif uses is None:
                message = f"{quoted(count)} is not a whole number of uses."
                problems.add(Place(table.origin, number), table.header[columns["count"]], message)
            else:
                spelt = types.setdefault(fold(type_), type_.strip())
                names.append(ListedName(cell, name, uses, spelt))
        # Total is also a company, so only the sum gives such a row away.
        if len(names) > 2 and fold(names[-1].name) == "total" and 2 * names[-1].uses == sum(n.uses for n in names):
            problems.add(Place(table.origin, number), "", "this row adds up the others. Delete it.")
    if not found:
        header = quoted(", ".join(tables[0].header))
        raise BadInput(f'{source.name}: it has no column headed "name". Its header reads {header}.')
    problems.check()
    meanings.check_used()
    return names
