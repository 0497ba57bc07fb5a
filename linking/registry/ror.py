"""ROR's records, in its schema 2, as entities."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from linking.names.normalise import tidy
from linking.registry.knowledge import CITED, EXPECTED, BadRegistry, Edge, Entity

_FUNDER_POPULARITY = 10
_MOST_CITED_POPULARITY = 50
_INVERSE = {"parent": "child", "child": "parent"}


def read_ror(content: bytes) -> list[Entity]:
    labels: dict[str, str] = {}
    # Only an escape can spell a NUL or half a character, and ROR's own files have neither.
    is_suspect = re.search(rb"\\u(?:0000|[dD][89a-fA-F])", content)

    def shrink(item: dict[str, Any]) -> Any:
        if is_suspect and re.search("[\0\ud800-\udfff]", "".join(_texts(item))):
            raise BadRegistry("It holds characters that are not text.")
        if isinstance(item.get("label"), str) and isinstance(item.get("id"), str):
            id = item["id"].strip()
            labels[id] = min(item["label"], labels.get(id, item["label"]))
        return _ror_entity(item) if "status" in item else item

    try:
        # Each record shrinks as soon as it is parsed, so the whole dump is never held as dictionaries.
        records = json.loads(content, object_hook=shrink)
    except json.JSONDecodeError as error:
        raise BadRegistry(f"The JSON is damaged or incomplete at line {error.lineno}. {EXPECTED}") from error
    except (UnicodeDecodeError, RecursionError) as error:
        raise BadRegistry(f"The JSON is damaged. {EXPECTED}") from error
    if not isinstance(records, list) or not all(isinstance(record, Entity) for record in records):
        raise BadRegistry(f"The JSON is not a list of ROR records. {EXPECTED}")
    by_id = {record.id: record for record in records}
    return [*by_id.values(), *_cited(by_id, labels)]


def _texts(item: dict[str, Any]) -> Iterator[str]:
    for value in item.values():
        yield from (each for each in (value if isinstance(value, list) else [value]) if isinstance(each, str))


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
        relatives = [Edge(edge["type"].lower(), edge["id"].strip()) for edge in record.get("relationships") or ()]
        edges = tuple(edge for edge in relatives if edge.target)
        types = tuple(kind.lower() for kind in record.get("types") or ())
        # ROR counts no uses. Well-known organisations have more relatives, and more ids in other registries.
        ids = sum(len(other["all"]) for other in record.get("external_ids") or ())
        popularity = (1 + ids + len(edges)) * (_FUNDER_POPULARITY if "funder" in types else 1)
        id = record["id"].strip()
        if not id:
            raise BadRegistry(f'The record of "{names[0][:80]}" has a blank id.')
        if not names[0]:
            raise BadRegistry(f"The record {id[:80]} has a blank name.")
        return Entity(
            id=id,
            names=tuple(dict.fromkeys(filter(None, names))),
            acronyms=tuple(dict.fromkeys(filter(None, acronyms))),
            description=", ".join(filter(None, (*places, where.get("country_name")))),
            popularity=popularity,
            country=where.get("country_code") or "",
            types=types,
            status=record["status"].lower(),
            edges=edges,
            places=places,
        )
    except (KeyError, IndexError, TypeError, AttributeError) as error:
        which = str(record.get("id") or "without an id")[:80]
        raise BadRegistry(f"The record {which} does not follow ROR's schema 2. {EXPECTED}") from error
