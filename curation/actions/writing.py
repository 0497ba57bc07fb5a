"""What every write shares: the role check, the transaction, and fast bulk statements."""

import json
import time
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import islice
from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import connection, models, transaction

from curation.models import Role, Study, User
from curation.prepared import prepared

CHUNK_ROWS = 5_000
# While people wait to save, a job rests for this many times as long as it wrote.
REST = 2


def require_role(user: User, role: Role) -> None:
    if not user.is_active or user.role < role:
        raise PermissionDenied(f"This needs the {role.label.lower()} role.")


@contextmanager
def study_transaction() -> Iterator[Study]:
    """One transaction in which no other writer changes the study: SQLite begins IMMEDIATE, PostgreSQL locks the row."""
    with transaction.atomic():
        yield prepared(_locked_study)[0]


def _locked_study() -> models.QuerySet[Study]:
    return Study.objects.select_for_update(no_key=connection.features.has_select_for_no_key_update).filter(pk=1)


def insert_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Insert plain tuples, several times faster than `bulk_create`. Omitted fields take their defaults."""
    given = [_field(model, name) for name in fields]
    omitted = [field for field in model._meta.concrete_fields if field not in given and not field.primary_key]
    defaults = next(_for_database(omitted, [[field.get_default() for field in omitted]]))
    insert_stored(model, given + omitted, ((*row, *defaults) for row in _for_database(given, rows)))


def insert_stored(model: type[models.Model], fields: Sequence[Any], values: Iterable[Sequence[Any]]) -> None:
    """Insert rows whose cells are already as the database takes them."""
    columns = ", ".join(map(_column, fields))
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            with connection.wrap_database_errors, cursor.copy(f"COPY {_table(model)} ({columns}) FROM STDIN") as copy:
                for row in values:
                    copy.write_row(row)
        else:
            marks = ", ".join(["%s"] * len(fields))
            cursor.executemany(f"INSERT INTO {_table(model)} ({columns}) VALUES ({marks})", list(values))


def update_rows(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Update from tuples of the fields' values, each followed by its row's id."""
    given = [_field(model, name) for name in fields]
    assignments = ", ".join(f"{_column(field)} = %s" for field in given)
    if values := list(_for_database(given, rows)):
        with connection.cursor() as cursor:
            cursor.executemany(f"UPDATE {_table(model)} SET {assignments} WHERE id = %s", values)


def update_row(row: models.Model, **fields: Any) -> None:
    """Store these values, and leave the object as it is."""
    update_rows(type(row), list(fields), [(*fields.values(), row.pk)])


def insert_in_chunks(model: type[models.Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> Iterator[int]:
    """Insert a transaction at a time, yielding the running count, so that people can save in between."""
    remaining, done = iter(rows), 0
    while chunk := list(islice(remaining, CHUNK_ROWS)):
        with chunk_transaction():
            insert_rows(model, fields, chunk)
        done += len(chunk)
        yield done


@contextmanager
def chunk_transaction() -> Iterator[None]:
    """One of a job's many. Processes take turns on SQLite, so without a rest only one save would fit between two."""
    database: Any = connection
    with transaction.atomic():
        start = time.monotonic()
        yield
        awaited = database.vendor == "sqlite" and database.is_awaited()
    if awaited and not database.in_atomic_block:
        time.sleep(REST * (time.monotonic() - start))


def refresh_statistics(*changed: type[models.Model]) -> None:
    """After a bulk write. PostgreSQL would otherwise plan for the tables as they were, and take minutes on a join."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(f"ANALYZE {', '.join(map(_table, changed))}")


def _for_database(fields: Sequence[models.Field], rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    converters = {models.JSONField: _json, models.DateTimeField: connection.ops.adapt_datetimefield_value}
    return converted(rows, {index: converters[type(f)] for index, f in enumerate(fields) if type(f) in converters})


def converted(rows: Iterable[Sequence[Any]], by_column: Mapping[int, Any]) -> Iterator[Sequence[Any]]:
    """Each row with these columns passed through their functions. None stays None."""
    for row in rows:
        if by_column:
            row = list(row)
            for index, convert in by_column.items():
                row[index] = None if row[index] is None else convert(row[index])
        yield row


def _json(value: Any) -> str:
    # Most are empty, and the encoder takes longer to start than to write.
    return "{}" if value == {} else "[]" if value == [] else json.dumps(value)


def _field(model: type[models.Model], name: str) -> Any:
    return model._meta.get_field(name)


def _column(field: Any) -> str:
    return connection.ops.quote_name(field.column)


def _table(model: type[models.Model]) -> str:
    return connection.ops.quote_name(model._meta.db_table)
