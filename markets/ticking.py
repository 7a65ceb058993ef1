"""The tick: one transaction in which the bots trade, then the queued orders, then the standing ones."""

import json
from collections import defaultdict
from typing import Any, NamedTuple

from django.db import connection, transaction

from markets.bulk import insert_rows, now_for_database, select_many, select_rows, update_rows
from markets.engine.matching import Fill, Purse, Refusal
from markets.floor import Floor, keep_floor, take_floor
from markets.lifecycle import close_event
from markets.locks import lock_out_orders
from markets.models import (
    Event,
    EventState,
    Gap,
    Market,
    Order,
    OrderState,
    PricePoint,
    StandingOrder,
    StandingState,
    Trade,
    Wallet,
)
from markets.stream import messages
from markets.stream.publishing import publish_on_commit
from participants.models import ParticipantKind

_CLOCK = """
    SELECT slug, state, tick, duration_ticks, last_second, revision, has_fast_clock
    FROM markets_event WHERE id = %s
"""
_WAITING = """
    SELECT {is_standing}, o.id, o.key, o.contract, o.shares, o.limit_micros, {budget_and_spent},
           w.id, w.market_id, w.seat_id, w.cash_micros, w.holdings, w.trade_count, s.is_active, p.kind
    FROM {table} o
    JOIN markets_wallet w ON w.id = o.wallet_id
    JOIN markets_seat s ON s.id = w.seat_id
    JOIN participants_participant p ON p.id = s.participant_id
    WHERE o.event_id = %s AND o.state = '{state}'
"""
# One query for both kinds, so that standing orders add nothing to a quiet tick.
_QUEUE = (
    _WAITING.format(is_standing=0, budget_and_spent="0, 0", table="markets_order", state="queued")
    + "UNION ALL"
    + _WAITING.format(
        is_standing=1,
        budget_and_spent="o.budget_micros, o.spent_micros",
        table="markets_standingorder",
        state="active",
    )
    + "ORDER BY 1, 2"
)
_TRADE_COLUMNS = (
    *("market_id", "number", "tick", "at", "wallet_id", "order_id", "standing_order_id", "bot", "by_bot"),
    *("contract", "shares", "cost_micros", "level"),
)
_FILLED, _REFUSED = OrderState.FILLED.value, OrderState.REFUSED.value
_ACTIVE, _API_BOT = StandingState.ACTIVE.value, ParticipantKind.BOT.value


class _Waiting(NamedTuple):
    is_standing: int
    id: int
    key: str
    contract: str
    shares: int
    """To trade; or, for a standing order, bought so far."""
    limit_micros: Any
    budget_micros: int
    spent_micros: int
    wallet_id: int
    market_id: int
    seat_id: int
    cash_micros: int
    holdings: str
    trade_count: int
    seat_is_active: bool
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
        floor = take_floor(event_id, slug, revision)
        tick = _Tick(floor, done + 1)
        tick.close_due_markets(second)
        ticks_left = floor.ticks_left(max(0, duration - done - 1), second)
        if ticks_left < 0 or len(floor.closed) == len(floor.markets):
            close_event(Event(pk=event_id), by=None)
            return False
        if not ticks_left:
            lock_out_orders(Event(pk=event_id))
        if last_second is not None and second > last_second + 1:
            Gap.objects.create(event_id=event_id, after_tick=done, seconds=second - last_second - 1)
        tick.fill_bots()
        tick.fill_orders(
            [_Waiting(*row) for row in select_many(_QUEUE, [event_id, event_id], len(_Waiting._fields))]
        )
        tick.write()
        update_rows(Event, ("tick", "last_second", "revision"), [(done + 1, second, revision + 1, event_id)])
        if not is_fast:
            publish_on_commit(
                tick.message(event_id, messages.clock(revision + 1, state, done + 1, ticks_left))
            )
        if not ticks_left:
            close_event(Event(pk=event_id), by=None)
    if ticks_left:
        keep_floor(slug, floor, revision + 1)
    return True


