"""A registry's file: ROR's dump, or a table of one's own."""

from functools import partial
from pathlib import Path

from curation.formats.headers import Spellings, find_columns
from curation.formats.problems import BadInput, Place, Problems
from curation.formats.tables import Source, check_header, read_source, read_tables
from linking.registry import reading
from linking.registry.knowledge import EXPECTED, BadRegistry, Entity, KnowledgeBase
from linking.registry.plain_list import PlainList

SPELLINGS: Spellings = {
    "id": (),
    "name": (),
    "aliases": ("alias",),
    "acronyms": ("acronym",),
    "description": (),
    "popularity": (),
    "country": (),
    "places": ("place",),
    "types": ("type",),
    "status": (),
    "parent": ("parents",),
    "child": ("children",),
    "successor": ("successors",),
    "predecessor": ("predecessors",),
    "related": (),
}


def read_registry(file: Source | Path | str) -> KnowledgeBase:
    source = file if isinstance(file, Source) else read_source(Path(file))
    try:
        return reading.read_registry(source.content, partial(_read_table, source.name))
    except BadRegistry as error:
        raise BadInput(f"{source.name}: {error}") from error


def _read_table(name: str, content: bytes) -> list[Entity]:
    problems, listed = Problems(), PlainList()
    tables = read_tables(Source(name, content), SPELLINGS, problems, as_given=True)
    if "names.types.ror_display" in tables[0].header:
        raise BadRegistry("It is the CSV file from ROR's dump. Give the whole zip, or the JSON file in it.")
    found = [(table, at) for table in tables if (at := find_columns(table.header, SPELLINGS)).keys() >= {"id", "name"}]
    if not found:
        raise BadRegistry(f"It is not a registry. {EXPECTED}")
    for table, columns in found:
        check_header(table, SPELLINGS)
        for number, cells in table.rows:
            try:
                listed.add({column: cells[index] for column, index in columns.items()})
            except BadRegistry as error:
                problems.add(Place(table.origin, number), "", f"{error}.")
    problems.check()
    return listed.entities()
