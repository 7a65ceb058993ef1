"""Sending a broadcast to every web process, from synchronous code."""

import asyncio
from typing import Any, cast

from asgiref.sync import async_to_sync
from channels.layers import get_channel_layer
from django.db import transaction

from markets.models import Event
from markets.stream import hub, messages


def publish_on_commit(message: messages.Broadcast) -> None:
    # `robust`: a lost message only makes pages catch up from the database; it must not fail a tick.
    transaction.on_commit(lambda: _publish(message), robust=True)


def publish_state(event: Event) -> None:
    clock = messages.clock(event.revision, event.state, event.tick, event.ticks_left)
    clock["starts_at"] = event.starts_at and event.starts_at.isoformat()
    publish_on_commit(messages.broadcast(event.pk, clock, {}, {}))


def _publish(message: messages.Broadcast) -> None:
    send, content = get_channel_layer().group_send, cast(dict[str, Any], message)
    if loop := hub.running_loop():
        # The in-memory layer's queues belong to the server's loop, and only that loop may touch them.
        asyncio.run_coroutine_threadsafe(send(messages.GROUP, content), loop)
    else:
        async_to_sync(send)(messages.GROUP, content)
