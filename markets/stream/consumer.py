"""One trader's socket."""

import json
import math
import time
from contextlib import suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer

from markets.journey import SEES_PRICES, current_step
from markets.models import Seat
from markets.seating import arrive
from markets.stream import messages
from markets.stream.desk import NotStored, current_desk
from markets.stream.hub import current_hub
from markets.stream.passes import Pass
from markets.trading import OrderRequest, order_request
from studies.errors import Refused

NOT_ALLOWED = 4403
TOO_FAST = 4429
MAX_SOCKETS_PER_SEAT = 10
# A socket may send this many messages at once, and this many a second after that.
BURST, PER_SECOND = 100, 20
SNAPSHOT_COST = 20


class TraderConsumer(AsyncWebsocketConsumer):
    access_rule = "participant"
    # No such layer: the hub listens for the whole process, so a socket needs no channel of its own.
    channel_layer_alias = "none"

    seat: Seat | None = None
    held: list[str] | None = None
    """Updates that arrived while a snapshot was being read, to be sent after it."""

    pass_: Pass
    allowance, counted_at = float(BURST), 0.0

    async def dispatch(self, message: dict[str, Any]) -> None:
        # The stock method hops to a thread first, to close old connections, which doubles the latency.
        await getattr(self, get_handler_name(message))(message)

    async def connect(self) -> None:
        self.seat = await database_sync_to_async(self._find_seat)()
        if self.seat is None or current_hub().sockets_of_seat[self.seat.pk] >= MAX_SOCKETS_PER_SEAT:
            await self.close(NOT_ALLOWED)
            return
        scope: Any = self.scope
        self.pass_ = Pass(
            self.seat.pk, scope["user"].pk, scope["user"].password, scope["session"].session_key
        )
        await self.accept()
        self.held = []
        await current_hub().add(self.seat.event_id, self)
        await self._catch_up()

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        try:
            await super().__call__(scope, receive, send)
        finally:
            if self.seat:
                current_hub().remove(self.seat.event_id, self)

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        assert self.seat is not None
        try:
            fields = json.loads(text_data or "")
        except (ValueError, RecursionError):
            fields = None
        match fields:
            case _ if self._is_too_fast(fields):
                await self.dismiss(TOO_FAST)
            case {"type": "order"}:
                try:
                    await current_desk().submit(order_request(self.seat, fields), self._answer)
                except Refused as refusal:
                    await self._reply(type="rejected", key=fields.get("key"), message=str(refusal))
            case {"type": "sync"}:
                await self._catch_up()
            case {"type": "ping"}:
                await self._reply(type="pong")
            case _:
                await self._reply(type="error", message='Send JSON whose type is "order", "sync" or "ping".')

    async def hear(self, message: messages.Broadcast) -> None:
        assert self.seat is not None
        text = messages.part_for(message, self.seat.arm, str(self.seat.pk))
        if self.held is None:
            await self._send_text(text)
        else:
            self.held.append(text)

    async def dismiss(self, code: int = NOT_ALLOWED) -> None:
        assert self.seat is not None
        current_hub().remove(self.seat.event_id, self)
        self.allowance = -math.inf
        with suppress(OSError, RuntimeError):
            await self.close(code)

    def _is_too_fast(self, fields: object) -> bool:
        now = time.monotonic()
        self.allowance = min(BURST, self.allowance + (now - self.counted_at) * PER_SECOND)
        self.allowance -= SNAPSHOT_COST if isinstance(fields, dict) and fields.get("type") == "sync" else 1
        self.counted_at = now
        return self.allowance < 0

    async def _answer(self, request: OrderRequest, refusal: Refused | None) -> None:
        if refusal is None:
            await self._reply(type="accepted", key=request.key)
        else:
            kind = "retry" if isinstance(refusal, NotStored) else "rejected"
            await self._reply(type=kind, key=request.key, message=str(refusal))

    async def _catch_up(self) -> None:
        self.held = self.held or []
        snapshot = await database_sync_to_async(self._read_snapshot)()
        if snapshot is None:
            await self.close(NOT_ALLOWED)
            return
        await self._reply(**snapshot)
        while self.held:
            await self._send_text(self.held.pop(0))
        self.held = None

    async def _reply(self, **fields: Any) -> None:
        await self._send_text(messages.encode(fields))

    async def _send_text(self, text: str) -> None:
        # The hub and the desk serve everyone, so one socket that has just gone must not stop them.
        with suppress(OSError, RuntimeError):
            await self.send(text)

    def _find_seat(self) -> Seat | None:
        scope: Any = self.scope
        if not scope["user"].is_authenticated:
            return None
        seats = Seat.objects.select_related("event", "participant")
        slug = scope["url_route"]["kwargs"]["slug"]
        seat = seats.filter(event__slug=slug, participant__user=scope["user"].pk).first()
        return seat if seat and current_step(seat) in SEES_PRICES else None

    def _read_snapshot(self) -> dict[str, Any] | None:
        seat = self._find_seat()
        if seat is None:
            return None
        arrive(seat)
        return messages.snapshot(seat)
