import time

from celery import shared_task
from django.conf import settings

from markets.heartbeat import advance, beat


@shared_task
def tick_events() -> None:
    beat(int(time.time()), hand_over=None if settings.EMBEDDED else _to_any_worker)


def _to_any_worker(event_id: int, second: int) -> None:
    tick_event.apply_async((event_id, second), expires=2)


@shared_task
def tick_event(event_id: int, second: int) -> None:
    # After a delay this is the present second's tick, so that the bots never get two in quick succession.
    advance(event_id, max(second, int(time.time())))
