"""Read a registry: ROR's dump (the zip, or the JSON file in it), or a plain table."""

import csv
import gzip
import io
import json
import math
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import IO, Any

import pycountry
from ftfy import guess_bytes

from linking.names.normalise import tidy
from linking.registry.knowledge import CITED, EDGE_TYPES, STATUSES, BadRegistry, Edge, Entity, KnowledgeBase

UNPACKED_BYTES = 1_000_000_000
NAME_CHARACTERS = 1000
_EXPECTED = 'Give ROR\'s data dump (the zip, or the JSON file in it), or a table with the columns "id" and "name".'
_RELEASE = re.compile(r"v\d+(\.\d+)*-\d{4}-\d\d-\d\d")
_FUNDER_POPULARITY = 10
_MOST_CITED_POPULARITY = 50
_INVERSE = {"parent": "child", "child": "parent"}
_LINES_ABOVE_HEADER = 20
# Everyday names that ISO 3166 lacks.
_COUNTRY_SPELLINGS = {"uk": "GB", "russia": "RU", "turkey": "TR", "the netherlands": "NL"}
_LIST_COLUMNS = ("name", "aliases", "acronyms", "types", "places", *EDGE_TYPES)
_SPELLINGS = {"alias": "aliases", "acronym": "acronyms", "type": "types", "place": "places", "children": "child"}
_SPELLINGS |= {f"{kind}s": kind for kind in ("parent", "successor", "predecessor")}


def read_registry(source: Path | str | bytes) -> KnowledgeBase:
    """Raises `BadRegistry`, whose message does not name the file."""
    name, content = ("", source) if isinstance(source, bytes) else (Path(source).name, Path(source).read_bytes())
    try:
        if content.startswith((b"PK\x03\x04", b"PK\x05\x06")):
            name, content = _unzip(content)
        elif content.startswith(b"\x1f\x8b"):
            content = _within_limit(gzip.open(io.BytesIO(content)))  # type: ignore[arg-type]  # noqa: SIM115
    except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError, RuntimeError) as error:
        raise BadRegistry("The archive is damaged, incomplete or locked. Download it again.") from error
    # A table's title may begin with a bracket too: "[Draft] Our funders".
    is_json = re.match(rb"[\s\0\xef\xbb\xbf\xfe\xff]*(\{|\[[\s\0]*[{\]])", content)
    entities = _read_ror(content) if is_json else _read_table(content)
    if not entities:
        raise BadRegistry(f"It holds no records. {_EXPECTED}")
    release = _RELEASE.search(name)
    return KnowledgeBase(entities, release[0] if release else "")


def _within_limit(file: IO[bytes]) -> bytes:
    with file:
        content = file.read(UNPACKED_BYTES + 1)
    if len(content) > UNPACKED_BYTES:
        raise BadRegistry(f"It unpacks to more than {UNPACKED_BYTES // 10**6:,} MB, the limit for a registry.")
    return content


def _unzip(content: bytes) -> tuple[str, bytes]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = [name for name in archive.namelist() if not PurePosixPath(name).name.startswith(".")]
    if "[Content_Types].xml" in names or "mimetype" in names:
        raise BadRegistry("It is a workbook or a document. Save the table as CSV.")
    # Releases of 2024 and 2025 hold both schemas, and every release repeats its records as CSV.
    for endings in ("schema_v2.json", ".json", (".csv", ".tsv")):
        found = [name for name in names if name.lower().endswith(endings)]
        if len(found) > 1:
            raise BadRegistry(f"The archive holds both {found[0]} and {found[1]}. Give one of them.")
        if found:
            return found[0], _within_limit(archive.open(found[0]))
    raise BadRegistry(f"The archive holds no JSON or CSV file. {_EXPECTED}")


