import logging
import re
import time

from django.http import HttpRequest, HttpResponse

from coi_site.middleware import Handler

logger = logging.getLogger("coi.requests")

SLOW_SECONDS = 5
_SECRET = re.compile(r"(\bcoi_[a-z]{3}_)[0-9a-f]{16,}|(/join/|/demo/)[\w:-]{20,}")


class WithoutTokens(logging.Formatter):
    """Addresses are logged, and a reconciliation address or a one-time link holds a token."""

    def format(self, record: logging.LogRecord) -> str:
        return _SECRET.sub(r"\1\2...", super().format(record))


def log_requests(get_response: Handler) -> Handler:
    """A line for each request. The query is left out, since it can hold what a coder typed."""

    def log(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        seconds = time.monotonic() - started
        level = logging.WARNING if seconds > SLOW_SECONDS else logging.INFO
        if logger.isEnabledFor(level) and not request.path.startswith("/health/"):
            address = request.get_full_path().partition("?")[0]
            client = request.META.get("REMOTE_ADDR")
            logger.log(
                level, "%s %s %s %d in %.0f ms", client, request.method, address, response.status_code, seconds * 1e3
            )
        return response

    return log
