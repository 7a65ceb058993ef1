"""Checking a market's record against the engine."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from markets.engine.contracts import Contract, parse_contract
from markets.engine.lmsr import Book, Micros
from markets.engine.matching import AutomatedTrader, Crowd, Pit, Purse
from studies.errors import Refused

# Another machine's exp() may round a cost the other way.
COST_TOLERANCE_MICROS = 1
PRICE_TOLERANCE = 1e-6


class Difference(Refused):
    """The record and its replay disagree."""


class Recorded(NamedTuple):
    number: int
    tick: int
    wallet_id: int
    bot: int | None
    contract: Contract
    shares: int
    cost_micros: Micros
    level: float


def replay_trades(
    book: Book, endowments: Mapping[int, Micros], trades: Iterable[Recorded]
) -> tuple[dict[int, Purse], dict[int, float]]:
    """Move an opening book through the trades. Returns each wallet, and the level after each tick."""
    purses = {wallet_id: Purse(wallet_id, cash) for wallet_id, cash in endowments.items()}
    levels = {}
    for number, trade in enumerate(trades, 1):
        if trade.number != number:
            raise Difference(f"trade {number} is missing.")
        try:
            purse = purses[trade.wallet_id]
            cost_micros = book.trade(parse_contract(trade.contract, len(book.shares)), trade.shares)
        except (KeyError, Refused):
            raise Difference(
                f"trade {number} names a wallet or contract that is not in this market."
            ) from None
        if abs(cost_micros - trade.cost_micros) > COST_TOLERANCE_MICROS:
            raise Difference(f"trade {number} cost {trade.cost_micros} millionths; replayed, {cost_micros}.")
        if abs(book.level - trade.level) > PRICE_TOLERANCE:
            raise Difference(f"trade {number} left the price at {trade.level}; replayed, {book.level}.")
        if trade.cost_micros > purse.cash_micros or not purse.covers(trade.contract, trade.shares):
            raise Difference(f"trade {number} took wallet {trade.wallet_id} below zero.")
        purse.add(trade.contract, trade.shares, trade.cost_micros)
        levels[trade.tick] = trade.level
    return purses, levels


def replay_bots(
    book: Book, traders: Mapping[int, AutomatedTrader], trades: Iterable[Recorded], ticks: int
) -> None:
    """Run the bots again, with everyone else's trades as recorded, and compare their decisions."""
    pit = Pit(book, [Crowd(trader, wallet_id) for wallet_id, trader in traders.items()])
    record = iter(trades)
    trade = next(record, None)
    for tick in range(1, ticks + 1):
        for fill in pit.fill_bots(tick):
            if trade is None or trade[:5] != (
                fill.number,
                tick,
                fill.purse.wallet_id,
                fill.bot,
                fill.contract,
            ):
                raise Difference(
                    f"replayed, trade {fill.number} is bot {fill.bot}'s in tick {tick}; not so on record."
                )
            trade = next(record, None)
        while trade and trade.tick == tick and trade.wallet_id not in traders:
            book.trade(trade.contract, trade.shares)
            pit.trade_count += 1
            trade = next(record, None)
    if trade:
        raise Difference(
            f"trade {trade.number} in tick {trade.tick} does not happen when the bots are replayed."
        )
