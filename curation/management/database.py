"""Creates the study's database, or brings it up to date, before a command uses it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from curation.errors import Refused

# Any number that no other program on the server is likely to lock.
ADVISORY_LOCK = 0xC01C_0A70


def prepare_database() -> None:
    with _one_command_at_a_time():
        loader = MigrationLoader(connection)
        known, applied = set(loader.disk_migrations), set(loader.applied_migrations)
        if any(app == "curation" for app, _ in applied - known):
            raise Refused("A newer version of COI Curator has used this study. Upgrade to open it.")
        if known - applied:
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def _one_command_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        path = Path(connection.settings_dict["NAME"])
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                path.touch(mode=0o600)
            yield
    else:
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
