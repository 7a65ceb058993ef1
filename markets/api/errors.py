from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.views.defaults import page_not_found
from rest_framework.response import Response
from rest_framework.views import exception_handler

from studies.errors import Refused


def explain(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refused):
        return Response({"detail": str(error)}, status=409)
    return exception_handler(error, context)


_DETAIL = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
_ERRORS = {
    "400": ("A field is missing or malformed; the body names it.", {"type": "object"}),
    "401": ("The token is missing or not valid.", _DETAIL),
    "403": ("The token may not do that now.", _DETAIL),
    "404": ("No such record that this token can see.", _DETAIL),
    "409": ("A rule refused it.", _DETAIL),
    "429": ("Too many requests with this token in this minute.", _DETAIL),
}


def document_errors(result: dict[str, Any], **others: Any) -> dict[str, Any]:
    """Add to the schema the errors that every operation shares."""
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, (meaning, body) in _ERRORS.items():
                content = {"application/json": {"schema": body}}
                operation["responses"][status] = {"description": meaning, "content": content}
    return result


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    """The site's 404: JSON under /api/, and a page elsewhere."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": "No such address in this API."}, status=404)
    return page_not_found(request, exception)
