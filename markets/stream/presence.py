"""Who has a socket open, as each web process last reported."""

import secrets
import time
from collections.abc import Mapping

from django.core.cache import cache

FORGET_AFTER_SECONDS = 10
_PROCESSES = "presence"
_THIS_PROCESS = f"presence.{secrets.token_hex(8)}"


def _processes() -> dict[str, float]:
    return {
        key: at for key, at in cache.get(_PROCESSES, {}).items() if at > time.time() - FORGET_AFTER_SECONDS
    }


def report_online(seats_by_event: Mapping[int, set[int]]) -> None:
    # Two processes may overwrite each other's entry in the list; the next report puts it back.
    entries = {_THIS_PROCESS: seats_by_event, _PROCESSES: {**_processes(), _THIS_PROCESS: time.time()}}
    cache.set_many(entries, FORGET_AFTER_SECONDS)


def online_seats(event_id: int) -> set[int]:
    reports = cache.get_many(list(_processes())).values()
    return {seat_id for report in reports for seat_id in report.get(event_id, ())}
