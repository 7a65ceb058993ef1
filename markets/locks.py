"""Locks on an event. They are always taken first, before any seat, wallet or order.

On SQLite a transaction already has the whole database to itself, and these add nothing.
"""

from collections.abc import Collection

from django.db import connection

from markets.bulk import select_rows
from markets.models import Event


def lock_event(event: Event) -> None:
    """Wait for the tick in progress, keep the next one out, and reload `event`. Orders may still arrive."""
    event.refresh_from_db(from_queryset=Event.objects.select_for_update(no_key=True))


def lock_out_orders(event: Event) -> None:
    """As `lock_event`, and also wait for orders that are being placed, and keep new ones out."""
    event.refresh_from_db(from_queryset=Event.objects.select_for_update())


def hold_open(event_ids: Collection[int]) -> None:
    """Stop these events from closing until this transaction ends, without holding up their ticks."""
    if connection.features.has_select_for_update:
        sql = "SELECT id FROM markets_event WHERE id = ANY(%s) ORDER BY id FOR KEY SHARE"
        select_rows(sql, [list(event_ids)])


def lock_seats(seat_ids: Collection[int]) -> None:
    """Keep two web processes from both adding a wallet's fifth order. Ticks never wait for this."""
    if connection.features.has_select_for_update:
        sql = "SELECT COUNT(*) FROM (SELECT id FROM markets_seat WHERE id = ANY(%s) ORDER BY id FOR NO KEY UPDATE) s"
        select_rows(sql, [list(seat_ids)])
