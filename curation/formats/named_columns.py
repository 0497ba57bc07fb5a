"""The tables of a file that can be of one kind only, such as a command's list of names."""

from collections.abc import Collection

from curation.formats.column_meanings import ColumnMeanings
from curation.formats.headers import Spellings, find_columns
from curation.formats.problems import BadInput, Problems, quoted
from curation.formats.tables import Source, Table, check_header, read_tables


def tables_with(
    source: Source,
    spellings: Spellings,
    problems: Problems,
    meanings: ColumnMeanings,
    *,
    needed: Collection[str],
    otherwise: str,
    as_given: bool = False,
) -> list[tuple[Table, dict[str, int]]]:
    """Each sheet that has the `needed` columns, with every known column's index. With none, `otherwise` says why."""
    tables, found = read_tables(source, meanings.among(spellings), problems, as_given), []
    for table in tables:
        meanings.apply(source.name, table)
        if (columns := find_columns(table.header, spellings)).keys() >= set(needed):
            check_header(table, spellings)
            found.append((table, columns))
    if not found:
        raise BadInput(f"{source.name}: {otherwise} Its header reads {quoted(', '.join(tables[0].header))}.")
    return found
