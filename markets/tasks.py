import time

from celery import shared_task

from markets.heartbeat import beat


@shared_task
def tick_events() -> None:
    beat(int(time.time()))
