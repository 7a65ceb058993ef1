"""Placing and cancelling orders. They are filled by the next tick."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from markets.bulk import insert_rows, now_for_database
from markets.engine.contracts import parse_contract
from markets.locks import hold_open, lock_event
from markets.models import Event, EventState, Order, OrderState, Seat, Wallet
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
    wallet_id: int
    outcome_count: int
    closed_tick: int | None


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
    intake = _Intake(requests)
    answers: list[Refused | None] = []
    for request in requests:
        try:
            intake.take(request)
            answers.append(None)
        except Refused as refusal:
            answers.append(refusal)
    columns = (
        "event_id",
        "wallet_id",
        "key",
        "contract",
        "shares",
        "limit_micros",
        "state",
        "reason",
        "placed_at",
    )
    insert_rows(Order, columns, intake.rows)
    return answers


class _Intake:
    """What the database says about a group of requests, read with a fixed number of queries."""

    def __init__(self, requests: Sequence[OrderRequest]) -> None:
        event_ids = {request.event_id for request in requests}
        hold_open(event_ids)
        # Locking the seats, which ticks never touch, keeps two web processes from both adding a fifth order.
        seats = Seat.objects.filter(pk__in={request.seat_id for request in requests}, is_active=True)
        seat_ids = list(seats.select_for_update(no_key=True).order_by("pk").values_list("pk", flat=True))
        events = Event.objects.filter(pk__in=event_ids).values_list("pk", "state", "max_order_shares")
        self.events = {row[0]: row[1:] for row in events}
        wallets = Wallet.objects.filter(seat__in=seat_ids).values_list(
            "seat", "market", "pk", "market__question__outcome_count", "market__closed_tick"
        )
        wanted = {(request.seat_id, request.market_id) for request in requests}
        self.accounts = {row[:2]: _Account(*row[2:]) for row in wallets if row[:2] in wanted}
        orders = Order.objects.filter(wallet__in=[account.wallet_id for account in self.accounts.values()])
        self.waiting = Counter(orders.filter(state=OrderState.QUEUED).values_list("wallet", flat=True))
        repeats = orders.filter(key__in={request.key for request in requests})
        self.known = {
            row[:2]: row[2:]
            for row in repeats.values_list("wallet", "key", "contract", "shares", "limit_micros")
        }
        self.now = now_for_database()
        self.rows: list[tuple[Any, ...]] = []

    def take(self, request: OrderRequest) -> None:
        account = self.accounts.get((request.seat_id, request.market_id))
        if account is None:
            raise Refused(_("You cannot trade in that market."))
        terms = (
            parse_contract(request.contract, account.outcome_count),
            request.shares,
            request.limit_micros,
        )
        if earlier := self.known.get((account.wallet_id, request.key)):
            if earlier != terms:
                raise Refused(_("That key was already used for a different order."))
            return
        state, max_order_shares = self.events[request.event_id]
        if state != EventState.OPEN:
            raise Refused(_("Trading is not open."))
        if account.closed_tick is not None:
            raise Refused(_("This market has closed."))
        check_size(request.shares, max_order_shares)
        if self.waiting[account.wallet_id] >= MAX_WAITING_ORDERS:
            raise Refused(_("You have five orders waiting in this market. Try again in a second."))
        self.waiting[account.wallet_id] += 1
        self.known[account.wallet_id, request.key] = terms
        self.rows.append((request.event_id, account.wallet_id, request.key, *terms, "queued", "", self.now))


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
