"""Writers of the embedded database take turns."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from django.db import IntegrityError, OperationalError, connection

from curation.actions.writing import study_transaction, update_row
from curation.models import Study
from curation.queries.snapshot import snapshot
from tests.site.places import ROOT
from tests.site.waiting import wait_until

pytestmark = [
    pytest.mark.django_db(transaction=True),
    pytest.mark.skipif(connection.vendor != "sqlite", reason="PostgreSQL has a queue of its own."),
]

OTHER_PROCESS = """
import django, os
os.environ["DJANGO_SETTINGS_MODULE"] = "coi_site.settings"
django.setup()
from curation.actions.writing import study_transaction, update_row
with study_transaction() as study:
    update_row(study, linkage="theirs")
"""


def count(times=1, patience=20):
    connection._patience = patience
    try:
        for _ in range(times):
            with study_transaction() as study:
                update_row(study, data_version=study.data_version + 1)
    finally:
        connection.close()


def count_in_a_thread(**options):
    with ThreadPoolExecutor() as pool:
        pool.submit(count, **options).result()


def test_no_thread_loses_a_write():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count, [20] * 8))
    assert Study.get().data_version == 160


def test_a_process_that_waits_goes_before_the_one_that_has_just_written():
    with study_transaction():
        assert not connection.is_awaited()
        other = subprocess.Popen([sys.executable, "-c", OTHER_PROCESS], cwd=ROOT)
        wait_until(connection.is_awaited)
    with study_transaction() as study:
        assert study.linkage == "theirs"
    assert other.wait() == 0


@pytest.mark.parametrize("ending", ["an error", "a commit that fails", "a closed connection"])
def test_every_ending_frees_the_next_writer(ending):
    with suppress(ZeroDivisionError, IntegrityError), study_transaction() as study:
        update_row(study, grouping_id=10**9)
        if ending == "an error":
            raise ZeroDivisionError
        if ending == "a closed connection":
            connection.close()
    count_in_a_thread(patience=1)
    assert (Study.get().data_version, Study.get().grouping_id) == (1, None)


def test_a_writer_gives_up_as_on_a_locked_database_and_waits_for_no_reader():
    with study_transaction(), pytest.raises(OperationalError, match="locked"):
        count_in_a_thread(patience=0.05)
    with snapshot():
        count_in_a_thread(patience=1)
    assert Study.get().data_version == 1
