"""An open event's markets in memory, kept between ticks so that a quiet tick reads next to nothing."""

from dataclasses import dataclass

from django.db.models import Sum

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

    def catch_up(self, event_id: int) -> None:
        markets = Market.objects.filter(event=event_id).select_related("event").order_by("pk")
        self.markets = {market.pk: market for market in markets}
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
