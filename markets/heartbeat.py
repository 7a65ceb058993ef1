"""What beat does each second, and whether it is still doing it."""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.core.cache import cache
from django.db import close_old_connections, connection
from django.db.models import QuerySet
from django.utils import timezone

from markets.lifecycle import open_event
from markets.models import Event, EventState
from markets.ticking import run_tick

logger = logging.getLogger(__name__)

LATE_AFTER_SECONDS = 5
_LAST_BEAT = "markets.last_beat"


def _live_events() -> QuerySet[Event]:
    return Event.objects.filter(has_fast_clock=False)


def beat(second: int, hand_over: Callable[[int, int], None] | None = None) -> None:
    """Tick every open event, and open those that are due. `hand_over` passes a tick to another worker."""
    event_ids = list(_live_events().filter(state=EventState.OPEN).order_by("pk").values_list("pk", flat=True))
    while hand_over and len(event_ids) > 1:
        hand_over(event_ids.pop(), second)
    for event_id in event_ids:
        advance(event_id, second)
    for event in _live_events().filter(state=EventState.SCHEDULED, starts_at__lte=timezone.now()):
        with _on_its_own(event.pk):
            open_event(event, by=None)
            run_tick(event.pk, second)
    cache.set(_LAST_BEAT, second)


def advance(event_id: int, second: int) -> None:
    with _on_its_own(event_id):
        run_tick(event_id, second)


@contextmanager
def _on_its_own(event_id: int) -> Iterator[None]:
    """One event's trouble must not stop the others. Its clock stands still, and the gap is recorded."""
    try:
        yield
    except Exception:
        logger.exception("Event %s missed a tick", event_id)
        if not connection.in_atomic_block:
            close_old_connections()


def ticks_are_on_time() -> bool:
    late = time.time() - LATE_AFTER_SECONDS
    is_behind = _live_events().filter(state=EventState.OPEN, last_second__lt=late).exists()
    return not is_behind and cache.get(_LAST_BEAT, 0) >= late
