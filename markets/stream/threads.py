"""Database work for sockets. Each kind has one thread, which keeps its connection and never waits behind a page."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

from django.db import Error, connection

T = TypeVar("T")


class DatabaseThread:
    def __init__(self, name: str) -> None:
        self._executor = ThreadPoolExecutor(1, thread_name_prefix=name)

    async def run(self, function: Callable[..., T], *arguments: Any) -> T:
        return await asyncio.get_running_loop().run_in_executor(self._executor, _call, function, arguments)


def _call(function: Callable[..., T], arguments: tuple[Any, ...]) -> T:
    try:
        return function(*arguments)
    except Error:
        connection.close()
        raise


ORDERS, SNAPSHOTS, CHECKS = DatabaseThread("orders"), DatabaseThread("snapshots"), DatabaseThread("checks")
