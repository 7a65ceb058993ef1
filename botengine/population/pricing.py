"""Bots-only markets, on the live tick's own engine."""

from botengine.population.population import Population
from botengine.population.trader import PopulationTrader
from markets.claims import Claim
from markets.engine.lmsr import Book
from markets.engine.matching import Crowd, Pit
from markets.engine.sizing import Sizing, size_market

SHARE_MICROS = 1_000_000
ENDOWMENT_MICROS = 25 * SHARE_MICROS
PILOT_PEOPLE = 12
PILOT_TICKS = 7200


def default_sizing(people: int = PILOT_PEOPLE, ticks: int = PILOT_TICKS, bots_share: float = 0.5) -> Sizing:
    return size_market(people, ENDOWMENT_MICROS, SHARE_MICROS, bots_share, ticks)


def open_pit(population: Population | None, claim: Claim, sizing: Sizing, seed: int = 0) -> Pit:
    spec = population.spec_for(claim, sizing, SHARE_MICROS, seed) if population else None
    crowds = [Crowd(PopulationTrader(spec))] if isinstance(spec, dict) else []
    return Pit(Book([0, 0], sizing.liquidity, SHARE_MICROS), crowds)


def price_claim(
    population: Population, claim: Claim, ticks: int = PILOT_TICKS, people: int = PILOT_PEOPLE
) -> tuple[float | None, int]:
    """The closing price (None if untraded) and the trades, in a market sized for so many people."""
    pit = open_pit(population, claim, default_sizing(people, ticks))
    for tick in range(1, ticks + 1):
        pit.fill_bots(tick)
    return pit.book.level if pit.trade_count else None, pit.trade_count
