"""Replaying an event from its trades, and its bots from their seeds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import Any

import numpy as np

from markets.automated import load_trader
from markets.engine import ENGINE_VERSION
from markets.engine.draw import commitment
from markets.engine.replay import Difference, Recorded, replay_bots, replay_trades
from markets.models import Event, EventState, Market, OrderState, Resolution, StandingState
from markets.settlement import payout_lines
from participants.models import ParticipantKind, PayKind, PayLine


def can_replay_bots(event: Event) -> bool:
    return (event.engine_version, event.numpy_version) == (ENGINE_VERSION, np.__version__)


def audit_event(event: Event) -> None:
    """Raise Difference at the first record that does not follow from the others.

    An open event must be read from one snapshot of the database; the `audit` command sees to that.
    """
    if event.commitment != commitment(event.draw_secret, [question.key for question in event.questions]):
        raise Difference(
            f"Event {event.pk}: the draw's secret and questions do not match the published hash."
        )
    for market in event.markets.select_related("question").order_by("pk"):
        try:
            _audit_market(event, market)
        except Difference as difference:
            where = f'Event {event.pk}, {market.arm} market on "{market.question.key}"'
            raise Difference(f"{where}: {difference}") from None
    waiting = event.orders.filter(state=OrderState.QUEUED)
    standing = event.standing_orders.filter(state=StandingState.ACTIVE)
    if event.has_ended and (waiting.exists() or standing.exists()):
        raise Difference(f"Event {event.pk} has closed with an order still waiting.")
    if event.state == EventState.SETTLED:
        _audit_pay(event)


def recorded_trades(market: Market) -> Iterator[Recorded]:
    rows = market.trades.order_by("number").values_list(*Recorded._fields)
    return map(Recorded._make, rows.iterator(5000))


def _audit_market(event: Event, market: Market) -> None:
    wallets = list(market.wallets.order_by("pk"))
    book = market.book(at_opening=True)
    endowments = {wallet.pk: wallet.endowment_micros for wallet in wallets}
    purses, levels = replay_trades(book, endowments, recorded_trades(market))
    for wallet in wallets:
        if wallet.as_purse() != purses[wallet.pk]:
            raise Difference(f"the trades give {purses[wallet.pk]}, but the record is {wallet.as_purse()}.")
        if wallet.seat_id and wallet.endowment_micros != event.endowment_micros:
            raise Difference(f"wallet {wallet.pk} did not start with the event's endowment.")
    if book.shares.tolist() != market.shares or market.trade_count != sum(w.trade_count for w in wallets):
        raise Difference("the market's shares or number of trades do not match its trades.")
    if dict(market.history.values_list("tick", "level")) != levels:
        raise Difference("the price history does not match the trades.")
    _audit_orders(event, market)
    _audit_standing_orders(event, market)
    last_tick = event.tick if market.closed_tick is None else market.closed_tick
    if max(levels, default=0) > last_tick:
        raise Difference(f"it has a trade after its last tick, {last_tick}.")
    if can_replay_bots(event) and any(wallet.bot_kind for wallet in wallets):
        traders = {wallet.pk: load_trader(wallet) for wallet in wallets if wallet.bot_kind}
        replay_bots(market.book(at_opening=True), traders, recorded_trades(market), last_tick)


def _audit_orders(event: Event, market: Market) -> None:
    terms = ("wallet", "contract", "shares", "cost_micros")
    filled = event.orders.filter(wallet__market=market, state=OrderState.FILLED)
    orders = set(filled.values_list("pk", "ended_tick", *terms))
    trades = set(market.trades.filter(bot=None, standing_order=None).values_list("order", "tick", *terms))
    if odd := orders ^ trades:
        raise Difference(f"order {min(row[0] or 0 for row in odd)} does not match its trade.")
    if market.trades.filter(bot__isnull=False, wallet__seat__isnull=False).exists():
        raise Difference("a person's trade is marked as one of the event's bots'.")
    if market.trades.filter(by_bot=True).count() != market.bot_trades:
        raise Difference("the number of trades marked as bots' does not match the market's count.")


def _audit_standing_orders(event: Event, market: Market) -> None:
    """Each bought one share a tick, of its contract, within its price and its budget."""
    fills: dict[int, list[list[Any]]] = defaultdict(list)
    trades = market.trades.filter(standing_order__isnull=False)
    for order_id, *fill in trades.values_list(
        "standing_order", "tick", "cost_micros", "wallet", "contract", "shares"
    ):
        fills[order_id].append(fill)
    for order in event.standing_orders.filter(wallet__market=market):
        own = fills.pop(order.pk, [])
        costs = [fill[1] for fill in own]
        if not (
            all(fill[2:] == [order.wallet_id, order.contract, 1] for fill in own)
            and len(own) == len({fill[0] for fill in own}) == order.shares
            and sum(costs) == order.spent_micros <= order.budget_micros
            and max(costs, default=0) <= order.limit_micros
        ):
            raise Difference(f"standing order {order.pk} does not match its trades.")
    if fills:
        raise Difference(f"standing order {min(fills)} is not in this market.")


def _audit_pay(event: Event) -> None:
    resolution = Resolution.objects.filter(question=event.paying_question).first()
    due = Counter(
        (line.participant_id, str(line.kind), line.amount_micros)
        for line in payout_lines(event, resolution)
        if line.participant.kind != ParticipantKind.BOT
    )
    lines = PayLine.objects.filter(source=event.pay_source).exclude(kind=PayKind.ADJUSTMENT)
    owed = Counter(lines.values_list("participant", "kind", "amount_micros"))
    for participant_id, kind, _amount in (due - owed) + (owed - due):
        raise Difference(f'Event {event.pk}: the "{kind}" pay of participant id {participant_id} is wrong.')
