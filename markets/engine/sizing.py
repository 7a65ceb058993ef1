"""How deep a market is, and how much money and pace its bots get."""

from dataclasses import dataclass

from markets.engine.lmsr import Micros

MIN_LIQUIDITY = 10.0
# Moving a price from 50% to 90% costs 1.6 times the liquidity: about a quarter of the people's money.
LIQUIDITY_PER_SHARE_OF_CASH = 0.15

# The pilot study's pace: 5% of the bots a tick, so that each had 360 looks in its 7,200 ticks.
MIN_BOT_RATE = 0.05
LOOKS_PER_EVENT = 360
# A deep market takes more shares to move. If the bots crawled to their price, anyone could run ahead of them.
RATE_PER_LIQUIDITY = 1 / 900
# Each look may be a trade to write, and the tick has to end within its second.
MAX_BOT_RATE = 0.5


@dataclass(frozen=True)
class Sizing:
    liquidity: float
    bots_cash_micros: Micros
    bot_rate: float


def size_market(
    people: int, endowment_micros: Micros, share_micros: Micros, bots_share: float, ticks: int = 7200
) -> Sizing:
    """`bots_share` is the bots' part of all the money in the market, below 1."""
    people_micros = max(people, 1) * endowment_micros
    liquidity = max(MIN_LIQUIDITY, LIQUIDITY_PER_SHARE_OF_CASH * people_micros / share_micros)
    rate = max(MIN_BOT_RATE, LOOKS_PER_EVENT / max(ticks, 1), RATE_PER_LIQUIDITY * liquidity)
    return Sizing(
        liquidity=liquidity,
        bots_cash_micros=round(people_micros * bots_share / (1 - bots_share)),
        bot_rate=min(rate, MAX_BOT_RATE),
    )
