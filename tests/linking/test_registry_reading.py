import gzip
import json

import pytest

from linking.registry import reading
from linking.registry.knowledge import BadRegistry, Edge
from linking.registry.reading import read_registry
from tests.linking.registries import RECORDS, dump, record, zipped

TEXT = json.dumps(RECORDS)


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


def test_blank_aliases_and_relatives_are_left_out():
    clean = record("a", "Zorvex")
    blanks = record("a", "Zorvex", also=[" "], acronym=" ")
    blanks["relationships"] = [{"type": "parent", "id": " ", "label": "Quillon"}]
    assert read_registry(dump([blanks])).entities == read_registry(dump([clean])).entities


BAD = {
    "reads tables too": b"id,name\na,A\n",
    '"Zorvex" has a blank id': dump([record("", "Zorvex")]),
    '"Quillon" has a blank id': dump([*RECORDS, record(" ", "Quillon")]),
    "without an id does not follow": dump([record(None, "Zorvex")]),
    "record a has a blank name": dump([record("a", " ")]),
    "no records": b"[]",
    "archive is damaged": dump()[:-30],
    "no JSON or CSV": zipped({"notes.txt": "x"}),
    "holds both": zipped({"a.json": TEXT, "b.json": TEXT}),
    "incomplete at line 1": TEXT[:-30].encode(),
    "not a list of ROR records": b'{"items": 1}',
    "characters that are not text": b'[{"id": "a", "names": [{"value": "A\\u0000", "types": []}], "status": "active"}]',
    "schema 1": b'[{"id": "a", "name": "A", "aliases": [], "status": "active"}]',
    "record a does not follow": b'[{"id": "a", "names": [], "status": "active"}]',
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_file_is_refused_with_its_cause(message):
    with pytest.raises(BadRegistry, match=message):
        read_registry(BAD[message])


def test_an_archive_that_unpacks_too_far_is_refused(monkeypatch):
    monkeypatch.setattr(reading, "UNPACKED_BYTES", 100)
    with pytest.raises(BadRegistry, match="unpacks to more than"):
        read_registry(dump())
