"""Just enough of a WebSocket client, because the load shares its cores with the server that it measures."""

import asyncio
import struct
from collections.abc import Callable
from typing import cast

TEXT, CLOSE, PING, PONG = 1, 8, 9, 10


class Wire(asyncio.Protocol):
    transport: asyncio.Transport

    def __init__(self, port: int, path: str, cookie: str, on_text: Callable[[bytes], None]) -> None:
        headers = {
            "Host": f"127.0.0.1:{port}",
            "Origin": f"http://127.0.0.1:{port}",
            "Cookie": cookie,
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": "A" * 22 + "==",
        }
        lines = [f"GET {path} HTTP/1.1", *(f"{name}: {value}" for name, value in headers.items()), "", ""]
        self._greeting = "\r\n".join(lines).encode()
        self._on_text = on_text
        self._unread = bytearray()
        self._is_upgraded = False
        self.closed = asyncio.Event()

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self.transport = cast(asyncio.Transport, transport)
        self.transport.write(self._greeting)

    def connection_lost(self, error: Exception | None) -> None:
        self.closed.set()

    def data_received(self, data: bytes) -> None:
        self._unread += data
        if not self._is_upgraded and (end := self._unread.find(b"\r\n\r\n")) >= 0:
            self._is_upgraded = self._unread[9:12] == b"101"
            del self._unread[: end + 4]
            if not self._is_upgraded:
                self.transport.abort()
        while self._is_upgraded and self._take_frame():
            pass

    def _take_frame(self) -> bool:
        unread = self._unread
        if len(unread) < 2 or len(unread) < (head := 2 if unread[1] < 126 else 4 if unread[1] == 126 else 10):
            return False
        end = head + (unread[1] if head == 2 else int.from_bytes(unread[2:head]))
        if len(unread) < end:
            return False
        kind, body = unread[0] & 15, bytes(unread[head:end])
        del unread[:end]
        if kind == TEXT:
            self._on_text(body)
        elif kind == PING:
            self.send(body, PONG)
        elif kind == CLOSE:
            self.transport.abort()
        return True

    def send(self, body: bytes, kind: int = TEXT) -> None:
        """A short frame, masked with zeros."""
        if self._is_upgraded and not self.transport.is_closing():
            self.transport.write(struct.pack("BBxxxx", 128 + kind, 128 + len(body)) + body)
