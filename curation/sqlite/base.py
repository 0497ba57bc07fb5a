"""SQLite keeps no queue of writers: each sleeps for up to 0.1 s and tries again, and a busy one can starve the rest.

So a process's threads queue on a lock, and the first of them holds a gate while it waits for SQLite. A process that
has just written must pass that gate to write again. Only fairness rests on these: SQLite's own lock keeps writes apart.
"""

import threading
from typing import Any

from django.db import OperationalError
from django.db.backends.sqlite3 import base
from filelock import FileLock, Timeout

_turn = threading.Lock()


class DatabaseWrapper(base.DatabaseWrapper):
    transaction_mode: str | None
    _has_turn = False

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._patience = self.settings_dict["OPTIONS"]["timeout"]
        self._gate = FileLock(f"{self.settings_dict['NAME']}.gate", self._patience, poll_interval=0.002)

    def is_awaited(self) -> bool:
        """Whether another process waits for this connection's transaction to end."""
        try:
            with self._gate.acquire(blocking=False):
                return False
        except Timeout:
            return True

    def _start_transaction_under_autocommit(self) -> None:
        begin = super()._start_transaction_under_autocommit  # type: ignore[misc]
        if self.transaction_mode != "IMMEDIATE":
            return begin()
        self._has_turn = _turn.acquire(timeout=self._patience)
        try:
            if not self._has_turn:
                raise Timeout(self._gate.lock_file)
            with self._gate:
                return begin()
        except BaseException as error:
            self._end_turn()
            if isinstance(error, OSError):
                raise OperationalError("database is locked" if isinstance(error, Timeout) else error) from error
            raise

    def _commit(self) -> None:
        # After a commit that fails, Django rolls back.
        super()._commit()  # type: ignore[misc]
        self._end_turn()

    def _rollback(self) -> None:
        try:
            super()._rollback()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _close(self) -> None:
        try:
            super()._close()  # type: ignore[misc]
        finally:
            self._end_turn()

    def _end_turn(self) -> None:
        if self._has_turn:
            self._has_turn = False
            _turn.release()
