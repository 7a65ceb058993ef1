"""Can a trader who knows nothing make money out of the bots? Target: under 5% of the endowment on average.

    python -m benchmarks.money_pump [CLAIMS]

Scripted traders send one order a tick into real markets with the shipped bots. A share left at the close is
worth the bots-only price, or, given a table of claims, the claim's real outcome.
"""

import sys
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import product
from statistics import fmean

from botengine.population.population import shipped_population
from botengine.population.pricing import ENDOWMENT_MICROS, SHARE_MICROS, default_sizing, open_pit, price_claim
from markets.claims import Claim, read_claims_at
from markets.engine.contracts import NO, YES, Contract
from markets.engine.matching import Pit, Purse

TARGET = 0.05
# The pace is that of the whole event; by this tick every script has had its chance.
ACTIVE_TICKS = 600
EVENTS = [(2, 900), (2, 7200), (12, 900), (12, 7200), (100, 7200)]

Script = Callable[[Pit, Sequence[Purse]], Iterator[None]]
"""Trades, and yields at the end of each tick."""


def _repeat(pit: Pit, purse: Purse, side: Contract, shares: int, ticks: int) -> Iterator[None]:
    for _ in range(ticks):
        pit.fill_order(purse, side, shares)
        yield


def pump_and_dump(side: Contract, size: int, pause: int, pit: Pit, purses: Sequence[Purse]) -> Iterator[None]:
    yield from _repeat(pit, purses[0], side, 1, size)
    yield from [None] * pause
    yield from _repeat(pit, purses[0], side, -1, size)


def collude(side: Contract, size: int, pit: Pit, purses: Sequence[Purse]) -> Iterator[None]:
    """One buys, the other pushes the price further, and they leave in the same order."""
    for shares, purse in product((1, -1), purses):
        yield from _repeat(pit, purse, side, shares, size)


def follow_trend(memory: int, unwinds: bool, pit: Pit, purses: Sequence[Purse]) -> Iterator[None]:
    """Buy what the others have been buying. When they stop, hold it or sell it."""
    purse, moves, left_at = purses[0], [], 0.5
    while True:
        moves.append(pit.book.prices[1] - left_at)
        trend = sum(moves[-memory:])
        rising, falling = (YES, NO) if trend > 0 else (NO, YES)
        if trend:
            pit.fill_order(purse, *((falling, -1) if falling in purse.holdings else (rising, 1)))
        elif unwinds and purse.holdings:
            pit.fill_order(purse, next(iter(purse.holdings)), -1)
        left_at = pit.book.prices[1]
        yield


STRATEGIES: dict[str, tuple[int, list[list[Script]]]] = {
    "pump and dump": (
        1,
        [
            [partial(pump_and_dump, side, size, pause) for side in (YES, NO)]
            for size, pause in ((5, 0), (10, 60), (40, 0), (40, 120))
        ],
    ),
    "trend following": (1, [[partial(follow_trend, *terms)] for terms in product((1, 10), (False, True))]),
    "colluding pair": (2, [[partial(collude, side, size) for side in (YES, NO)] for size in (5, 30)]),
}
"""How many traders, and the variants. Knowing nothing, a variant picks each of its scripts equally often."""


def profit(script: Script, traders: int, claim: Claim, worth: float, people: int, ticks: int) -> float:
    """Per trader, as a share of the endowment."""
    pit = open_pit(shipped_population(), claim, default_sizing(people, ticks))
    purses = [Purse(number, ENDOWMENT_MICROS) for number in range(traders)]
    moves = script(pit, purses)
    for tick in range(1, ACTIVE_TICKS + 1):
        pit.fill_bots(tick)
        if next(moves, "done"):
            break
    held = fmean(
        worth * each.holdings.get(YES, 0) + (1 - worth) * each.holdings.get(NO, 0) for each in purses
    )
    return (fmean(each.cash_micros for each in purses) + held * SHARE_MICROS) / ENDOWMENT_MICROS - 1


def made_up_claims() -> list[tuple[Claim, float]]:
    """From the weakest evidence in the weakest field to the strongest in the strongest."""
    fields = ("Social Psychology", "Economics", "Cognitive Psychology")
    claims = [
        Claim(id="", p_value=p, sample_size=n, discipline=field)
        for p, n, field in product(("0.04", "0.01", "0.001", "1e-07"), (40, 300), fields)
    ]
    return [(claim, price_claim(shipped_population(), claim, 900)[0] or 0.5) for claim in claims]


def main(arguments: list[str]) -> None:
    if arguments:
        table = read_claims_at(arguments[0])
        claims = [(claim, y) for claim, y in zip(table.claims, table.outcomes, strict=True) if y is not None]
    else:
        claims = made_up_claims()
    print(f"Mean profit over {len(claims)} claims (and of the best variant); target under {TARGET:.0%}")
    print(f"{'people':>6}{'ticks':>7}" + "".join(f"{name:>20}" for name in STRATEGIES))
    for people, ticks in EVENTS:
        line = f"{people:6}{ticks:7}"
        for traders, variants in STRATEGIES.values():
            means = [
                fmean(
                    profit(script, traders, *claim, people, ticks) for script in scripts for claim in claims
                )
                for scripts in variants
            ]
            line += f"{fmean(means):+.1%} ({max(means):+.1%})".rjust(20)
        print(line)


if __name__ == "__main__":
    main(sys.argv[1:])
