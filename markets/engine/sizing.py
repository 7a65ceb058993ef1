"""How deep a market is, and how much money and pace its bots get."""

from dataclasses import dataclass

from markets.engine.lmsr import Micros

BOT_RATE = 0.05
MIN_LIQUIDITY = 10.0
# Moving a price from 50% to 90% costs 1.6 times the liquidity: about a quarter of the people's money.
LIQUIDITY_PER_SHARE_OF_CASH = 0.15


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
    return Sizing(
        liquidity=max(MIN_LIQUIDITY, LIQUIDITY_PER_SHARE_OF_CASH * people_micros / share_micros),
        bots_cash_micros=round(people_micros * bots_share / (1 - bots_share)),
        bot_rate=BOT_RATE,
    )
