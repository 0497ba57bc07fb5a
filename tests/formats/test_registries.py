import gzip

import pytest

from curation.formats.problems import BadInput
from curation.formats.registries import read_registry
from curation.formats.tables import Source
from linking.registry.knowledge import Edge, Entity
from tests.formats.test_tables import workbook
from tests.linking.registries import RECORDS, dump, zipped

TABLE = "id,name,acronyms,popularity,country,parent\na,Zorvéx,ZX; ZVX,12,France,b\nb,Quillon,,,,\na,Zorvex Labs,,,,\n"


def read(content):
    return read_registry(Source("list.csv", content))


def test_a_path_may_hold_a_dump_or_a_table(tmp_path):
    for content, size in ((dump(), len(RECORDS)), (TABLE.encode(), 2)):
        (tmp_path / "registry").write_bytes(content)
        assert len(read_registry(str(tmp_path / "registry"))) == size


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
        TABLE.replace("\n", "\r").encode("macroman"),
        gzip.compress(TABLE.encode()),
        zipped({"list.csv": TABLE}),
        workbook({"Notes": [["Our funders"]], "List": [line.split(",") for line in TABLE.splitlines()]}),
    ],
    ids=range(12),
)
def test_a_plain_table(content):
    assert read(content).entities == [
        Entity("a", ("Zorvéx", "Zorvex Labs"), ("ZX", "ZVX"), "", 12, "FR", edges=(Edge("parent", "b"),)),
        Entity("b", ("Quillon",)),
    ]


def test_a_table_as_people_type_it():
    table = 'id, name, country, children, successors\na, "Zorvex, Inc.", uk, b, c\nb, Quillon, Russia\n'
    assert read(table.encode()).entities == [
        Entity("a", ("Zorvex, Inc.",), country="GB", edges=(Edge("child", "b"), Edge("successor", "c"))),
        Entity("b", ("Quillon",), country="RU", edges=(Edge("parent", "a"),)),
    ]


BAD = {
    "line 2: this holds bytes that are not text": b"id,name\na,A\0\n",
    "the file is empty": b"",
    "not a registry": b"a,b\n1,2\n",
    "no records": b"id,name\n",
    "not a workbook": zipped({"[Content_Types].xml": "x"}),
    "CSV file from ROR": b"id,names.types.ror_display\n",
    "row 3: the name is blank": b"id,name\na,A\nb,\n",
    "row 2: the id is blank": b"id,name\n ,A\n",
    "row 2, column 3: .* beyond the last heading": b"id,name\na,Zorvex, Inc.\n",
    "has this column twice": b"id,name,Name\na,A,B\n",
    'popularity "many"': b"id,name,popularity\na,A,many\n",
    'country "Atlantis"': b"id,name,country\na,A,Atlantis\n",
    "never closed": b'id,name\na,"A\nb,B\n',
}


@pytest.mark.parametrize("message", BAD)
def test_a_bad_table_is_refused_with_its_place_and_cause(message):
    with pytest.raises(BadInput, match=f"^list.csv.*{message}"):
        read(BAD[message])
