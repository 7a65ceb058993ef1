"""Placing and cancelling orders. They are filled by the next tick."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from markets.bulk import given_rows, insert_rows, now_for_database, select_many
from markets.engine.contracts import parse_contract
from markets.locks import hold_open, lock_event, lock_seats
from markets.models import EventState, Order, OrderState, Seat
from studies.errors import Refused

MAX_WAITING_ORDERS = 5
MAX_KEY_LENGTH = 64
MAX_LIMIT_MICROS = 10**15


@dataclass(frozen=True)
class OrderRequest:
    event_id: int
    seat_id: int
    market_id: int
    key: str
    contract: str
    shares: int
    limit_micros: int | None = None


class _Account(NamedTuple):
    """A request's wallet and market, and the terms of any earlier order with its key."""

    wallet_id: int
    outcome_count: int
    closed_tick: int | None
    event_state: str
    max_order_shares: int
    waiting: int
    contract: str | None
    shares: int | None
    limit_micros: int | None


_ACCOUNTS = """
    WITH given (number, seat_id, market_id, key) AS ({given})
    SELECT given.number, w.id, q.outcome_count, m.closed_tick, e.state, e.max_order_shares,
           (SELECT COUNT(*) FROM markets_order WHERE wallet_id = w.id AND state = 'queued'),
           o.contract, o.shares, o.limit_micros
    FROM given
    JOIN markets_wallet w ON w.seat_id = given.seat_id AND w.market_id = given.market_id
    JOIN markets_seat s ON s.id = w.seat_id AND s.is_active
    JOIN markets_market m ON m.id = w.market_id
    JOIN markets_question q ON q.id = m.question_id
    JOIN markets_event e ON e.id = m.event_id
    LEFT JOIN markets_order o ON o.wallet_id = w.id AND o.key = given.key
"""
_ORDER_COLUMNS = (
    *("event_id", "wallet_id", "key", "contract", "shares", "limit_micros"),
    *("state", "reason", "placed_at"),
)


def check_market_and_key(fields: dict[str, Any]) -> tuple[int, str]:
    market, key = fields.get("market"), fields.get("key")
    if type(market) is not int or not 0 < market < 2**63:
        raise Refused("market must be a market's id.")
    if not isinstance(key, str) or not 0 < len(key) <= MAX_KEY_LENGTH or not key.isprintable():
        raise Refused(f"key must be text of 1 to {MAX_KEY_LENGTH} characters, new for each order.")
    return market, key


def check_size(shares: int, max_order_shares: int) -> None:
    if abs(shares) > max_order_shares:
        message = ngettext(
            "An order in this event is for %d share.",
            "An order in this event is for at most %d shares.",
            max_order_shares,
        )
        raise Refused(message % max_order_shares)


def order_request(seat: Seat, fields: dict[str, Any]) -> OrderRequest:
    """Check an order as a client sent it: `market`, `key`, `contract`, `side`; `shares`, `limit_micros`."""
    market, key = check_market_and_key(fields)
    contract, shares, limit = fields.get("contract"), fields.get("shares", 1), fields.get("limit_micros")
    if type(shares) is not int or shares < 1:
        raise Refused("shares must be a whole number, 1 or more.")
    if not isinstance(contract, str) or fields.get("side") not in ("buy", "sell"):
        raise Refused('An order needs a contract, such as "yes", and a side: "buy" or "sell".')
    if limit is not None and (type(limit) is not int or not 0 <= limit <= MAX_LIMIT_MICROS):
        raise Refused("limit_micros must be a whole number of millionths, not below zero.")
    return OrderRequest(
        seat.event_id, seat.pk, market, key, contract, shares if fields["side"] == "buy" else -shares, limit
    )


def place_order(request: OrderRequest) -> Order:
    if refusal := place_orders([request])[0]:
        raise refusal
    return Order.objects.get(wallet__seat=request.seat_id, wallet__market=request.market_id, key=request.key)


@transaction.atomic
def place_orders(requests: Sequence[OrderRequest]) -> list[Refused | None]:
    """Queue orders in one commit. For each: None if it is on disk (now, or already), else why not."""
    hold_open({request.event_id for request in requests})
    lock_seats({request.seat_id for request in requests})
    asked = [(number, each.seat_id, each.market_id, each.key) for number, each in enumerate(requests)]
    given, values = given_rows(("integer", "bigint", "bigint", "text"), asked)
    rows = select_many(_ACCOUNTS.format(given=given), values, 1 + len(_Account._fields))
    accounts, intake = {row[0]: _Account(*row[1:]) for row in rows}, _Intake()
    answers: list[Refused | None] = []
    for number, request in enumerate(requests):
        try:
            intake.take(request, accounts.get(number))
            answers.append(None)
        except Refused as refusal:
            answers.append(refusal)
    insert_rows(Order, _ORDER_COLUMNS, intake.rows)
    return answers


class _Intake:
    """The orders of one group that have been accepted so far."""

    def __init__(self) -> None:
        self.added: Counter[int] = Counter()
        self.terms: dict[tuple[int, str], tuple[Any, ...]] = {}
        self.now = now_for_database()
        self.rows: list[tuple[Any, ...]] = []

    def take(self, request: OrderRequest, account: _Account | None) -> None:
        if account is None:
            raise Refused(_("You cannot trade in that market."))
        wallet_id = account.wallet_id
        terms = (
            parse_contract(request.contract, account.outcome_count),
            request.shares,
            request.limit_micros,
        )
        if earlier := account[-3:] if account.contract else self.terms.get((wallet_id, request.key)):
            if earlier != terms:
                raise Refused(_("That key was already used for a different order."))
            return
        if account.event_state != EventState.OPEN:
            raise Refused(_("Trading is not open."))
        if account.closed_tick is not None:
            raise Refused(_("This market has closed."))
        check_size(request.shares, account.max_order_shares)
        if account.waiting + self.added[wallet_id] >= MAX_WAITING_ORDERS:
            raise Refused(_("You have five orders waiting in this market. Try again in a second."))
        self.added[wallet_id] += 1
        self.terms[wallet_id, request.key] = terms
        self.rows.append((request.event_id, wallet_id, request.key, *terms, "queued", "", self.now))


@transaction.atomic
def cancel_order(order: Order) -> None:
    """Cancel an order that no tick has reached. Cancelling it again is harmless."""
    lock_event(order.event)
    tick = order.event.tick
    Order.objects.filter(pk=order.pk, state=OrderState.QUEUED).update(
        state=OrderState.CANCELLED, ended_tick=tick
    )
    order.refresh_from_db()
    if order.state != OrderState.CANCELLED:
        raise Refused(_("Too late to cancel: the order was %s.") % order.state)
