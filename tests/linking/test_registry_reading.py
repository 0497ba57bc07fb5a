import gzip
import json

import pytest

from linking.registry import reading
from linking.registry.knowledge import BadRegistry, Edge, Entity
from linking.registry.reading import read_registry
from tests.linking.registries import RECORDS, dump, zipped

TEXT = json.dumps(RECORDS)
TABLE = "id,name,acronyms,popularity,country,parent\na,Zorvéx,ZX; ZVX,12,France,b\nb,Quillon,,,,\na,Zorvex Labs,,,,\n"


def test_a_dump_is_read_with_its_release():
    knowledge = read_registry(dump())
    assert (len(knowledge), knowledge.release) == (len(RECORDS), "v2.1-2026-01-15")
    kidney = knowledge["kidney"]
    assert (kidney.acronyms, kidney.country, kidney.edges) == (("KALI",), "GB", (Edge("parent", "agency"),))
    assert knowledge["lung"].names == ("Fondation Pulmonaire Aubrac", "Aubrac Lung Charity")
    assert (knowledge.current("twice").id, knowledge.current("error")) == ("lung", None)


def test_a_cited_record_is_not_listed():
    knowledge = read_registry(dump())
    assert "sleep" not in knowledge
    assert {entity.id for entity in knowledge} == {record["id"] for record in RECORDS}


@pytest.mark.parametrize(
    "content",
    [
        TEXT.encode(),
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        gzip.compress(TEXT.encode()),
        json.dumps(RECORDS[::-1], indent=2).encode(),
        zipped({"x-ror-data.json": "[]", "x-ror-data_schema_v2.json": TEXT}),
        zipped({"ror/data.json": TEXT, "__MACOSX/ror/._data.json": "\0"}),
    ],
    ids=range(7),
)
def test_other_packings_give_the_same_records(content):
    assert read_registry(content).entities == read_registry(dump()).entities


@pytest.mark.parametrize(
    "content",
    [
        TABLE.encode(),
        TABLE.encode("cp1252"),
        TABLE.replace(",", "\t").encode("utf-16"),
        TABLE.replace(";", "|").replace(",", ";").replace("\n", "\r\n\r\n").encode("utf-8-sig"),
        ("Our funders\n\n" + TABLE.replace("id,name", " ID ,Name")).encode(),
        ("[Draft] Our funders\n" + TABLE.replace("parent", "Parents")).encode(),
        ("PK's funders\n" + TABLE).encode(),
        TABLE.replace("Quillon", '"Quillon"').replace(",", ", ").encode(),
    ],
    ids=range(8),
)
def test_a_plain_table(content):
    assert read_registry(content).entities == [
        Entity("a", ("Zorvéx", "Zorvex Labs"), ("ZX", "ZVX"), "", 12, "FR", edges=(Edge("parent", "b"),)),
        Entity("b", ("Quillon",)),
    ]


def test_a_table_as_people_type_it():
    table = 'id, name, country, children, successors\na, "Zorvex, Inc.", uk, b, c\nb, Quillon, Russia\n'
    assert read_registry(table.encode()).entities == [
        Entity("a", ("Zorvex, Inc.",), country="GB", edges=(Edge("child", "b"), Edge("successor", "c"))),
        Entity("b", ("Quillon",), country="RU", edges=(Edge("parent", "a"),)),
    ]


BAD = {
    "Line 2: it holds bytes that are not text": b"id,name\na,A\0\n",
    "not a registry": b"",
    "no records": b"[]",
    "archive is damaged": dump()[:-30],
    "no JSON or CSV": zipped({"notes.txt": "x"}),
    "holds both": zipped({"a.json": TEXT, "b.json": TEXT}),
    "workbook": zipped({"[Content_Types].xml": "x"}),
    "incomplete at line 1": TEXT[:-30].encode(),
    "not a list of ROR records": b'{"items": 1}',
    "schema 1": b'[{"id": "a", "name": "A", "aliases": [], "status": "active"}]',
    "record a does not follow": b'[{"id": "a", "names": [], "status": "active"}]',
    "CSV file from ROR": b"id,names.types.ror_display\n",
    "Line 3: the name is blank": b"id,name\na,A\nb,\n",
    "Line 2: it has more cells": b"id,name\na,Zorvex, Inc.\n",
    'popularity "many"': b"id,name,popularity\na,A,many\n",
    'country "Atlantis"': b"id,name,country\na,A,Atlantis\n",
    "cannot be read as a table": b'id,name\na,"A\nb,B\n',
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_with_its_cause(message):
    with pytest.raises(BadRegistry, match=message):
        read_registry(BAD[message])


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "UNPACKED_BYTES", 100)
    with pytest.raises(BadRegistry, match="unpacks to more than"):
        read_registry(dump())
