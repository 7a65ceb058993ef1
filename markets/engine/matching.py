"""Filling orders against the market maker. Live ticks, bots-only pricing and the audit all come here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple, Protocol

from markets.engine.contracts import Contract, sell_across
from markets.engine.lmsr import Book, Micros


class AutomatedTrader(Protocol):
    """One or more bots in one market. What it does may depend only on what it is passed."""

    @property
    def starting_cash(self) -> Sequence[Micros]:
        """One amount for each of its bots."""

    def orders(self, tick: int, book: Book, cash: Sequence[Micros]) -> Iterable[tuple[int, Contract]]:
        """Yield (bot, contract) to buy one share. `book` and `cash` move before the next is asked for."""


class Refusal(StrEnum):
    CASH = "cash"
    SHARES = "shares"
    LIMIT = "limit"
    CLOSED = "closed"


@dataclass(slots=True)
class Purse:
    """A wallet, in memory."""

    wallet_id: int
    cash_micros: Micros
    holdings: dict[Contract, int] = field(default_factory=dict)
    trade_count: int = 0

    def covers(self, contract: Contract, shares: int) -> bool:
        """Whether the trade would leave no outcome held below zero."""
        if self.holdings.get(contract, 0) + shares >= 0:
            return True
        return sell_across(self.holdings, contract, -shares) is not None

    def add(self, contract: Contract, shares: int, cost_micros: Micros) -> None:
        """For a trade that it `covers`."""
        self.cash_micros -= cost_micros
        self.trade_count += 1
        held = self.holdings.get(contract, 0) + shares
        if held > 0:
            self.holdings[contract] = held
        elif held == 0:
            self.holdings.pop(contract, None)
        else:
            self.holdings = sell_across(self.holdings, contract, -shares) or {}


class Fill(NamedTuple):
    number: int
    purse: Purse
    bot: int | None
    contract: Contract
    shares: int
    cost_micros: Micros
    level: float


class Crowd:
    """An automated trader with its money: one wallet for them all, and each bot's part of it."""

    def __init__(self, trader: AutomatedTrader, wallet_id: int = 0) -> None:
        self.trader = trader
        self.cash = list(trader.starting_cash)
        self.purse = Purse(wallet_id, sum(self.cash))


@dataclass
class Pit:
    """One market while it trades."""

    book: Book
    crowds: list[Crowd] = field(default_factory=list)
    trade_count: int = 0

    def fill_bots(self, tick: int) -> list[Fill]:
        fills = []
        for crowd in self.crowds:
            for bot, contract in crowd.trader.orders(tick, self.book, crowd.cash):
                if self.book.quote(contract, 1) <= crowd.cash[bot]:
                    fills.append(self.fill(crowd.purse, contract, 1, bot))
                    crowd.cash[bot] -= fills[-1].cost_micros
        return fills

    def fill_order(
        self, purse: Purse, contract: Contract, shares: int, limit_micros: Micros | None = None
    ) -> Fill | Refusal:
        """`shares` is negative for a sale. The limit is the most to pay, or the least to get, per share."""
        if not purse.covers(contract, shares):
            return Refusal.SHARES
        cost_micros = self.book.quote(contract, shares)
        if cost_micros > purse.cash_micros:
            return Refusal.CASH
        if limit_micros is not None and cost_micros > limit_micros * shares:
            return Refusal.LIMIT
        return self.fill(purse, contract, shares)

    def fill(self, purse: Purse, contract: Contract, shares: int, bot: int | None = None) -> Fill:
        cost_micros = self.book.trade(contract, shares)
        purse.add(contract, shares, cost_micros)
        self.trade_count += 1
        return Fill(self.trade_count, purse, bot, contract, shares, cost_micros, self.book.level)