def _read_ror(content: bytes) -> list[Entity]:
    labels: dict[str, str] = {}

    def shrink(item: dict[str, Any]) -> Any:
        if isinstance(item.get("label"), str) and isinstance(item.get("id"), str):
            labels[item["id"]] = min(item["label"], labels.get(item["id"], item["label"]))
        return _ror_entity(item) if "status" in item else item

    try:
        # Each record shrinks as soon as it is parsed, so the whole dump is never held as dictionaries.
        records = json.loads(content, object_hook=shrink)
    except json.JSONDecodeError as error:
        raise BadRegistry(f"The JSON is damaged or incomplete at line {error.lineno}. {_EXPECTED}") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise BadRegistry(f"The JSON is damaged. {_EXPECTED}") from error
    if not isinstance(records, list) or not all(isinstance(record, Entity) for record in records):
        raise BadRegistry(f"The JSON is not a list of ROR records. {_EXPECTED}")
    by_id = {record.id: record for record in records}
    return [*by_id.values(), *_cited(by_id, labels)]


def _cited(records: dict[str, Entity], labels: dict[str, str]) -> Iterator[Entity]:
    """The parents and children that a part of ROR lacks, from what their relatives say of them."""
    relatives = defaultdict(list)
    for record in records.values():
        for kind, target in record.edges:
            if kind in _INVERSE and target not in records and labels.get(target) and record.status != "withdrawn":
                relatives[target].append((Edge(_INVERSE[kind], record.id), record))
    for id, found in relatives.items():
        best = max((record for _, record in found), key=lambda record: (record.popularity, record.id))
        is_branch = "company" in best.types and labels[id].endswith(")")
        yield Entity(
            id,
            (tidy(labels[id]),),
            popularity=min(best.popularity / _FUNDER_POPULARITY, _MOST_CITED_POPULARITY),
            country="" if is_branch else best.country,
            types=("company",) if is_branch else (),
            status=CITED,
            edges=tuple(sorted(edge for edge, _ in found)),
        )


def _ror_entity(record: dict[str, Any]) -> Entity:
    if "name" in record and "aliases" in record:
        raise BadRegistry("It uses ROR's retired schema 1. Give a release from April 2024 or later.")
    try:
        written = sorted(record["names"], key=lambda name: "ror_display" not in name["types"])
        names = [tidy(name["value"]) for name in written if name is written[0] or "acronym" not in name["types"]]
        acronyms = [tidy(name["value"]) for name in written if "acronym" in name["types"]]
        where = record["locations"][0]["geonames_details"] if record.get("locations") else {}
        places = tuple(dict.fromkeys(filter(None, (where.get("name"), where.get("country_subdivision_name")))))
        edges = tuple(Edge(edge["type"].lower(), edge["id"]) for edge in record.get("relationships") or ())
        types = tuple(kind.lower() for kind in record.get("types") or ())
        # ROR counts no uses. Well-known organisations have more relatives, and more ids in other registries.
        ids = sum(len(other["all"]) for other in record.get("external_ids") or ())
        popularity = (1 + ids + len(edges)) * (_FUNDER_POPULARITY if "funder" in types else 1)
        return Entity(
            id=record["id"].strip(),
            names=tuple(dict.fromkeys([names[0], *names])),
            acronyms=tuple(dict.fromkeys(acronyms)),
            description=", ".join(filter(None, (*places, where.get("country_name")))),
            popularity=popularity,
            country=where.get("country_code") or "",
            types=types,
            status=record["status"].lower(),
            edges=edges,
            places=places,
        )
    except (KeyError, IndexError, TypeError, AttributeError) as error:
        which = str(record.get("id", "without an id"))[:80]
        raise BadRegistry(f"The record {which} does not follow ROR's schema 2. {_EXPECTED}") from error


def _columns(cells: list[str]) -> list[str]:
    return [_SPELLINGS.get(column := cell.strip().lower(), column) for cell in cells]


