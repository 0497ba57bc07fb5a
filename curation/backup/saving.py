import sqlite3
from contextlib import closing
from pathlib import Path

from django.conf import settings
from django.db import connection
from django.utils import timezone

from curation.backup.schema import applied_migrations, study_models
from curation.backup.values import rows_for_file
from curation.errors import Refused
from curation.formats.backup_file import Manifest, is_backup, write_backup
from curation.formats.output import whole_file
from curation.queries.snapshot import snapshot

# Whatever else a study holds, a person or a job made it.
_SIGNS_OF_WORK = ("curation_user", "curation_job", "curation_article")


def holds_a_study() -> bool:
    tables = study_models(applied_migrations())
    return any(tables[table]._base_manager.exists() for table in _SIGNS_OF_WORK if table in tables)


def save_backup(path: Path) -> Manifest:
    """The study as of one moment, and as the version that last used it left it. Nobody has to wait."""
    if path.is_dir():
        raise Refused(f"{path}: this is a folder. Name a file in it.")
    if path.exists() and path.stat().st_size:
        if not is_backup(path):
            raise Refused(f"{path} exists and is not a backup, so it stays. Choose another name.")
        if not holds_a_study():
            raise Refused(f"This study is empty, so the backup {path} stays. Check COI_DATA_DIR and DATABASE_URL.")
    with whole_file(path, private=True) as file, snapshot():
        migrations = sorted(applied_migrations())
        tables = study_models(migrations)
        columns = {table: [str(f.column) for f in model._meta.concrete_fields] for table, model in tables.items()}
        manifest = Manifest(settings.VERSION, timezone.now().isoformat(timespec="seconds"), migrations, columns, {})
        write_backup(file, manifest, {table: rows_for_file(model) for table, model in tables.items()})
    return manifest


def copy_embedded_database() -> Path:
    """Before an upgrade. It is a plain copy, so that the earlier version can open it."""
    path = kept_copy(f"before-{settings.VERSION}.sqlite3")
    with whole_file(path, private=True) as file:
        try:
            with closing(sqlite3.connect(file.name)) as copy:
                connection.connection.backup(copy)
        except sqlite3.Error as error:
            raise Refused(f"The study was not upgraded, because it could not be copied to {path}: {error}.") from error
    return path


def kept_copy(name: str) -> Path:
    """Where the product keeps a copy that it makes unasked."""
    settings.DATA_DIR.mkdir(parents=True, exist_ok=True, mode=0o700)
    (folder := settings.DATA_DIR / "backups").mkdir(exist_ok=True, mode=0o700)
    return folder / name
