"""A plain list of names, for the commands that need no study."""

from typing import NamedTuple

from curation.formats import limits
from curation.formats.cells import unguard, whole_number
from curation.formats.column_meanings import ColumnMeanings
from curation.formats.headers import Spellings, fold
from curation.formats.named_columns import tables_with
from curation.formats.problems import Place, Problems, quoted
from curation.formats.tables import Source, Table

SPELLINGS: Spellings = {
    "name": ("names", "organisation", "organisation name", "organisations", "entity", "company"),
    "count": ("counts", "frequency", "uses", "n"),
    "type": ("organisation type", "org type"),
}
MENTION_SPELLINGS: Spellings = {
    "name": SPELLINGS["name"],
    "context": ("contexts", "sentence", "statement"),
    "document": ("documents", "document id", "article id"),
}


class ListedMention(NamedTuple):
    cell: str
    name: str
    context: str
    document: str


class ListedName(NamedTuple):
    cell: str
    name: str
    uses: int
    type: str


def _tables_with_names(
    source: Source, spellings: Spellings, problems: Problems, meanings: ColumnMeanings
) -> list[tuple[Table, dict[str, int]]]:
    lacking = 'it has no column headed "name".'
    return tables_with(source, spellings, problems, meanings, needed=["name"], otherwise=lacking, as_given=True)


def read_mentions(source: Source, meanings: ColumnMeanings | None = None) -> list[ListedMention]:
    problems, mentions = Problems(), []
    meanings = meanings or ColumnMeanings()
    for table, columns in _tables_with_names(source, MENTION_SPELLINGS, problems, meanings):
        for number, cells in table.rows:
            cell, context, document = (cells[columns[key]] if key in columns else "" for key in MENTION_SPELLINGS)
            mention = ListedMention(cell, unguard(cell), unguard(context), document.strip())
            for column, text, limit in (
                ("name", mention.name, limits.NAME_CHARACTERS),
                ("context", mention.context, limits.STATEMENT_CHARACTERS),
            ):
                if len(text) > limit:
                    message = limits.too_long(text, limit, f"a {column}")
                    problems.stop(Place(table.origin, number), table.header[columns[column]], message)
            mentions.append(mention)
    problems.check()
    meanings.check_used()
    return mentions


def read_names(source: Source, meanings: ColumnMeanings | None = None) -> list[ListedName]:
    """Each type is spelt as it first appears."""
    problems, names = Problems(), []
    types = {"": "", "na": ""}
    meanings = meanings or ColumnMeanings()
    for table, columns in _tables_with_names(source, SPELLINGS, problems, meanings):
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
    problems.check()
    meanings.check_used()
    return names
