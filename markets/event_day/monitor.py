"""What the live console shows: the people, the prices and the clock, each in a fixed number of queries."""

import time
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from django.db.models import Count, Sum
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from markets.journey import Step, current_steps
from markets.models import Arm, Event, EventState, OrderState, Seat, Wallet
from markets.resolving import ranking
from markets.stream.presence import online_seats
from participants.models import ParticipantKind

PATIENCE = timedelta(minutes=15)
"""How long the steps before the lobby, or those after the close, may reasonably take."""
LONGEST_SITTING_TICKS = 12 * 3600
"""In a longer event, nobody is expected to stay online or to begin on time."""
LATE_AFTER_SECONDS = 3

_NOT_READY, _LATE = _("Not in the lobby yet"), _("Missing the trading")
_OFFLINE, _NOT_FINISHED = _("Not connected"), _("Has not finished")


@dataclass(slots=True)
class Person:
    seat: Seat
    step: Step
    is_online: bool
    trades: int
    is_short: bool
    trouble: StrOrPromise
    """Why they seem to be stuck, if they do."""


def people_of(event: Event) -> list[Person]:
    """Those who seem to be stuck come first, then those short of the minimum."""
    online, now = online_seats(event.pk), timezone.now()
    wallets = Wallet.objects.filter(market__event=event, trade_count__gt=0)
    trades = dict(wallets.values_list("seat").annotate(Sum("trade_count")))
    people = []
    for seat, step in current_steps(event):
        is_online, count, kind = seat.pk in online, trades.get(seat.pk, 0), seat.participant.kind
        could_trade = bool(event.opened_at and seat.arrived_at and seat.is_active)
        is_short = could_trade and kind != ParticipantKind.BOT and count < event.min_trades
        trouble = _trouble(event, seat, step, is_online, now) if kind == ParticipantKind.PERSON else ""
        people.append(Person(seat, step, is_online, count, is_short, trouble))
    return sorted(people, key=lambda person: (person.trouble == "", not person.is_short))


def _trouble(event: Event, seat: Seat, step: Step, is_online: bool, now: datetime) -> StrOrPromise:
    if step in (Step.OUT, Step.PAYOUT):
        return ""
    if event.closed_at:
        return _NOT_FINISHED if now - event.closed_at > PATIENCE else ""
    is_one_sitting = event.duration_ticks <= LONGEST_SITTING_TICKS
    if step == Step.TRADING:
        return _OFFLINE if is_one_sitting and not is_online else ""
    if event.opened_at and is_one_sitting:
        return _LATE
    is_about_to_open = event.starts_at is not None and event.starts_at - now < PATIENCE
    if step == Step.LOBBY:
        return _OFFLINE if is_about_to_open and is_one_sitting and not is_online else ""
    is_slow = now - seat.joined_at > PATIENCE
    if event.opened_at or not event.starts_at:
        return _NOT_READY if is_slow else ""
    return _NOT_READY if is_about_to_open else ""


def market_rows(event: Event) -> list[dict[str, Any]]:
    """For each question, its market in each arm, in the order of `arms_of`."""
    rows: dict[int, dict[str, Any]] = {}
    arms = arms_of(event)
    for market in event.markets.select_related("question__resolution").order_by("position"):
        row = rows.setdefault(
            market.question_id, {"question": market.question, "markets": [None] * len(arms)}
        )
        row["markets"][arms.index(Arm(market.arm))] = market
    return list(rows.values())


def rows_in_drawn_order(event: Event) -> list[dict[str, Any]]:
    """As `market_rows`, each with its `rank` once the draw has been made."""
    rows = market_rows(event)
    ranks = {question.pk: rank for rank, question in enumerate(ranking(event) if event.drawn_at else [], 1)}
    for row in rows:
        row["rank"] = ranks.get(row["question"].pk, 0)
    return sorted(rows, key=lambda row: row["rank"])


def arms_of(event: Event) -> list[Arm]:
    return [*event.people_arms, Arm.BOTS]


@dataclass(frozen=True)
class ClockHealth:
    seconds_since_tick: int | None
    gap_count: int
    gap_seconds: int
    waiting_orders: int

    @property
    def is_late(self) -> bool:
        return (self.seconds_since_tick or 0) > LATE_AFTER_SECONDS


def clock_health(event: Event) -> ClockHealth:
    since = None
    if event.state == EventState.OPEN and event.last_second and not event.has_fast_clock:
        since = max(0, int(time.time()) - event.last_second)
    gaps = event.gaps.aggregate(count=Count("pk"), seconds=Sum("seconds", default=0))
    waiting = event.orders.filter(state=OrderState.QUEUED).count()
    return ClockHealth(since, gaps["count"], gaps["seconds"], waiting)
