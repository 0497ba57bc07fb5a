import csv
import os
import subprocess

import pytest
from django.core.management import CommandError

from tests.curation.loading import coi
from tests.site.places import COI


def rows_of(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def cluster(folder, text):
    (folder / "names.csv").write_text(text, encoding="utf-8")
    coi("cluster_names", folder / "names.csv", "--out", folder / "out.csv")
    return rows_of(folder / "out.csv")


def test_each_row_is_echoed_with_its_cluster(tmp_path):
    text = "Name;Count;Type\n Zeta  Pharma;2;Corporation\nZeta Pharma Inc;9;\n Zeta  Pharma;;\nseveral companies;1;\n"
    assert cluster(tmp_path, text + "-Norvale University;1;\n;1;\n") == [
        ["name", "cluster", "canonical_name", "type"],
        [" Zeta  Pharma", "1", "Zeta Pharma Inc", "corporation"],
        ["Zeta Pharma Inc", "1", "Zeta Pharma Inc", "corporation"],
        [" Zeta  Pharma", "1", "Zeta Pharma Inc", "corporation"],
        ["several companies", "", "", ""],
        ["-Norvale University", "2", "'-Norvale University", "academic"],
        ["", "", "", ""],
    ]


def test_a_list_without_names_gives_the_header(tmp_path):
    assert cluster(tmp_path, "name\n") == [["name", "cluster", "canonical_name", "type"]]


@pytest.mark.parametrize(
    "text, message",
    [("Zeta\nOrbis\n", 'no column headed "name"'), ("name,count\nZeta,many\n", 'row 2, column count: "many"')],
)
def test_bad_input_writes_nothing(tmp_path, text, message):
    with pytest.raises(CommandError, match=message):
        cluster(tmp_path, text)
    assert not (tmp_path / "out.csv").exists()


def test_one_column_and_no_data_folder(tmp_path):
    (tmp_path / "names.csv").write_text("name\nZeta Pharma, Inc.\n")
    environment = os.environ | {"COI_DATA_DIR": str(tmp_path / "study")}
    subprocess.run([*COI, "cluster_names", "names.csv", "--out", "out.csv"], cwd=tmp_path, env=environment, check=True)
    assert rows_of(tmp_path / "out.csv")[1][:2] == ["Zeta Pharma, Inc.", "1"]
    assert not (tmp_path / "study").exists()
