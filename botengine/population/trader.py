"""A population in one market, and bots-only markets on the live tick's own engine."""

from collections.abc import Iterator, Sequence

import numpy as np

from botengine.population.bots import Floats, stake
from botengine.population.population import Population
from markets.claims import Claim
from markets.engine.contracts import NO, YES, Contract
from markets.engine.lmsr import Book, Micros
from markets.engine.matching import Crowd, Pit
from markets.engine.sampling import Sampler
from markets.engine.sizing import size_market

MIN_SHARES_OF_CASH_PER_BOT = 2
_CONTRACTS = (NO, YES)
_PILOT = size_market(people=12, endowment_micros=25_000_000, share_micros=1_000_000, bots_share=0.5)


class PopulationTrader:
    def __init__(
        self,
        population: Population,
        features: Floats,
        cash_micros: Micros,
        share_micros: Micros,
        seed: int,
        rate: float,
    ) -> None:
        bots = population.bots
        conviction = bots.conviction(features[None, :])[0]
        # Where money is short, fewer bots trade, spread evenly over the population, so each can afford shares.
        count = int(np.clip(cash_micros // (MIN_SHARES_OF_CASH_PER_BOT * share_micros), 2, len(conviction)))
        chosen = np.lexsort((conviction, bots.side))[
            ((np.arange(count) + 0.5) * len(conviction) / count).astype(int)
        ]
        self.starting_cash = [cash_micros // count] * count
        self._side, self._conviction = bots.side[chosen], conviction[chosen]
        self._price_weight = bots.price_weight[chosen]
        self._sampler = Sampler(seed, count, rate)
        self._prices: list[float] | None = None
        self._keeps: list[float] = []

    def orders(self, tick: int, book: Book, cash: Sequence[Micros]) -> Iterator[tuple[int, Contract]]:
        for bot in self._sampler.at(tick):
            if book.prices is not self._prices:
                self._reconsider(book)
            if cash[bot] > self._keeps[bot]:
                yield bot, _CONTRACTS[self._side[bot]]

    def _reconsider(self, book: Book) -> None:
        """The cash that each bot would keep at these prices. It buys a share that is at least half wanted."""
        price = np.array(book.prices)[self._side]
        wanted = stake(self._conviction, self._price_weight, price) * self.starting_cash[0]
        keeps = self.starting_cash[0] - wanted + price * book.share_micros / 2
        self._prices, self._keeps = book.prices, keeps.tolist()


def claim_features(population: Population, claim: Claim) -> Floats | None:
    """What the bots see of a claim; None if they stay out, having been trained on it or knowing nothing."""
    features = population.standardise([claim])[0]
    return None if population.was_trained_on(claim) or np.isnan(features).all() else features


def price_claim(population: Population, claim: Claim, ticks: int) -> tuple[float | None, int]:
    """A bots-only market of the pilot study's size: its closing price (None if untraded) and its trades."""
    features = claim_features(population, claim)
    if features is None:
        return None, 0
    trader = PopulationTrader(population, features, _PILOT.bots_cash_micros, 1_000_000, 0, _PILOT.bot_rate)
    pit = Pit(Book([0, 0], _PILOT.liquidity), [Crowd(trader)])
    for tick in range(1, ticks + 1):
        pit.fill_bots(tick)
    return pit.book.level if pit.trade_count else None, pit.trade_count
