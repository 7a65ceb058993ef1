"""Long work on the database, in slices, so that a live event on SQLite still gets its turn to write."""

import time
from collections.abc import Callable, Iterable
from typing import TypeVar

from django.db import connection, transaction

from markets.models import Event, EventState

_Item = TypeVar("_Item")

SLICE_SECONDS = 0.02
# SQLite has no queue: a waiting writer tries again at growing intervals, and needs to find the lock free.
REST_BESIDE_A_LIVE_EVENT = 3.0
REST_BESIDE_A_SERVER = 0.5


def in_slices(items: Iterable[_Item], work: Callable[[_Item], object], least_rest: float = 0) -> None:
    """Do `work` for each item, a few to a transaction. Rests are multiples of the time that a slice took."""
    remaining, is_done = iter(items), False
    live = Event.objects.filter(state=EventState.OPEN, has_fast_clock=False, study__copy_of=None)
    while not is_done:
        with transaction.atomic():
            # Not `monotonic`, which on Windows moves in steps nearly as long as a slice.
            began = time.perf_counter()
            for item in remaining:
                work(item)
                if time.perf_counter() - began > SLICE_SECONDS:
                    break
            else:
                is_done = True
        held = time.perf_counter() - began
        if connection.vendor == "sqlite" and not is_done:
            time.sleep(held * (REST_BESIDE_A_LIVE_EVENT if live.exists() else least_rest))