class _Tick:
    def __init__(self, floor: Floor, number: int) -> None:
        self.floor, self.number = floor, number
        self.fills: list[tuple[int, Fill, int | None, int | None, bool]] = []
        self.endings: list[tuple[_Waiting, str, str, int | None]] = []
        self.standing: list[tuple[_Waiting, str, int, int]] = []
        self.owners: dict[int, _Waiting] = {}
        self.purses: dict[int, Purse] = {}
        self.moved: dict[int, Market] = {}
        self.just_closed: list[int] = []

    def close_due_markets(self, second: int) -> None:
        self.just_closed = self.floor.close_due(second)
        update_rows(Market, ("closed_tick",), [(self.number - 1, pk) for pk in self.just_closed])

    def fill_bots(self) -> None:
        closed = self.floor.closed
        for market_id, pit in self.floor.pits.items():
            if market_id not in closed:
                for fill in pit.fill_bots(self.number):
                    self._note(market_id, fill, None, None, by_bot=True)

    def fill_orders(self, queue: list[_Waiting]) -> None:
        for order in queue:
            if order.wallet_id not in self.purses:
                holdings = json.loads(order.holdings)
                self.owners[order.wallet_id] = order
                self.purses[order.wallet_id] = Purse(
                    order.wallet_id, order.cash_micros, holdings, order.trade_count
                )
            (self._fill_standing if order.is_standing else self._fill_queued)(order)

    def _fill_queued(self, order: _Waiting) -> None:
        pit, purse = self.floor.pits[order.market_id], self.purses[order.wallet_id]
        result: Fill | Refusal = Refusal.CLOSED
        if order.market_id not in self.floor.closed:
            result = pit.fill_order(purse, order.contract, order.shares, order.limit_micros)
        if isinstance(result, Fill):
            self._note(order.market_id, result, order.id, None, order.participant_kind == _API_BOT)
            self.endings.append((order, _FILLED, "", result.cost_micros))
        else:
            self.endings.append((order, _REFUSED, result.value, None))

    def _fill_standing(self, order: _Waiting) -> None:
        pit, purse = self.floor.pits[order.market_id], self.purses[order.wallet_id]
        cost_micros = pit.book.quote(order.contract, 1)
        if not order.seat_is_active:
            ending = StandingState.CANCELLED
        elif order.market_id in self.floor.closed:
            ending = StandingState.CLOSED
        elif cost_micros > order.limit_micros:
            ending = StandingState.REACHED
        elif cost_micros > purse.cash_micros:
            ending = StandingState.CASH
        elif order.spent_micros + cost_micros > order.budget_micros:
            ending = StandingState.LIMIT
        else:
            fill = pit.fill(purse, order.contract, 1)
            self._note(order.market_id, fill, None, order.id, order.participant_kind == _API_BOT)
            self.standing.append((order, _ACTIVE, order.shares + 1, order.spent_micros + cost_micros))
            return
        self.standing.append((order, ending.value, order.shares, order.spent_micros))

    def _note(
        self, market_id: int, fill: Fill, order_id: int | None, standing_id: int | None, by_bot: bool
    ) -> None:
        self.fills.append((market_id, fill, order_id, standing_id, by_bot))
        self.purses[fill.purse.wallet_id] = fill.purse
        market = self.moved[market_id] = self.floor.markets[market_id]
        market.bot_trades += by_bot
        market.human_trades += not by_bot

    def write(self) -> None:
        if not self.purses:
            return
        tick, now, pits = self.number, now_for_database(), self.floor.pits
        trades = [
            (pk, fill.number, tick, now, fill.purse.wallet_id, order, standing, fill.bot, by_bot, *fill[3:])
            for pk, fill, order, standing, by_bot in self.fills
        ]
        insert_rows(Trade, _TRADE_COLUMNS, trades)
        orders = [(state, reason, cost, tick, order.id) for order, state, reason, cost in self.endings]
        update_rows(Order, ("state", "reason", "cost_micros", "ended_tick"), orders)
        standing = [
            (state, shares, spent, None if state == _ACTIVE else tick, order.id)
            for order, state, shares, spent in self.standing
        ]
        update_rows(StandingOrder, ("state", "shares", "spent_micros", "ended_tick"), standing)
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
        floor = self.floor
        by_arm: dict[str, list[Any]] = defaultdict(list)
        for pk in (*self.moved, *self.just_closed):
            by_arm[floor.markets[pk].arm].append(messages.market(pk, floor.pits[pk].book, pk in floor.closed))
        by_seat: dict[int, dict[str, list[Any]]] = defaultdict(lambda: {"orders": [], "wallets": []})
        for order, state, reason, cost in self.endings:
            news = messages.order(
                order.market_id, order.key, order.contract, order.shares, state, reason, cost
            )
            by_seat[order.seat_id]["orders"].append(news)
        for order, state, shares, spent in self.standing:
            terms = (order.market_id, order.key, order.contract, order.limit_micros, order.budget_micros)
            by_seat[order.seat_id].setdefault("standing", []).append(
                messages.standing(*terms, shares, spent, state)
            )
        for wallet_id, order in self.owners.items():
            by_seat[order.seat_id]["wallets"].append(messages.wallet(order.market_id, self.purses[wallet_id]))
        return messages.broadcast(event_id, clock, by_arm, by_seat)
