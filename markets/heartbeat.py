"""What beat does each second, and whether it is still doing it."""

import logging
import time

from django.core.cache import cache
from django.db.models import Q, QuerySet
from django.utils import timezone

from markets.lifecycle import open_event
from markets.models import Event, EventState
from markets.ticking import run_tick

logger = logging.getLogger(__name__)

LATE_AFTER_SECONDS = 5
_LAST_BEAT = "markets.last_beat"


def _live_events() -> QuerySet[Event]:
    return Event.objects.filter(has_fast_clock=False)


def beat(second: int) -> None:
    due = Q(state=EventState.SCHEDULED, starts_at__lte=timezone.now())
    events = _live_events().filter(Q(state=EventState.OPEN) | due).order_by("state", "pk")
    for event_id, state in list(events.values_list("pk", "state")):
        try:
            if state == EventState.SCHEDULED:
                open_event(Event(pk=event_id), by=None)
            run_tick(event_id, second)
        except Exception:
            # One event's trouble must not stop the others. Its clock stands still, and the gap is recorded.
            logger.exception("Event %s missed a tick", event_id)
    cache.set(_LAST_BEAT, second)


def ticks_are_on_time() -> bool:
    late = time.time() - LATE_AFTER_SECONDS
    is_behind = _live_events().filter(state=EventState.OPEN, last_second__lt=late).exists()
    return not is_behind and cache.get(_LAST_BEAT, 0) >= late
