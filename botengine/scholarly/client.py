"""A polite client for a JSON service: it paces itself, retries what may pass, and explains what will not."""

import os
import re
import time
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import httpx

from studies.errors import Refused

ATTEMPTS = 4
LONGEST_WAIT_SECONDS = 60
TIMEOUT_SECONDS = 20
OPENALEX_PAGE = 100

Parameters = Mapping[str, str | int]


class ServiceError(Refused):
    """The service gave no usable answer. The message never holds the address, which may carry a key."""


@dataclass
class Service:
    """Use it in a `with` block, which closes its connections."""

    name: str
    url: str
    interval_seconds: float
    """The least time between two requests. The service's `x-rate-limit-*` headers replace it."""
    parameters: Parameters = field(default_factory=dict, repr=False)
    headers: Mapping[str, str] = field(default_factory=dict, repr=False)
    too_fast: Collection[int] = (429,)
    out_of_quota: Collection[int] = ()
    backoff_seconds: float = 1.0

    def __post_init__(self) -> None:
        headers = {"User-Agent": "hybridmarket", **self.headers}
        self._client = httpx.Client(headers=headers, timeout=TIMEOUT_SECONDS, follow_redirects=True)
        self._ready_at = 0.0

    def __enter__(self) -> "Service":
        return self

    def __exit__(self, *exception: object) -> None:
        self._client.close()

    def get(self, path: str, parameters: Parameters | None = None) -> Any:
        """The reply's JSON, or None if there is no such record. Quote what users typed in `path`."""
        for attempt in range(ATTEMPTS):
            time.sleep(max(0, self._ready_at - time.monotonic()))
            wait = self.backoff_seconds * 2**attempt
            try:
                reply = self._client.get(
                    self.url.rstrip("/") + path, params={**self.parameters, **(parameters or {})}
                )
            except httpx.RequestError:
                trouble = "could not be reached"
            else:
                self._keep_pace(reply.headers)
                if reply.status_code in self.out_of_quota:
                    raise ServiceError(f"{self.name}'s daily limit is used up. Try tomorrow, or set a key.")
                if reply.status_code not in self.too_fast and not reply.is_server_error:
                    return self._read(reply)
                trouble = f"is busy or down (status {reply.status_code})"
                if (asked := reply.headers.get("retry-after", "")).isdecimal():
                    wait = int(asked)
            if wait > LONGEST_WAIT_SECONDS:
                break
            self._ready_at = max(self._ready_at, time.monotonic() + wait)
        raise ServiceError(f"{self.name} {trouble}. Try again later.")

    def _keep_pace(self, headers: httpx.Headers) -> None:
        limit = f"{headers.get('x-rate-limit-limit')}/{headers.get('x-rate-limit-interval')}"
        if stated := re.fullmatch(r"([1-9]\d*)/(\d+)s", limit):
            self.interval_seconds = min(int(stated[2]) / int(stated[1]), LONGEST_WAIT_SECONDS)
        self._ready_at = time.monotonic() + self.interval_seconds

    def _read(self, reply: httpx.Response) -> Any:
        if reply.status_code == 404:
            return None
        if not reply.is_success:
            hint = " Check its key." if reply.status_code in (401, 403) else ""
            raise ServiceError(f"{self.name} refused the request (status {reply.status_code}).{hint}")
        try:
            return reply.json()
        except ValueError:
            raise ServiceError(f"{self.name} sent a reply that is not JSON. Try again later.") from None


def _if_set(name: str, variable: str) -> dict[str, str]:
    return {name: os.environ[variable]} if os.environ.get(variable) else {}


def openalex() -> Service:
    url = os.environ.get("OPENALEX_URL") or "https://api.openalex.org"
    key = _if_set("api_key", "OPENALEX_API_KEY")
    return Service("OpenAlex", url, 0.1, key, too_fast=(403,), out_of_quota=(429,))


def crossref() -> Service:
    url = os.environ.get("CROSSREF_URL") or "https://api.crossref.org"
    return Service("Crossref", url, 0.2, _if_set("mailto", "CROSSREF_MAILTO"))


def semantic_scholar() -> Service:
    url = os.environ.get("SEMANTIC_SCHOLAR_URL") or "https://api.semanticscholar.org/graph/v1"
    return Service("Semantic Scholar", url, 1.0, headers=_if_set("x-api-key", "SEMANTIC_SCHOLAR_API_KEY"))


def openalex_results(service: Service, path: str, parameters: Parameters) -> Iterator[dict[str, Any]]:
    """Each result of an OpenAlex list, fetching a page only when it is needed."""
    cursor = "*"
    while cursor:
        page = service.get(path, {"per_page": OPENALEX_PAGE, **parameters, "cursor": cursor})
        if not page or not page["results"]:
            return
        yield from page["results"]
        cursor = page["meta"].get("next_cursor")
