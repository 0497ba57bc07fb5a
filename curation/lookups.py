import json
from collections.abc import Callable, Iterable
from typing import Any

from django.db import models

from curation.prepared import Argument, Slot


def _json(values: Iterable[Any]) -> str:
    return json.dumps(list(values))


class Among(models.Lookup):
    """`id__among=ids`: like `__in` for integers, but one parameter, so any number of ids fits and compiles quickly."""

    lookup_name = "among"
    prepare_rhs = False

    def __init__(self, lhs: Any, rhs: Any) -> None:
        super().__init__(lhs, rhs if isinstance(rhs, Argument) else _json(rhs))

    def written(self, adapt: Callable[[str], str] = str) -> Any:
        if isinstance(self.rhs, Argument):
            return Slot(self.rhs.position, lambda values: adapt(_json(values)))
        return adapt(self.rhs)

    def as_sqlite(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} IN (SELECT value FROM json_each(%s))", (*parameters, self.written())

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} = ANY(%s::bigint[])", (*parameters, self.written(lambda ids: "{" + ids[1:-1] + "}"))


class AmongTexts(Among):
    """The same for text."""

    def as_postgresql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        column, parameters = self.process_lhs(compiler, connection)
        return f"{column} IN (SELECT json_array_elements_text(%s::json))", (*parameters, self.written())
