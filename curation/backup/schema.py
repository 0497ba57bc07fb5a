"""The study's tables as a list of migrations leaves them, whichever version of the program that was."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager

from django.db import connection, models, transaction
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder

from curation.errors import Refused

Migration = tuple[str, str]

APPS = ("curation", "analysis")
# These matter only while the server runs. Sessions stay behind too, so that a backup signs nobody in.
PASSING = {"bundle", "claim", "signinattempt", "upload", "uploadedfile", "worker"}


def applied_migrations() -> set[Migration]:
    """The study's own. Refuses a study that this version cannot read."""
    applied = {each for each in MigrationRecorder(connection).applied_migrations() if each[0] in APPS}
    if not all_known(applied):
        raise Refused("A newer version of COI Curator has used this study. Upgrade to open it.")
    return applied


def all_known(migrations: Collection[Migration]) -> bool:
    return MigrationLoader(None).disk_migrations.keys() >= set(migrations)


def study_models(migrations: Collection[Migration]) -> dict[str, type[models.Model]]:
    """By table."""
    if not migrations:
        return {}
    apps = MigrationLoader(None).project_state(sorted(migrations)).apps
    return {
        model._meta.db_table: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.model_name not in PASSING
        # Leaves out Django's permissions, which the product does not use.
        and all(each._meta.app_label in APPS for each in (model, *_targets(model)))
    }


def _targets(model: type[models.Model]) -> list[type[models.Model]]:
    return [field.related_model for field in model._meta.concrete_fields if isinstance(field.related_model, type)]


@contextmanager
def schema_transaction() -> Iterator[None]:
    """Migrations inside happen together or not at all."""
    # Inside a transaction, SQLite alters tables only with its checks off, and PostgreSQL only with none pending.
    with connection.constraint_checks_disabled(), transaction.atomic():
        check_references_now()
        yield


def check_references_now() -> None:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute("SET CONSTRAINTS ALL IMMEDIATE")
