"""Django's ASGI handler, made to share a process with live trading."""

import asyncio
from collections.abc import AsyncIterator, Iterator
from typing import Any

from asgiref.sync import sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.db import close_old_connections
from django.http import StreamingHttpResponse

from studies.limits import MAX_UPLOAD_BYTES, MB

# Room for the form around the largest file.
MAX_BODY_BYTES = MAX_UPLOAD_BYTES + MB
# Each view runs in a thread. Hundreds at once would starve the tick, and finish no sooner.
VIEWS_AT_ONCE = 6


class PageHandler(ASGIHandler):
    chunk_size = 2**18

    def __init__(self) -> None:
        super().__init__()
        self._turns = asyncio.Semaphore(VIEWS_AT_ONCE)

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        """Refuse an oversized body before Django copies it to disk."""
        headers = dict(scope["headers"])
        if b"transfer-encoding" in headers:
            status, text = 411, "A request with a body must state its Content-Length."
        elif int(headers.get(b"content-length", 0)) > MAX_BODY_BYTES:
            status, text = 413, f"An upload may be at most {MAX_UPLOAD_BYTES // MB} MB. Nothing was stored."
        else:
            await super().__call__(scope, receive, send)
            return
        reply_headers = [(b"content-type", b"text/plain"), (b"connection", b"close")]
        await send({"type": "http.response.start", "status": status, "headers": reply_headers})
        await send({"type": "http.response.body", "body": text.encode()})

    async def run_get_response(self, request: Any) -> Any:
        async with self._turns:
            response = await super().run_get_response(request)
        if isinstance(response, StreamingHttpResponse) and not response.is_async:
            # Django would read all of a download into memory, and keep its connection until it is sent.
            await sync_to_async(close_old_connections)()
            response.streaming_content = _piece_by_piece(iter(response))
        return response


async def _piece_by_piece(pieces: Iterator[bytes]) -> AsyncIterator[bytes]:
    def gather() -> bytes:
        gathered = bytearray()
        while len(gathered) < PageHandler.chunk_size and (piece := next(pieces, None)) is not None:
            gathered += piece
        return bytes(gathered)

    while piece := await sync_to_async(gather)():
        yield piece
