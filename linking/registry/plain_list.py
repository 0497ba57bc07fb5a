"""A registry of one's own, built from rows of text."""

import math
import re
from collections.abc import Mapping
from typing import Any

import pycountry

from linking.names.normalise import tidy
from linking.registry.knowledge import EDGE_TYPES, STATUSES, BadRegistry, Edge, Entity

NAME_CHARACTERS = 1000
_LIST_COLUMNS = ("name", "aliases", "acronyms", "types", "places", *EDGE_TYPES)
_SINGLE_COLUMNS = ("description", "popularity", "country", "status")
# Everyday names that ISO 3166 lacks.
_COUNTRY_SPELLINGS = {"uk": "GB", "russia": "RU", "turkey": "TR", "the netherlands": "NL"}


class PlainList:
    """Rows that share an id are one entity: their lists add up, and otherwise the first value given counts."""

    def __init__(self) -> None:
        self._records: dict[str, dict[str, Any]] = {}

    def add(self, row: Mapping[str, str]) -> None:
        """Raises `BadRegistry`, whose message does not say where the row is."""
        values = _checked({column: value for column, cell in row.items() if (value := tidy(cell))})
        record = self._records.setdefault(values["id"], {column: {} for column in _LIST_COLUMNS})
        for column, value in values.items():
            if column in _LIST_COLUMNS:
                record[column] |= dict.fromkeys(value)
            else:
                record.setdefault(column, value)

    def entities(self) -> list[Entity]:
        records = self._records
        # Sub-units and rolling up follow parents, which a list may give only as children.
        for id, record in records.items():
            for child in record["child"].keys() & records.keys():
                records[child]["parent"].setdefault(id)
        return [
            Entity(
                id,
                tuple(record["name"] | record["aliases"]),
                tuple(record["acronyms"]),
                types=tuple(record["types"]),
                places=tuple(record["places"]),
                edges=tuple(Edge(kind, target) for kind in EDGE_TYPES for target in record[kind]),
                **{key: record[key] for key in _SINGLE_COLUMNS if key in record},
            )
            for id, record in records.items()
        ]


def _checked(row: dict[str, str]) -> dict[str, Any]:
    for column in ("id", "name"):
        if column not in row:
            raise BadRegistry(f"the {column} is blank")
    row |= {column: row[column].lower() for column in ("status", "types") if column in row}
    values: dict[str, Any] = dict(row)
    for column in row.keys() & _LIST_COLUMNS:
        values[column] = [row[column]] if column == "name" else list(filter(None, re.split(" ?[;|] ?", row[column])))
        if any(len(value) > NAME_CHARACTERS for value in values[column]):
            raise BadRegistry(f'"{column}" holds a value longer than {NAME_CHARACTERS:,} characters')
    if row.get("status", "active") not in STATUSES:
        raise BadRegistry(f'the status "{row["status"]}" is none of {", ".join(STATUSES)}')
    if "popularity" in row:
        number = row["popularity"]
        if not re.fullmatch(r"\d+(\.\d+)?", number) or not math.isfinite(float(number)):
            raise BadRegistry(f'the popularity "{number}" is not a plain number, such as 1200')
        values["popularity"] = float(number)
    if "country" in row:
        try:
            country = _COUNTRY_SPELLINGS.get(row["country"].lower(), row["country"])
            values["country"] = pycountry.countries.lookup(country).alpha_2
        except LookupError:
            raise BadRegistry(f'the country "{row["country"]}" is unknown. Give its two-letter ISO code') from None
    return values
