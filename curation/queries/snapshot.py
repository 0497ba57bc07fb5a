from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from django.db import connection, transaction


@contextmanager
def snapshot() -> Iterator[None]:
    """Every read inside sees the study as of one moment, and no writer waits for it. Do not write inside."""
    database: Any = connection
    with ExitStack() as stack:
        if database.in_atomic_block:
            pass
        elif database.vendor == "sqlite":
            # Connecting sets the mode, and the usual one would take the write lock.
            database.ensure_connection()
            usual, database.transaction_mode = database.transaction_mode, "DEFERRED"
            try:
                stack.enter_context(transaction.atomic())
            finally:
                database.transaction_mode = usual
        else:
            stack.enter_context(transaction.atomic())
            with database.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY")
        yield
