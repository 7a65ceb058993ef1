"""Logs that hold no personal data."""

import logging
import os
import traceback
from typing import Any


class Impersonal(logging.Formatter):
    """Names a request by its route, because a path can hold a sign-in link, and an exception by its type and
    place, because its message can quote a row or an address."""

    def format(self, record: logging.LogRecord) -> str:
        record = logging.makeLogRecord({**record.__dict__, "exc_text": None})
        request: Any = getattr(record, "request", None)
        if hasattr(request, "resolver_match"):
            route = request.resolver_match.route if request.resolver_match else "an unknown address"
            record.msg, record.args = "%s %s: %s", (request.method, route, getattr(record, "status_code", ""))
        elif record.exc_info and record.name.startswith("celery"):
            record.msg, record.args = "A task failed", ()
        return super().format(record)

    def formatException(self, info: Any) -> str:
        error = info[1]
        parts: list[str] = []
        while error is not None and len(parts) < 5:
            parts.append("".join(traceback.format_tb(error.__traceback__)) + _describe(error))
            error = error.__cause__
        return "\nwhich led to:\n".join(reversed(parts))


def _describe(error: BaseException) -> str:
    code = getattr(error, "sqlstate", None) or getattr(error, "sqlite_errorname", None)
    if isinstance(error, OSError) and isinstance(error.errno, int):
        code = os.strerror(error.errno)
    return f"{type(error).__module__}.{type(error).__qualname__} {code or ''}"
