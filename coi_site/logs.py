import logging
import re

_TOKEN = re.compile(r"\b(coi_[a-z]{3}_)[0-9a-f]{16,}")


class WithoutTokens(logging.Formatter):
    """An error is logged with its address, and a reconciliation address holds a token."""

    def format(self, record: logging.LogRecord) -> str:
        return _TOKEN.sub(r"\1...", super().format(record))
