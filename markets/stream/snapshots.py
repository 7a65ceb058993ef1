"""Everything that a trader's page shows, read from the database when it connects or has missed a message."""

import json
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from django.db.models import Max

from markets.bulk import given_rows, select_many
from markets.engine.matching import Purse
from markets.models import Event, Seat, StandingOrder
from markets.stream import messages
from markets.trading import MAX_WAITING_ORDERS

_WALLETS = """
    WITH given (seat_id) AS ({given})
    SELECT w.seat_id, w.market_id, w.id, w.cash_micros, w.holdings, w.trade_count
    FROM given JOIN markets_wallet w ON w.seat_id = given.seat_id ORDER BY w.id
"""
# Each wallet's latest orders, which are all that a page can still be waiting to hear about.
_ORDERS = f"""
    WITH given (seat_id) AS ({{given}})
    SELECT w.seat_id, w.market_id, o.key, o.contract, o.shares, o.state, o.reason, o.cost_micros
    FROM given JOIN markets_wallet w ON w.seat_id = given.seat_id
    CROSS JOIN markets_order o WHERE o.wallet_id = w.id AND o.id >= COALESCE(
        (SELECT id FROM markets_order WHERE wallet_id = w.id ORDER BY id DESC LIMIT 1 OFFSET {MAX_WAITING_ORDERS}), 0)
    ORDER BY o.id
"""


def read_snapshots(seats: Sequence[Seat]) -> list[dict[str, Any]]:
    """One for each seat. The events are read first, so the rest is at least as new as the revision says."""
    events = Event.objects.in_bulk({seat.event_id for seat in seats})
    shared = {
        (event_id, arm): _of_arm(events[event_id], arm)
        for event_id, arm in {(s.event_id, s.arm) for s in seats}
    }
    own: dict[int, dict[str, list[Any]]] = defaultdict(lambda: {"wallets": [], "orders": [], "standing": []})
    given, seat_ids = given_rows(["bigint"], [[seat_id] for seat_id in {seat.pk for seat in seats}])
    # Orders before wallets: an order that has ended is then always counted in its wallet.
    for seat_id, *terms in select_many(_ORDERS.format(given=given), seat_ids, 8):
        own[seat_id]["orders"].append(messages.order(*terms))
    for seat_id, market_id, pk, cash, holdings, trades in select_many(
        _WALLETS.format(given=given), seat_ids, 6
    ):
        own[seat_id]["wallets"].append(
            messages.wallet(market_id, Purse(pk, cash, json.loads(holdings), trades))
        )
    for seat_id, *terms in _latest_standing(
        [s.pk for s in seats if events[s.event_id].allows_standing_orders]
    ):
        own[seat_id]["standing"].append(messages.standing(*terms))
    return [shared[seat.event_id, seat.arm] | own[seat.pk] for seat in seats]


def _of_arm(event: Event, arm: str) -> dict[str, Any]:
    markets = event.markets.filter(arm=arm).order_by("position")
    return {
        "type": "snapshot",
        **messages.clock(event.revision, event.state, event.tick, event.ticks_left),
        "starts_at": event.starts_at and event.starts_at.isoformat(),
        "notice_count": event.notice_count,
        "markets": [messages.market(each.pk, each.book(), each.closed_tick is not None) for each in markets],
    }


def _latest_standing(seat_ids: list[int]) -> list[tuple[Any, ...]]:
    """Each wallet's newest standing order, even if it has ended, so that its owner learns why."""
    if not seat_ids:
        return []
    newest = StandingOrder.objects.filter(wallet__seat__in=seat_ids).values("wallet").annotate(last=Max("pk"))
    rows = StandingOrder.objects.filter(pk__in=newest.values("last"))
    return list(rows.values_list("wallet__seat", *messages.STANDING_FIELDS))
