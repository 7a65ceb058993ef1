"""One trader's socket."""

import asyncio
import json
import time
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings

from markets.models import Seat
from markets.stream import messages
from markets.stream.desks import Unanswered
from markets.stream.hub import current_hub
from markets.stream.passes import Knock, Pass
from markets.trading import OrderRequest, order_request
from studies.errors import Refused

TRY_AGAIN = 1013
NOT_ALLOWED = 4403
TOO_FAST = 4429
MAX_SOCKETS_PER_SEAT = 10
# A socket may send this many messages at once, and this many a second after that.
BURST, PER_SECOND = 100, 20
SNAPSHOT_COST = 20


class TraderConsumer(AsyncWebsocketConsumer):
    access_rule = "participant"

    seat: Seat
    pass_: Pass
    is_open = False
    held: list[str] | None = None
    """Updates that arrived while a snapshot was being read, to be sent after it."""
    allowance, counted_at = float(BURST), 0.0

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        # The stock loop makes a task for each message, listens on a channel of its own, and hops to a thread
        # to close old connections. The hub listens for the whole process, so none of that is needed.
        self.scope, self.base_send = scope, send
        try:
            while (message := await receive())["type"] != "websocket.disconnect":
                await getattr(self, get_handler_name(message))(message)
        except Unanswered:
            await self.dismiss(TRY_AGAIN)
        finally:
            self._leave()

    async def connect(self) -> None:
        scope: Any = self.scope
        session_key = scope["cookies"].get(settings.SESSION_COOKIE_NAME, "")
        admitted = await current_hub().door.ask(Knock(scope["url_route"]["kwargs"]["slug"], session_key))
        if admitted is None or current_hub().sockets_of_seat[admitted[0].pk] >= MAX_SOCKETS_PER_SEAT:
            await self._pass_on({"type": "websocket.close", "code": NOT_ALLOWED})
            return
        self.seat, self.pass_ = admitted
        self.is_open, self.held = True, []
        await current_hub().add(self.seat.event_id, self)
        await self._pass_on({"type": "websocket.accept"})
        await self._catch_up()

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            fields = json.loads(text_data or "")
        except (ValueError, RecursionError):
            fields = None
        match fields:
            case _ if not self.is_open:
                pass
            case _ if self._is_too_fast(fields):
                await self.dismiss(TOO_FAST)
            case {"type": "order"}:
                try:
                    await current_hub().orders.submit(order_request(self.seat, fields), self._answer)
                except Refused as refusal:
                    await self._reply(type="rejected", key=fields.get("key"), message=str(refusal))
            case {"type": "sync"}:
                await self._catch_up()
            case {"type": "ping"}:
                await self._reply(type="pong")
            case _:
                await self._reply(type="error", message='Send JSON whose type is "order", "sync" or "ping".')

    async def hear(self, message: messages.Broadcast) -> None:
        text = messages.part_for(message, self.seat.arm, str(self.seat.pk))
        if self.held is None:
            await self._send_text(text)
        else:
            self.held.append(text)

    async def dismiss(self, code: int = NOT_ALLOWED) -> None:
        self._leave()
        await self._pass_on({"type": "websocket.close", "code": code})

    def _leave(self) -> None:
        if self.is_open:
            self.is_open = False
            current_hub().remove(self.seat.event_id, self)

    def _is_too_fast(self, fields: object) -> bool:
        now = time.monotonic()
        self.allowance = min(BURST, self.allowance + (now - self.counted_at) * PER_SECOND)
        self.allowance -= SNAPSHOT_COST if isinstance(fields, dict) and fields.get("type") == "sync" else 1
        self.counted_at = now
        return self.allowance < 0

    async def _answer(self, request: OrderRequest, fault: Refused | Unanswered | None) -> None:
        if fault is None:
            await self._reply(type="accepted", key=request.key)
        elif isinstance(fault, Unanswered):
            await self._reply(type="retry", key=request.key, message="It may not be stored. Send it again.")
        else:
            await self._reply(type="rejected", key=request.key, message=str(fault))

    async def _catch_up(self) -> None:
        self.held = self.held or []
        if self.is_open:
            await self._reply(**await current_hub().snapshots.ask(self.seat))
        while self.held:
            await self._send_text(self.held.pop(0))
        self.held = None

    async def _reply(self, **fields: Any) -> None:
        await self._send_text(messages.encode(fields))

    async def _send_text(self, text: str) -> None:
        if self.is_open:
            await self._pass_on({"type": "websocket.send", "text": text})

    async def _pass_on(self, message: dict[str, Any]) -> None:
        """The hub and the desk serve everyone, so a socket that has gone, or does not read, is left behind.

        Sending only ever waits when the socket's buffers are full. Its page notices the silence and reconnects.
        """
        try:
            async with asyncio.timeout(0):
                await self.base_send(message)
        except (OSError, RuntimeError):
            self._leave()
