"""Sending a broadcast to every web process, from synchronous code."""

import asyncio
import os
import threading
from functools import cache
from typing import Any, cast

from channels.layers import get_channel_layer
from django.db import transaction

from markets.models import Event
from markets.stream import hub, messages

SEND_TIMEOUT_SECONDS = 0.5


def publish_on_commit(message: messages.Broadcast) -> None:
    # `robust`: a lost message only makes pages catch up from the database; it must not fail a tick.
    transaction.on_commit(lambda: _publish(message), robust=True)


def publish_state(event: Event, **news: Any) -> None:
    """Tell an event's traders its state and revision, and any `news` that all of them may hear."""
    clock = messages.clock(event.revision, event.state, event.tick, event.ticks_left)
    clock["starts_at"] = event.starts_at and event.starts_at.isoformat()
    publish_on_commit(messages.broadcast(event.pk, clock | news, {}, {}))


def _publish(message: messages.Broadcast) -> None:
    sending = get_channel_layer().group_send(messages.GROUP, cast(dict[str, Any], message))
    if loop := hub.running_loop():
        # The in-memory layer's queues belong to the server's loop, and only that loop may touch them.
        asyncio.run_coroutine_threadsafe(sending, loop)
    else:
        limited = asyncio.wait_for(sending, SEND_TIMEOUT_SECONDS)
        asyncio.run_coroutine_threadsafe(limited, _loop_of_process(os.getpid())).result()


@cache
def _loop_of_process(process_id: int) -> asyncio.AbstractEventLoop:
    """A worker's one loop, so that its connection to Redis lasts from tick to tick."""
    loop = asyncio.new_event_loop()
    threading.Thread(target=loop.run_forever, name="publisher", daemon=True).start()
    return loop
