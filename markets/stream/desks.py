"""Database work for all of a process's sockets, done in groups: one query serves hundreds as cheaply as one."""

import asyncio
import contextvars
import logging
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

from django.db import connection

logger = logging.getLogger(__name__)

GROUP_SECONDS = 0.02
MAX_GROUP = 500
MAX_BACKLOG = 20_000

Request = TypeVar("Request")
Result = TypeVar("Result")


class Unanswered(Exception):
    """The database did not answer, so nobody knows whether the work was done."""


class Desk(Generic[Request, Result]):
    """Has a thread of its own, which keeps its connection and never waits behind a page."""

    def __init__(self, serve: Callable[[list[Request]], Sequence[Result]]) -> None:
        self._serve = serve
        self._waiting: asyncio.Queue[
            tuple[Request, Callable[[Request, Result | Unanswered], Awaitable[None]]]
        ]
        self._waiting = asyncio.Queue(MAX_BACKLOG)
        self._thread = ThreadPoolExecutor(1, thread_name_prefix=serve.__name__)
        self._task = asyncio.create_task(self._run(), context=contextvars.Context())

    async def submit(
        self, request: Request, answer: Callable[[Request, Result | Unanswered], Awaitable[None]]
    ) -> None:
        """`answer` is called once the group has been committed. It must not wait for anything."""
        await self._waiting.put((request, answer))

    async def ask(self, request: Request) -> Result:
        reply: asyncio.Future[Result | Unanswered] = asyncio.Future()

        async def answer(request: Request, result: Result | Unanswered) -> None:
            if not reply.done():
                reply.set_result(result)

        await self.submit(request, answer)
        if isinstance(result := await reply, Unanswered):
            raise result
        return result

    async def _run(self) -> None:
        while True:
            group = [await self._waiting.get()]
            await asyncio.sleep(GROUP_SECONDS)
            group += [self._waiting.get_nowait() for _ in range(min(self._waiting.qsize(), MAX_GROUP))]
            requests = [request for request, _ in group]
            results = await asyncio.get_running_loop().run_in_executor(self._thread, self._try, requests)
            for (request, answer), result in zip(group, results, strict=True):
                await answer(request, result)

    def _try(self, requests: list[Request]) -> Sequence[Result | Unanswered]:
        try:
            return self._serve(requests)
        except Exception:
            logger.exception("%s failed for %d sockets", self._serve.__name__, len(requests))
            connection.close()
            return [Unanswered() for _ in requests]
