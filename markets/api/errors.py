from typing import Any

from rest_framework.response import Response
from rest_framework.views import exception_handler

from studies.errors import Refused


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=409)
    return exception_handler(error, context)
