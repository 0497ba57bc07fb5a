"""Cells in a form that JSON holds and both databases take."""

import json
from base64 import b64decode, b64encode
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime
from typing import Any

from django.db import connection, models
from django.db.models.functions import Cast

from curation.actions.writing import converted
from curation.formats.characters import storable

Converters = Mapping[str, Callable[[Any], Any]]

_WRITERS: Converters = {
    "BinaryField": lambda content: b64encode(content).decode(),
    "DateField": date.isoformat,
    "DateTimeField": datetime.isoformat,
}
_READERS: Converters = {
    "BinaryField": b64decode,
    "DateField": lambda text: connection.ops.adapt_datefield_value(date.fromisoformat(text)),
    "DateTimeField": lambda text: connection.ops.adapt_datetimefield_value(datetime.fromisoformat(text)),
}
# An embedded study of release 0.1.0 may hold a NUL, which would keep it out of PostgreSQL.
_POSTGRESQL_READERS: Converters = {
    "CharField": storable,
    "TextField": storable,
    "JSONField": lambda text: json.dumps(storable(json.loads(text))) if "\\u0000" in text or "\\ud" in text else text,
}


def rows_for_file(model: type[models.Model]) -> Iterator[Sequence[Any]]:
    fields = model._meta.concrete_fields
    # JSON stays the text that it is stored as, which spares parsing it on the way out and on the way in.
    cells = [Cast(f.attname, models.TextField()) if isinstance(f, models.JSONField) else f.attname for f in fields]
    return _converted(model, model._base_manager.order_by("pk").values_list(*cells).iterator(500), _WRITERS)


def rows_for_database(model: type[models.Model], rows: Iterable[Sequence[Any]]) -> Iterator[Sequence[Any]]:
    return _converted(model, rows, {**_READERS, **(_POSTGRESQL_READERS if connection.vendor == "postgresql" else {})})


def _converted(
    model: type[models.Model], rows: Iterable[Sequence[Any]], by_type: Converters
) -> Iterator[Sequence[Any]]:
    types = [field.get_internal_type() for field in model._meta.concrete_fields]
    return converted(rows, {index: by_type[each] for index, each in enumerate(types) if each in by_type})