def _read_table(content: bytes) -> list[Entity]:
    try:
        lines = io.StringIO(guess_bytes(content)[0].removeprefix("\ufeff"), newline="").readlines()
        for above, line in enumerate(lines[:_LINES_ABOVE_HEADER]):
            for delimiter in ",;\t":
                header = _columns(next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))
                if "names.types.ror_display" in header:
                    raise BadRegistry("It is the CSV file from ROR's dump. Give the whole zip, or the JSON file in it.")
                if "id" in header and "name" in header:
                    return _table_entities(header, lines[above + 1 :], delimiter, above + 1)
    except (csv.Error, UnicodeDecodeError) as error:
        raise BadRegistry(f"It cannot be read as a table ({error}). {_EXPECTED}") from error
    raise BadRegistry(f"It is not a registry. {_EXPECTED}")


def _table_entities(header: list[str], lines: list[str], delimiter: str, above: int) -> list[Entity]:
    """Rows that share an id are one entity: their lists add up, and otherwise the first value given counts."""
    if repeated := [column for column in header if column and header.count(column) > 1]:
        raise BadRegistry(f'It has two columns headed "{repeated[0]}".')
    records: dict[str, dict[str, Any]] = {}
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    for cells in rows:
        row = {column: value for column, cell in zip(header, cells, strict=False) if (value := tidy(cell))}
        if not row or _columns(cells) == header:
            continue
        try:
            if any(cell.strip() for cell in cells[len(header) :]):
                raise ValueError("it has more cells than the header. Put quotes around a name that holds a separator")
            if any("\0" in cell for cell in cells):
                raise ValueError("it holds bytes that are not text. Save the table as CSV UTF-8")
            values = _checked(row)
        except ValueError as error:
            raise BadRegistry(f"Line {above + rows.line_num}: {error}.") from error
        record = records.setdefault(row["id"], {column: {} for column in _LIST_COLUMNS})
        for column, value in values.items():
            if column in _LIST_COLUMNS:
                record[column] |= dict.fromkeys(value)
            else:
                record.setdefault(column, value)
    # Sub-units and rolling up follow parents, which a list may give only as children.
    for id, record in records.items():
        for child in record["child"].keys() & records.keys():
            records[child]["parent"].setdefault(id)
    return [
        Entity(
            id,
            tuple(record["name"] | record["aliases"]),
            edges=tuple(Edge(kind, target) for kind in EDGE_TYPES for target in record[kind]),
            **{column: tuple(record[column]) for column in ("acronyms", "types", "places")},  # type: ignore[arg-type]
            **{key: record[key] for key in ("description", "popularity", "country", "status") if key in record},
        )
        for id, record in records.items()
    ]


def _checked(row: dict[str, str]) -> dict[str, Any]:
    for column in ("id", "name"):
        if column not in row:
            raise ValueError(f"the {column} is blank")
    row |= {column: row[column].lower() for column in ("status", "types") if column in row}
    values: dict[str, Any] = dict(row)
    for column in row.keys() & _LIST_COLUMNS:
        values[column] = [row[column]] if column == "name" else list(filter(None, re.split(" ?[;|] ?", row[column])))
        if any(len(value) > NAME_CHARACTERS for value in values[column]):
            raise ValueError(f'"{column}" holds a value longer than {NAME_CHARACTERS:,} characters')
    if row.get("status", "active") not in STATUSES:
        raise ValueError(f'the status "{row["status"]}" is none of {", ".join(STATUSES)}')
    if "popularity" in row:
        number = row["popularity"]
        if not re.fullmatch(r"\d+(\.\d+)?", number) or not math.isfinite(float(number)):
            raise ValueError(f'the popularity "{number}" is not a plain number, such as 1200')
        values["popularity"] = float(number)
    if "country" in row:
        try:
            country = _COUNTRY_SPELLINGS.get(row["country"].lower(), row["country"])
            values["country"] = pycountry.countries.lookup(country).alpha_2
        except LookupError:
            raise ValueError(f'the country "{row["country"]}" is unknown. Give its two-letter ISO code') from None
    return values
