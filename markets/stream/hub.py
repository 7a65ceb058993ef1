"""A web process's one subscription, which it passes on to its own sockets."""

import asyncio
import contextvars
import logging
from collections import defaultdict
from typing import Protocol, cast

from channels.layers import get_channel_layer

from markets.stream.messages import GROUP, Broadcast

logger = logging.getLogger(__name__)

RENEW_SECONDS = 2


class Listener(Protocol):
    async def hear(self, message: Broadcast) -> None: ...


class Hub:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.listeners: dict[int, set[Listener]] = defaultdict(set)
        self.subscribed = asyncio.Event()
        self._task = self.loop.create_task(self._run(), context=contextvars.Context())

    async def add(self, event_id: int, listener: Listener) -> None:
        self.listeners[event_id].add(listener)
        await self.subscribed.wait()

    def remove(self, event_id: int, listener: Listener) -> None:
        self.listeners[event_id].discard(listener)

    async def _run(self) -> None:
        while True:
            try:
                channel = await get_channel_layer().new_channel()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._stay_in_group(channel))
                    tasks.create_task(self._relay(channel))
            except Exception as error:
                logger.warning("The price stream was interrupted: %r", error)
                await asyncio.sleep(1)

    async def _stay_in_group(self, channel: str) -> None:
        """Membership expires, and a restarted Redis forgets it."""
        while True:
            await get_channel_layer().group_add(GROUP, channel)
            self.subscribed.set()
            await asyncio.sleep(RENEW_SECONDS)

    async def _relay(self, channel: str) -> None:
        while True:
            message = cast(Broadcast, await get_channel_layer().receive(channel))
            for listener in list(self.listeners.get(message["event"], ())):
                await listener.hear(message)


_hub: Hub | None = None


def current_hub() -> Hub:
    global _hub
    if _hub is None or _hub.loop is not asyncio.get_running_loop():
        _hub = Hub()
    return _hub


def running_loop() -> asyncio.AbstractEventLoop | None:
    return _hub.loop if _hub and _hub.loop.is_running() else None
