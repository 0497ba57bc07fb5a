"""A restore rebuilds the tables as the backup's version had them, fills them, and migrates, all in one transaction.

An old backup therefore takes the same road to today as an old database does.
"""

import shutil
from contextlib import suppress
from pathlib import Path

from django.core.management import call_command
from django.core.management.color import no_style
from django.db import DatabaseError, DataError, IntegrityError, OperationalError, ProgrammingError, connection, models
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.recorder import MigrationRecorder
from django.utils import timezone
from tqdm import tqdm

from curation.actions.writing import insert_stored, refresh_statistics
from curation.backup.saving import holds_a_study, kept_copy, save_backup
from curation.backup.schema import APPS, all_known, check_references_now, schema_transaction, study_models
from curation.backup.values import rows_for_database
from curation.errors import Refused
from curation.formats.backup_file import NEWER, BackupFile
from curation.jobs.sweep import sweep_unpublished
from curation.models import Job


def open_backup(path: Path) -> BackupFile:
    """Checked from end to end, without touching the database."""
    backup = BackupFile(path)
    manifest = backup.manifest
    if not all_known(manifest.migrations):
        raise Refused(f"{path}: {NEWER}")
    tables = study_models(manifest.migrations)
    expected = {table: [field.column for field in model._meta.concrete_fields] for table, model in tables.items()}
    if not expected or manifest.columns != expected or manifest.rows.keys() != expected.keys():
        raise backup.damaged("its tables are not those of its version")
    backup.check()
    return backup


def restore_backup(backup: BackupFile, replace: bool) -> Path | None:
    """Returns where the study that it replaced is kept, if there was one."""
    stem = f"before-restore-{timezone.now():%Y%m%d-%H%M%S-%f}"
    try:
        replaced = _make_way(stem, replace)
    except DatabaseError as error:
        # SQLite's errors for a damaged file are of no narrower kind.
        if not (replace and connection.vendor == "sqlite" and type(error) is DatabaseError):
            raise
        replaced = _set_aside_damaged(stem)
    with schema_transaction():
        _drop_tables()
        MigrationExecutor(connection).migrate(backup.manifest.migrations)
        _fill_tables(backup)
        call_command("migrate", verbosity=0, skip_checks=True)
        cancelled = Job.objects.filter(state__in=Job.UNFINISHED).update(
            state=Job.State.CANCELLED,
            outcome="The study was restored from a backup made before this job ended.",
            stage="",
            finished_at=timezone.now(),
        )
        if cancelled:
            sweep_unpublished()
    return replaced


def _make_way(stem: str, replace: bool) -> Path | None:
    if (occupied := holds_a_study()) and not replace:
        raise Refused("There is a study here already. Add --replace to put the backup in its place.")
    # A running server remembers parts of the study by their ids, and would mix the two studies.
    if _has_other_clients():
        raise Refused("This study is in use. Stop its server, workers and other commands, then restore.")
    if not occupied:
        return None
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            if cursor.execute("PRAGMA quick_check(1)").fetchone() != ("ok",):
                raise DatabaseError("The database is damaged.")
    save_backup(path := kept_copy(f"{stem}.zip"))
    return path


def _set_aside_damaged(stem: str) -> Path:
    connection.close()
    database, kept = Path(connection.settings_dict["NAME"]), kept_copy(f"{stem}.sqlite3")
    for ending in ("", "-wal", "-shm"):
        with suppress(FileNotFoundError):
            shutil.move(f"{database}{ending}", f"{kept}{ending}")
    database.touch(mode=0o600)
    return kept


def _has_other_clients() -> bool:
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            cursor.execute(
                "SELECT 1 FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()"
                " AND application_name = current_setting('application_name')"
            )
            return cursor.fetchone() is not None
        try:
            # With a write-ahead log, any open connection stands in the way of this lock. It lasts until we exit.
            for sql in ("PRAGMA busy_timeout=1000", "PRAGMA locking_mode=EXCLUSIVE", "BEGIN EXCLUSIVE", "COMMIT"):
                cursor.execute(sql)
        except OperationalError:
            return True
        return False


def _drop_tables() -> None:
    recorder = MigrationRecorder(connection)
    recorder.ensure_schema()
    recorder.migration_qs.filter(app__in=[*APPS, "sessions"]).delete()
    with connection.schema_editor() as editor:
        for table in connection.introspection.table_names():
            if table.partition("_")[0] in APPS or table == "django_session":
                editor.execute(editor.sql_delete_table % {"table": editor.quote_name(table)})


def _fill_tables(backup: BackupFile) -> None:
    tables = study_models(backup.manifest.migrations)
    # On PostgreSQL this leaves references to be checked at the end, so that the tables may come in any order.
    connection.check_constraints()
    total = sum(backup.manifest.rows.values())
    try:
        with connection.cursor() as cursor, tqdm(total=total, unit=" rows", disable=None, leave=False) as bar:
            for table, model in tables.items():
                # The rows that migrations seed are in the backup too.
                cursor.execute(f"DELETE FROM {connection.ops.quote_name(table)}")
                for rows in backup.chunks(table):
                    insert_stored(model, model._meta.concrete_fields, rows_for_database(model, rows))
                    bar.update(len(rows))
            _finish(list(tables.values()))
    except (DataError, IntegrityError, ProgrammingError, IndexError, TypeError, ValueError) as error:
        raise backup.damaged(" ".join(str(error).split())) from error


def _finish(filled: list[type[models.Model]]) -> None:
    refresh_statistics(*filled)
    connection.check_constraints()
    check_references_now()
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), filled):
            cursor.execute(statement)
