from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase, JsonResponse
from django.utils.deprecation import MiddlewareMixin

from studies.rate_limits import is_over_limit

Handler = Callable[[HttpRequest], HttpResponseBase]

CONTENT_SECURITY_POLICY = (
    "default-src 'self'; img-src 'self' data:; object-src 'none'; base-uri 'none'; frame-ancestors 'self'"
)


def page_defaults(get_response: Handler) -> Handler:
    """No inline or outside script or style, no framing by other sites, and no copies in shared caches."""

    def middleware(request: HttpRequest) -> HttpResponseBase:
        response = get_response(request)
        response.headers.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        response.headers.setdefault("Cache-Control", "private, no-store")
        return response

    return middleware


class RateLimits(MiddlewareMixin):
    """For links, by address, with room for a lab that shares one; for the API, by token. allauth limits sign-in."""

    LINKS_PER_MINUTE = 600
    API_CALLS_PER_MINUTE = 1200

    def process_view(self, request: HttpRequest, view: Any, args: Any, kwargs: Any) -> HttpResponse | None:
        address = request.META.get("REMOTE_ADDR")
        if "token" in kwargs:
            is_over = is_over_limit("link", address, self.LINKS_PER_MINUTE)
        elif request.path.startswith("/api/"):
            is_over = is_over_limit(
                "api", request.headers.get("Authorization", address), self.API_CALLS_PER_MINUTE
            )
        else:
            return None
        text = "Too many requests. Try again in a minute."
        return JsonResponse({"detail": text}, status=429, headers={"Retry-After": "60"}) if is_over else None
