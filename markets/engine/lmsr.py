"""Hanson's logarithmic market scoring rule over any number of outcomes."""

import math
from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from markets.engine.contracts import Contract, index_of

Micros = int
_State = tuple[NDArray[np.int64], Micros, NDArray[np.float64]]


@cache
def _positions(outcome_count: int) -> NDArray[np.float64]:
    return np.arange(outcome_count, dtype=np.float64)


class Book:
    """The shares that a market maker has sold, and the prices that follow."""

    _last_asked: tuple[Contract, int] | None
    _last_answer: _State

    def __init__(
        self,
        shares: Sequence[int],
        liquidity: float,
        share_micros: Micros = 1_000_000,
        prior: Sequence[float] | None = None,
    ) -> None:
        self.liquidity = liquidity
        self.share_micros = share_micros
        self._log_prior = np.log(prior) if prior else np.zeros(len(shares))
        self.move_to(np.array(shares, dtype=np.int64))

    @cached_property
    def prices(self) -> list[float]:
        """The same list until the book moves, so a bot can tell by identity that nothing has changed."""
        return self._prices.tolist()

    def price(self, contract: Contract) -> float:
        return float(self._prices[index_of(contract)].sum())

    @property
    def level(self) -> float:
        """The mean outcome, scaled to run from 0 to 1. In a yes/no market it is the price of yes."""
        return float(self._prices @ _positions(len(self.shares))) / (len(self.shares) - 1)

    def quote(self, contract: Contract, shares: int) -> Micros:
        """What a trader would pay for `shares`; negative for a sale."""
        # Rounding each total, not the difference, makes a round trip cost exactly nothing.
        return self._after(contract, shares)[1] - self._cost_micros

    def trade(self, contract: Contract, shares: int) -> Micros:
        before = self._cost_micros
        self._become(*self._after(contract, shares))
        return self._cost_micros - before

    def move_to(self, shares: NDArray[np.int64]) -> None:
        self._become(shares, *self._evaluate(shares))

    def _after(self, contract: Contract, shares: int) -> _State:
        """The last answer is kept, because a trade nearly always follows its own quote."""
        if self._last_asked != (contract, shares):
            sold = self.shares.copy()
            sold[index_of(contract)] += shares
            self._last_asked, self._last_answer = (contract, shares), (sold, *self._evaluate(sold))
        return self._last_answer

    def _become(self, shares: NDArray[np.int64], cost_micros: Micros, prices: NDArray[np.float64]) -> None:
        self.shares, self._cost_micros, self._prices = shares, cost_micros, prices
        self._last_asked = None
        self.__dict__.pop("prices", None)

    def _evaluate(self, shares: NDArray[np.int64]) -> tuple[Micros, NDArray[np.float64]]:
        scaled = shares / self.liquidity + self._log_prior
        top = float(scaled[scaled.argmax()])
        weights = np.exp(scaled - top)
        total = float(weights.sum())
        return round(self.share_micros * self.liquidity * (top + math.log(total))), weights / total
