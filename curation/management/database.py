"""Creates the study's database, or brings it up to date, before a command uses it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.core.management import call_command
from django.db import ProgrammingError, connection
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from curation.backup.saving import copy_embedded_database
from curation.backup.schema import applied_migrations, schema_transaction
from curation.errors import Refused

# Any number that no other program on the server is likely to lock.
ADVISORY_LOCK = 0xC01C_0A70


def prepare_database() -> None:
    with one_command_at_a_time():
        is_new, loader = not applied_migrations(), MigrationLoader(connection)
        if loader.disk_migrations.keys() <= loader.applied_migrations.keys():
            return
        if connection.vendor == "sqlite" and not is_new:
            print(f"Upgrading the study. It is kept as it was in {copy_embedded_database()}.", file=sys.stderr)
        with schema_transaction():
            call_command("migrate", verbosity=0, skip_checks=True)


@contextmanager
def one_command_at_a_time() -> Iterator[None]:
    if connection.vendor == "sqlite":
        path = Path(connection.settings_dict["NAME"])
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        with FileLock(f"{path}.lock"):
            if not path.exists():
                path.touch(mode=0o600)
            yield
    else:
        _check_server()
        with connection.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
            try:
                yield
            finally:
                cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _check_server() -> None:
    try:
        connection.ensure_connection()
    except ProgrammingError as error:
        raise Refused(f"DATABASE_URL cannot be used: {str(error).strip()}.") from error
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT current_setting('server_encoding'),"
            " to_regclass('django_migrations') IS NOT NULL OR has_schema_privilege(current_schema(), 'CREATE')"
        )
        encoding, may_have_tables = cursor.fetchone()
    if encoding != "UTF8":
        raise Refused(
            f"The database's encoding is {encoding}, which cannot hold every name. "
            "Make one with: createdb --encoding UTF8 --template template0 --owner USER NAME"
        )
    if not may_have_tables:
        raise Refused("The user in DATABASE_URL may not create tables. Make that user the owner of the database.")
