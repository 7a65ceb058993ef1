"""The forecaster in one market. It is given a number, and nothing else that the model read or wrote."""

from collections.abc import Iterator, Sequence

from markets.engine.contracts import NO, YES, Contract
from markets.engine.lmsr import Book, Micros
from markets.engine.sampling import Sampler


class ForecastTrader:
    def __init__(self, probability: float, cash_micros: Micros, seed: int, rate: float) -> None:
        self.starting_cash = [cash_micros]
        self._probability = probability
        self._sampler = Sampler(seed, 1, rate)

    def orders(self, tick: int, book: Book, cash: Sequence[Micros]) -> Iterator[tuple[int, Contract]]:
        """In its turn, buy a share that costs less than it thinks it is worth."""
        for bot in self._sampler.at(tick):
            is_low = book.level < self._probability
            contract, chance = (YES, self._probability) if is_low else (NO, 1 - self._probability)
            if book.quote(contract, 1) < chance * book.share_micros:
                yield bot, contract
