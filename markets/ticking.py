"""The tick: one transaction in which the bots trade and then the queued orders are filled."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from django.db import connection, transaction

from markets.bulk import insert_rows, now_for_database, select_rows, update_rows
from markets.engine.matching import Fill, Purse
from markets.floor import Floor, keep_floor, take_floor
from markets.lifecycle import close_event
from markets.locks import lock_out_orders
from markets.models import Event, EventState, Gap, Market, Order, OrderState, PricePoint, Trade, Wallet
from markets.stream import messages
from markets.stream.publishing import publish_on_commit
from participants.models import ParticipantKind

_CLOCK = """
    SELECT slug, state, tick, duration_ticks, last_second, revision, has_fast_clock
    FROM markets_event WHERE id = %s
"""
_QUEUE = """
    SELECT o.id, o.key, o.contract, o.shares, o.limit_micros, w.id, w.market_id, w.seat_id,
           w.cash_micros, w.holdings, w.trade_count, p.kind
    FROM markets_order o
    JOIN markets_wallet w ON w.id = o.wallet_id
    JOIN markets_seat s ON s.id = w.seat_id
    JOIN participants_participant p ON p.id = s.participant_id
    WHERE o.event_id = %s AND o.state = 'queued' ORDER BY o.id
"""
_TRADE_COLUMNS = (
    *("market_id", "number", "tick", "at", "wallet_id", "order_id", "bot", "by_bot"),
    *("contract", "shares", "cost_micros", "level"),
)


class _Queued(NamedTuple):
    id: int
    key: str
    contract: str
    shares: int
    limit_micros: int | None
    wallet_id: int
    market_id: int
    seat_id: int
    cash_micros: int
    holdings: str
    trade_count: int
    participant_kind: str


def run_tick(event_id: int, second: int) -> bool:
    """Run an open event's next tick, unless this second (Unix time) has had one. Says whether it ran."""
    lock = " FOR NO KEY UPDATE" if connection.features.has_select_for_update else ""
    with transaction.atomic():
        [(slug, state, done, duration, last_second, revision, is_fast)] = select_rows(
            _CLOCK + lock, [event_id]
        )
        if state != EventState.OPEN or (last_second is not None and second <= last_second):
            return False
        is_last = done + 1 >= duration
        if is_last:
            lock_out_orders(Event(pk=event_id))
        if last_second is not None and second > last_second + 1:
            Gap.objects.create(event_id=event_id, after_tick=done, seconds=second - last_second - 1)
        floor = take_floor(event_id, slug, revision)
        tick = _Tick(floor, done + 1)
        tick.fill_bots()
        tick.fill_orders([_Queued(*row) for row in select_rows(_QUEUE, [event_id])])
        tick.write()
        update_rows(Event, ("tick", "last_second", "revision"), [(done + 1, second, revision + 1, event_id)])
        if not is_fast:
            clock = messages.clock(revision + 1, state, done + 1, duration - done - 1)
            publish_on_commit(tick.message(event_id, clock))
        if is_last:
            close_event(Event(pk=event_id), by=None)
    if not is_last:
        keep_floor(slug, floor, revision + 1)
    return True


class _Tick:
    def __init__(self, floor: Floor, number: int) -> None:
        self.floor, self.number = floor, number
        self.fills: list[tuple[int, Fill, int | None, bool]] = []
        self.endings: list[tuple[_Queued, str, str, int | None]] = []
        self.purses: dict[int, Purse] = {}
        self.moved: dict[int, Market] = {}

    def fill_bots(self) -> None:
        for market_id, pit in self.floor.pits.items():
            for fill in pit.fill_bots(self.number):
                self._note(market_id, fill, None, by_bot=True)

    def fill_orders(self, queue: list[_Queued]) -> None:
        for order in queue:
            if order.wallet_id not in self.purses:
                holdings = json.loads(order.holdings)
                self.purses[order.wallet_id] = Purse(
                    order.wallet_id, order.cash_micros, holdings, order.trade_count
                )
            pit, purse = self.floor.pits[order.market_id], self.purses[order.wallet_id]
            result = pit.fill_order(purse, order.contract, order.shares, order.limit_micros)
            if isinstance(result, Fill):
                self._note(order.market_id, result, order.id, order.participant_kind == ParticipantKind.BOT)
                self.endings.append((order, OrderState.FILLED.value, "", result.cost_micros))
            else:
                self.endings.append((order, OrderState.REFUSED.value, result.value, None))

    def _note(self, market_id: int, fill: Fill, order_id: int | None, by_bot: bool) -> None:
        self.fills.append((market_id, fill, order_id, by_bot))
        self.purses[fill.purse.wallet_id] = fill.purse
        market = self.moved[market_id] = self.floor.markets[market_id]
        market.bot_trades += by_bot
        market.human_trades += not by_bot

    def write(self) -> None:
        if not self.purses:
            return
        tick, now, pits = self.number, now_for_database(), self.floor.pits
        trades = [
            (market_id, fill.number, tick, now, fill.purse.wallet_id, order_id, fill.bot, by_bot, *fill[3:])
            for market_id, fill, order_id, by_bot in self.fills
        ]
        insert_rows(Trade, _TRADE_COLUMNS, trades)
        orders = [(state, reason, cost, tick, order.id) for order, state, reason, cost in self.endings]
        update_rows(Order, ("state", "reason", "cost_micros", "ended_tick"), orders)
        wallets = [
            (p.cash_micros, json.dumps(p.holdings), p.trade_count, pk) for pk, p in self.purses.items()
        ]
        update_rows(Wallet, ("cash_micros", "holdings", "trade_count"), wallets)
        markets = [
            (json.dumps(pits[pk].book.shares.tolist()), market.bot_trades, market.human_trades, pk)
            for pk, market in self.moved.items()
        ]
        update_rows(Market, ("shares", "bot_trades", "human_trades"), markets)
        points = [(pk, tick, pits[pk].book.level) for pk in self.moved]
        insert_rows(PricePoint, ("market_id", "tick", "level"), points)

    def message(self, event_id: int, clock: dict[str, Any]) -> messages.Broadcast:
        by_arm: dict[str, list[Any]] = defaultdict(list)
        for pk, market in self.moved.items():
            by_arm[market.arm].append(messages.market(pk, self.floor.pits[pk].book))
        by_seat: dict[int, dict[str, list[Any]]] = defaultdict(lambda: {"orders": [], "wallets": []})
        for order, state, reason, cost in self.endings:
            news = messages.order(
                order.market_id, order.key, order.contract, order.shares, state, reason, cost
            )
            by_seat[order.seat_id]["orders"].append(news)
        for order in {order.wallet_id: order for order, *_ in self.endings}.values():
            by_seat[order.seat_id]["wallets"].append(
                messages.wallet(order.market_id, self.purses[order.wallet_id])
            )
        return messages.broadcast(event_id, clock, by_arm, by_seat)
