"""A web process's one subscription, which it passes on to its own sockets, and the desks that they share."""

import asyncio
import contextvars
import logging
import time
from collections import Counter, defaultdict
from typing import Protocol, cast

from channels.layers import get_channel_layer

from markets.stream.desks import Desk
from markets.stream.messages import GROUP, Broadcast
from markets.stream.passes import Pass, admit, find_lapsed
from markets.stream.presence import report_online
from markets.stream.snapshots import read_snapshots
from markets.trading import place_orders

logger = logging.getLogger(__name__)

RENEW_SECONDS = 2
RECHECK_SECONDS = 3
# Halfway between two ticks.
RECHECK_PHASE = 0.5


class Listener(Protocol):
    pass_: Pass

    async def hear(self, message: Broadcast) -> None: ...

    async def dismiss(self) -> None: ...


class Hub:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self.listeners: dict[int, set[Listener]] = defaultdict(set)
        self.subscribed = asyncio.Event()
        self.sockets_of_seat: Counter[int] = Counter()
        self.door, self.snapshots = Desk(admit), Desk(read_snapshots)
        self.orders, self._checks = Desk(place_orders), Desk(find_lapsed)
        self._tasks = [
            self.loop.create_task(work, context=contextvars.Context())
            for work in (self._run(), self._recheck())
        ]

    async def add(self, event_id: int, listener: Listener) -> None:
        self.listeners[event_id].add(listener)
        self.sockets_of_seat[listener.pass_.seat_id] += 1
        await self.subscribed.wait()

    def remove(self, event_id: int, listener: Listener) -> None:
        if listener in self.listeners[event_id]:
            self.listeners[event_id].remove(listener)
            self.sockets_of_seat[listener.pass_.seat_id] -= 1

    async def _recheck(self) -> None:
        """Ask the database, which no lost message can mislead, whose sockets must close."""
        while True:
            await asyncio.sleep(RECHECK_SECONDS + RECHECK_PHASE - time.time() % 1)
            everyone = [listener for listeners in self.listeners.values() for listener in listeners]
            online = {
                event: {each.pass_.seat_id for each in them} for event, them in self.listeners.items() if them
            }
            try:
                ended = await self._checks.ask([each.pass_ for each in everyone])
                for listener in everyone:
                    if listener.pass_ in ended:
                        await listener.dismiss()
                await asyncio.to_thread(report_online, online)
            except Exception as error:
                logger.warning("Sockets could not be checked: %s", type(error).__name__)

    async def _run(self) -> None:
        while True:
            try:
                channel = await get_channel_layer().new_channel()
                async with asyncio.TaskGroup() as tasks:
                    tasks.create_task(self._stay_in_group(channel))
                    tasks.create_task(self._relay(channel))
            except Exception as error:
                logger.warning("The price stream was interrupted: %s", type(error).__name__)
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
