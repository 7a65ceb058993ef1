"""Orders from all of a process's sockets, committed together every few milliseconds."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable

from markets.stream.threads import ORDERS
from markets.trading import OrderRequest, place_orders
from studies.errors import Refused

logger = logging.getLogger(__name__)

GROUP_SECONDS = 0.02
MAX_GROUP = 500
MAX_BACKLOG = 20_000

Answer = Callable[[OrderRequest, Refused | None], Awaitable[None]]


class NotStored(Refused):
    """Nobody knows whether the order was stored. Sending it again with the same key is safe."""


class Desk:
    def __init__(self) -> None:
        self.loop = asyncio.get_running_loop()
        self._waiting: asyncio.Queue[tuple[OrderRequest, Answer]] = asyncio.Queue(MAX_BACKLOG)
        self._task = self.loop.create_task(self._run(), context=contextvars.Context())

    async def submit(self, request: OrderRequest, answer: Answer) -> None:
        """`answer` is called once the order is on disk, or with the reason why it is not."""
        await self._waiting.put((request, answer))

    async def _run(self) -> None:
        while True:
            group = [await self._waiting.get()]
            await asyncio.sleep(GROUP_SECONDS)
            group += [self._waiting.get_nowait() for _ in range(min(self._waiting.qsize(), MAX_GROUP))]
            results = await _commit([request for request, _ in group])
            for (request, answer), result in zip(group, results, strict=True):
                await answer(request, result)


async def _commit(requests: list[OrderRequest]) -> list[Refused | None]:
    try:
        return await ORDERS.run(place_orders, requests)
    except Exception:
        logger.exception("%d orders could not be stored", len(requests))
        return [NotStored("The order could not be stored. Send it again.")] * len(requests)


_desk: Desk | None = None


def current_desk() -> Desk:
    global _desk
    if _desk is None or _desk.loop is not asyncio.get_running_loop():
        _desk = Desk()
    return _desk
