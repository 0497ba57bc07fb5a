import pytest

from tests.faults.running import Processes
from tests.site.places import Place


@pytest.fixture
def processes():
    yield (started := Processes())
    started.end()


@pytest.fixture(scope="session")
def worked_on(tmp_path_factory):
    """A backup of the demo with some decisions."""
    return Place(tmp_path_factory.mktemp("faults") / "study").with_first_release().backup()


@pytest.fixture
def study(elsewhere, worked_on, processes):
    elsewhere.coi("restore", worked_on)
    elsewhere.environment["COI_JOB_STALE_SECONDS"] = "2"
    return elsewhere
