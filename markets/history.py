"""Past prices. A tick stores one number a market; whole distributions follow from the trades."""

from collections import defaultdict
from collections.abc import Sequence

from django.db.models import F, Max

from markets.engine.contracts import outcomes_in
from markets.models import Market, PricePoint, Seat, Trade

MAX_POINTS = 400
MAX_OWN_TRADES = 2000


def price_paths(markets: Sequence[Market], up_to_tick: int) -> dict[int, list[tuple[int, float]]]:
    """By market id: (tick, level) from the opening, with the last point of each equal stretch of ticks."""
    stride = up_to_tick // MAX_POINTS + 1
    points = PricePoint.objects.filter(market__in=markets, tick__lte=up_to_tick)
    last_of_each = points.values("market", stretch=F("tick") / stride).annotate(last=Max("pk")).values("last")
    paths = {market.pk: [(0, market.book(at_opening=True).level)] for market in markets}
    thinned = PricePoint.objects.filter(pk__in=last_of_each).order_by("tick")
    for market_id, tick, level in thinned.values_list("market", "tick", "level"):
        paths[market_id].append((tick, round(level, 4)))
    return paths


def prices_at(market: Market, ticks: Sequence[int]) -> list[list[float]]:
    """Every outcome's price after each of these ticks."""
    book, prices = market.book(at_opening=True), {}
    sold = book.shares.copy()
    trades = market.trades.filter(tick__lte=max(ticks, default=0)).order_by("-number")
    to_come = list(trades.values_list("tick", "contract", "shares"))
    for tick in sorted(ticks):
        while to_come and to_come[-1][0] <= tick:
            _, contract, shares = to_come.pop()
            sold[outcomes_in(contract)] += shares
        book.move_to(sold.copy())
        prices[tick] = book.prices
    return [prices[tick] for tick in ticks]


def own_trades(seat: Seat) -> dict[int, list[tuple[int, float, str, int]]]:
    """By market id: (tick, level, contract, shares) of a trader's latest trades."""
    trades = Trade.objects.filter(wallet__seat=seat).order_by("-pk")[:MAX_OWN_TRADES]
    by_market = defaultdict(list)
    for market_id, tick, level, contract, shares in trades.values_list(
        "market", "tick", "level", "contract", "shares"
    ):
        by_market[market_id].append((tick, round(level, 4), contract, shares))
    return by_market
