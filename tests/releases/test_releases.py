"""What a release stored opens whole today. Add each release's backup here, and never change an earlier one."""

import json

import pytest

from coi_site import __version__
from tests.site.places import RELEASES, Place, tables_in


def assert_whole(place, stored, release):
    expected = RELEASES / f"{release}.json"
    assert place.exports(like=expected) == json.loads(expected.read_text())
    now = tables_in(place.backup())
    if release == "0.1.0":
        # The default questions make a new version of the codebook.
        now["curation_study"][1]["codebook_version"] -= 1
    for table, rows in stored.items():
        assert {pk: {column: now[table][pk][column] for column in row} for pk, row in rows.items()} == rows, table
    # With the model that the study trained.
    assert "clusters" in place.coi("recluster")


def test_the_first_releases_database_is_copied_and_then_upgraded(embedded, tmp_path):
    stored = tables_in(embedded.with_first_release().backup())
    assert stored["curation_decision"] and any(run["model"] for run in stored["curation_run"].values())
    assert not (embedded.folder / "backups").exists()

    assert_whole(embedded, stored, "0.1.0")
    (earlier := Place(tmp_path / "earlier")).folder.mkdir()
    (embedded.folder / "backups" / f"before-{__version__}.sqlite3").rename(earlier.folder / "study.sqlite3")
    assert tables_in(earlier.backup()) == stored


@pytest.mark.database
def test_a_backup_made_before_upgrading_restores_whole(embedded, elsewhere):
    elsewhere.coi("restore", backup := embedded.with_first_release().backup())
    assert_whole(elsewhere, tables_in(backup), "0.1.0")


@pytest.mark.database
@pytest.mark.parametrize("backup", sorted(RELEASES.glob("*.zip")), ids=lambda path: path.stem)
def test_each_releases_backup_restores_whole(elsewhere, backup):
    elsewhere.coi("restore", backup)
    assert_whole(elsewhere, tables_in(backup), backup.stem)
