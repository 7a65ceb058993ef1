"""A population's bots in one market."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from botengine.population import published, regional
from botengine.population.design import Purse
from markets.engine.contracts import NO, YES, Contract
from markets.engine.lmsr import Book, Micros
from markets.engine.sampling import Sampler

_STAKES = {"default": regional.stake, "published": published.stake}
_CONTRACTS = (NO, YES)
_GOLDEN_RATIO = (1 + 5**0.5) / 2


class PopulationTrader:
    """The engine's "bot" is a purse here."""

    def __init__(self, spec: Mapping[str, Any]) -> None:
        self._purses = [Purse(*purse) for purse in spec["purses"]]
        self._stake = _STAKES[spec["design"]]
        self._purse_micros = spec["cash_micros"] // len(self._purses)
        self.starting_cash = [self._purse_micros] * len(self._purses)
        # A purse may want only part of a share. Each rounds at a different point, so that the sum comes right.
        self._rounding = ((np.arange(len(self._purses)) // 2 * _GOLDEN_RATIO + 0.5) % 1).tolist()
        self._sampler = Sampler(spec["seed"], len(self._purses), spec["rate"])
        self._prices: list[float] | None = None
        self._is_content = False

    def orders(self, tick: int, book: Book, cash: Sequence[Micros]) -> Iterable[tuple[int, Contract]]:
        # Cash changes only with a trade, and every trade gives the book a new list of prices.
        if book.prices is not self._prices:
            self._prices = book.prices
            self._is_content = not self.is_tempted(book, cash)
        return () if self._is_content else self._sampled_orders(tick, book, cash)

    def is_tempted(self, book: Book, cash: Sequence[Micros]) -> bool:
        return any(self._wants(purse, book, cash) for purse in range(len(cash)))

    def _sampled_orders(
        self, tick: int, book: Book, cash: Sequence[Micros]
    ) -> Iterator[tuple[int, Contract]]:
        for purse in self._sampler.at(tick):
            if self._wants(purse, book, cash):
                yield purse, _CONTRACTS[self._purses[purse].side]

    def _wants(self, purse: int, book: Book, cash: Sequence[Micros]) -> bool:
        _, side, opinion, price_weight = self._purses[purse]
        # The most that one share can cost, for buying it moves the price.
        price = book.prices[side] + 1 / (8 * book.liquidity)
        cost = price * book.share_micros
        if price >= 1 or cost > cash[purse]:
            return False
        wanted = self._stake(opinion, price_weight, price) * self._purse_micros
        return wanted - (self._purse_micros - cash[purse]) > self._rounding[purse] * cost
