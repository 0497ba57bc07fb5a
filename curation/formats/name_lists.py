"""A plain list of names, for the commands that need no study."""

import re
from typing import NamedTuple

from curation.formats import limits
from curation.formats.cells import unguard
from curation.formats.headers import Spellings, find_columns, fold
from curation.formats.problems import BadInput, Place, Problems, quoted
from curation.formats.tables import Source, check_header, read_tables

SPELLINGS: Spellings = {
    "name": ("names", "organisation", "organisation name", "organisations", "entity", "company"),
    "count": ("counts", "frequency", "uses", "n"),
    "type": ("organisation type", "org type"),
}
# A whole number, perhaps with its thousands set apart, or with the ".0" of a column of floats.
_COUNT = re.compile(r"([0-9]{1,12}|[1-9][0-9]{0,2}(?:[,.'\s][0-9]{3}){1,3})(?:[.,]0{1,2})?")


class ListedName(NamedTuple):
    cell: str
    name: str
    uses: int
    type: str


def read_names(source: Source) -> list[ListedName]:
    """Each type is spelt as it first appears."""
    problems, names, found = Problems(), [], False
    types = {"": "", "na": ""}
    tables = read_tables(source, SPELLINGS, problems, as_given=True)
    for table in tables:
        columns = find_columns(table.header, SPELLINGS)
        if "name" not in columns:
            continue
        found = True
        check_header(table, SPELLINGS)
        for number, cells in table.rows:
            cell, count, type_ = (cells[columns[column]] if column in columns else "" for column in SPELLINGS)
            name, uses = unguard(cell), _COUNT.fullmatch(count.strip() or "1")
            if len(name) > limits.NAME_CHARACTERS:
                message = limits.too_long(name, limits.NAME_CHARACTERS, "a name")
                problems.add(Place(table.origin, number), table.header[columns["name"]], message)
            elif not uses:
                message = f"{quoted(count)} is not a whole number of uses."
                problems.add(Place(table.origin, number), table.header[columns["count"]], message)
            else:
                spelt = types.setdefault(fold(type_), type_.strip())
                names.append(ListedName(cell, name, int(re.sub(r"\D", "", uses[1])), spelt))
    if not found:
        header = quoted(", ".join(tables[0].header))
        raise BadInput(f'{source.name}: it has no column headed "name". Its header reads {header}.')
    problems.check()
    return names
