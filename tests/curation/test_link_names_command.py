import pytest
from django.core.management import CommandError

from tests.curation.loading import coi
from tests.curation.test_cluster_names_command import rows_of
from tests.linking.registries import dump


def run(folder, command, text, *options, registry=None, out="out.csv"):
    (folder / "names.csv").write_text(text, encoding="utf-8")
    (folder / "ror.csv").write_bytes(registry or dump())
    coi(command, folder / "names.csv", "--registry", folder / "ror.csv", "--out", folder / out, *options)
    return rows_of(folder / out)


def test_each_row_is_echoed_with_its_link(tmp_path):
    rows = run(tmp_path, "link_names", "Name;Context\n Quillon  Ltd;\nTRC;The TRC of Kenya\nTRC;UK TRC\nBrackwater;\n")
    assert rows[0] == ["name", "registry_id", "score"]
    assert [row[:2] for row in rows[1:]] == [
        [" Quillon  Ltd", "bought"],
        ["TRC", "trc-ke"],
        ["TRC", "trc-gb"],
        ["Brackwater", ""],
    ]
    assert [float(row[2]) > 0.6 for row in rows[1:]] == [True, True, True, False]


def test_a_list_without_names_gives_the_header(tmp_path):
    assert run(tmp_path, "link_names", "name\n") == [["name", "registry_id", "score"]]
    assert len(run(tmp_path, "cluster_names", "name\n")) == 1


def test_clusters_use_the_registry(tmp_path):
    rows = run(tmp_path, "cluster_names", "name,count\nKALI,1\nNorvale Institutes of Medicine,4\n")
    assert [row[2] for row in rows[1:]] == ["Norvale Institutes of Medicine"] * 2


@pytest.mark.parametrize("command", ["link_names", "cluster_names"])
def test_bad_input_is_refused(tmp_path, command):
    with pytest.raises(CommandError, match=r"ror\.csv: It is not a registry"):
        run(tmp_path, command, "name\nKALI\n", registry=b"name\nKALI\n")
    with pytest.raises(CommandError, match="one of the input files"):
        run(tmp_path, command, "name\nKALI\n", out="ror.csv")
    with pytest.raises(CommandError, match="limit for a name"):
        run(tmp_path, command, "name\n" + "x" * 1001)
    assert not (tmp_path / "out.csv").exists()
