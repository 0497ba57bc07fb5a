"""Queries that are built once. The ORM takes ten times as long to build a small query as the database to answer it."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from types import CodeType
from typing import Any, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Field, JSONField, Model, QuerySet
from django.db.models.expressions import Col
from django.db.models.query import FlatValuesListIterable, ModelIterable, ValuesIterable, ValuesListIterable
from django.utils.dateparse import parse_datetime

Row = TypeVar("Row")


def prepared(build: "Callable[..., QuerySet[Any, Row]]", *arguments: Any) -> list[Row]:
    """As `list(build(*arguments))`, for the queries that run at every save.

    `build` is called only once, with stand-ins. So it may do nothing with its arguments but filter by them, and must
    take whatever varies as an argument. Each call gives new objects.
    """
    if build.__code__ not in _statements:
        _statements[build.__code__] = _Statement(build, len(arguments))
    return _statements[build.__code__].run(arguments)


def prepared_first(build: "Callable[..., QuerySet[Any, Row]]", *arguments: Any) -> Row | None:
    """For a query that is sliced to one row, or that can have no more."""
    return next(iter(prepared(build, *arguments)), None)


@dataclass(frozen=True)
class Slot:
    """Stands among a statement's parameters for an argument, with the way to put that for the database."""

    position: int
    adapt: Callable[[Any], Any]


class Argument(Expression):
    def __init__(self, position: int) -> None:
        super().__init__(Field())
        self.position = position

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, Any]:
        def adapt(value: Any) -> Any:
            return value.pk if isinstance(value, Model) else connection.ops.adapt_unknown_value(value)

        return "%s", [Slot(self.position, adapt)]


class _Statement:
    def __init__(self, build: Callable[..., Any], count: int) -> None:
        rows = build(*map(Argument, range(count)))
        self.compiler = rows.query.get_compiler(DEFAULT_DB_ALIAS)
        self.sql, self.parameters = self.compiler.as_sql()
        # The time of the first call would stay in the statement. SQLite's driver gets it as text.
        if build.__closure__ or any(parse_datetime(str(each)) for each in self.parameters):
            raise TypeError("A prepared query must take whatever varies as an argument.")
        columns = self.compiler.select
        self.converters = self.compiler.get_converters([column for column, *_ in columns])
        self.json = [
            place
            for place, (column, *_) in enumerate(columns)
            if type(column) is Col and type(column.target) is JSONField
        ]
        for place in self.json:
            del self.converters[place]
        self.shape = _shape(rows, columns)

    def run(self, arguments: tuple[Any, ...]) -> list[Any]:
        given = [each.adapt(arguments[each.position]) if type(each) is Slot else each for each in self.parameters]
        with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
            cursor.execute(self.sql, given)
            rows = cursor.fetchall()
        if rows and self.json:
            # One call parses a column several times as fast as a call for each cell.
            columns: list[Any] = list(zip(*rows, strict=True))
            for place in self.json:
                columns[place] = json.loads(f"[{','.join([cell or 'null' for cell in columns[place]])}]")
            rows = list(zip(*columns, strict=True))
        return list(map(self.shape, self.compiler.apply_converters(rows, self.converters) if self.converters else rows))


def _shape(rows: Any, columns: list[Any]) -> Callable[[Any], Any]:
    kind, query = rows._iterable_class, rows.query
    if kind is ValuesListIterable:
        return tuple
    if kind is FlatValuesListIterable:
        return lambda row: row[0]
    if kind is ValuesIterable:
        keys = list(query.selected or query.values_select)
        return lambda row: dict(zip(keys, row, strict=True))
    if kind is ModelIterable and not (query.select_related or query.annotation_select):
        names = [column.target.attname for column, *_ in columns]
        return lambda row: rows.model.from_db(DEFAULT_DB_ALIAS, names, row)
    raise TypeError("A prepared query gives plain rows, or models without annotations or related rows.")


_statements: dict[CodeType, _Statement] = {}
