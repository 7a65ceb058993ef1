"""An open event's markets in memory, kept between ticks so that a quiet tick reads next to nothing."""

import math
from dataclasses import dataclass, field

from django.db.models import F, Sum

from markets.automated import load_trader
from markets.engine.matching import Crowd, Pit
from markets.models import Market, Trade, Wallet

MAX_KEPT_FLOORS = 200


@dataclass
class Floor:
    revision: int
    """The event's revision that this matches. At any other, it must catch up from the database."""
    markets: dict[int, Market]
    pits: dict[int, Pit]
    closed: set[int] = field(default_factory=set)
    """The markets that have closed before the event."""
    deadlines: dict[int, float] = field(default_factory=dict)
    """When an open market's question closes, in Unix time."""
    closing_second: int | None = None
    """The event's own closing date, if it has one."""

    def ticks_left(self, by_count: int, second: int) -> int:
        """After this second's tick. Below zero if the closing date passed while there were no ticks."""
        return by_count if self.closing_second is None else min(by_count, self.closing_second - second)

    def close_due(self, second: int) -> list[int]:
        due = [pk for pk, deadline in self.deadlines.items() if deadline <= second and pk not in self.closed]
        self.closed.update(due)
        return due

    def catch_up(self, event_id: int) -> None:
        markets = Market.objects.filter(event=event_id).select_related("event").order_by("pk")
        dated = list(markets.annotate(closes_at=F("question__closes_at")))
        self.markets = {market.pk: market for market in dated}
        self.closed = {market.pk for market in dated if market.closed_tick is not None}
        event = dated[0].event
        if event.opened_at and not event.has_fast_clock:
            self.closing_second = math.ceil(event.closes_at.timestamp()) if event.closes_at else None
            # An event on a question whose date had passed before it opened looks back on purpose.
            self.deadlines = {
                market.pk: market.closes_at.timestamp()
                for market in dated
                if market.closes_at and market.closes_at > event.opened_at
            }
        bots: dict[int, list[Wallet]] = {market_id: [] for market_id in self.markets}
        for wallet in Wallet.objects.filter(market__in=list(self.markets), seat=None).order_by("pk"):
            bots[wallet.market_id].append(wallet)
        for market in self.markets.values():
            if market.pk not in self.pits:
                crowds = [Crowd(load_trader(wallet), wallet.pk) for wallet in bots[market.pk]]
                self.pits[market.pk] = Pit(market.book(), crowds)
            if self.pits[market.pk].trade_count != market.trade_count:
                _catch_up_pit(self.pits[market.pk], market, bots[market.pk])


def _catch_up_pit(pit: Pit, market: Market, wallets: list[Wallet]) -> None:
    for crowd, wallet in zip(pit.crowds, wallets, strict=True):
        if crowd.purse.trade_count != wallet.trade_count:
            missed = Trade.objects.filter(market=market, number__gt=pit.trade_count, wallet=wallet)
            for bot, spent in missed.values_list("bot").annotate(spent=Sum("cost_micros")):
                assert bot is not None
                crowd.cash[bot] -= spent
            crowd.purse = wallet.as_purse()
    pit.book, pit.trade_count = market.book(), market.trade_count


_kept: dict[str, Floor] = {}


def take_floor(event_id: int, slug: str, revision: int) -> Floor:
    """The floor leaves the store until `keep_floor`, so a tick that fails leaves nothing half-changed."""
    floor = _kept.pop(slug, None)
    if floor is None or floor.revision > revision:
        floor = Floor(-1, {}, {})
    if floor.revision != revision:
        floor.catch_up(event_id)
    return floor


def keep_floor(slug: str, floor: Floor, revision: int) -> None:
    floor.revision = revision
    _kept[slug] = floor
    if len(_kept) > MAX_KEPT_FLOORS:
        del _kept[next(iter(_kept))]
