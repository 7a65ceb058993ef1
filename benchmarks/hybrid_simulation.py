"""Bots-only, humans-only and hybrid markets, with SIMULATED people who hold real survey beliefs.

    python -m benchmarks.hybrid_simulation CLAIMS SURVEY

SURVEY is the pooled replication markets' `All Survey Data.csv`; CLAIMS has their findings, as `RPP-1` and so on.
A scripted person looks at a market now and then, and trades one share towards a belief that never changes.
"""

import argparse
from collections import defaultdict

import numpy as np

from botengine.population.cases import Cases
from botengine.population.population import shipped_population
from botengine.population.pricing import ENDOWMENT_MICROS, PILOT_PEOPLE, default_sizing, open_pit
from markets import scoring
from markets.claims import Claim, read_claims_at
from markets.engine.contracts import NO, YES
from markets.engine.matching import Purse
from markets.engine.sampling import Sampler
from studies.tables import cells
from studies.tables.reader import read_table_at

LOOKS = 30
INDIFFERENCE = 0.02
ARMS = ("bots only", "humans only", "hybrid")
# People in a market (None for every respondent), ticks, the bots' share of the money, and draws of the people.
SCENARIOS = [
    (None, 7200, 0.5, 1),
    (PILOT_PEOPLE, 7200, 0.5, 3),
    (PILOT_PEOPLE, 900, 0.5, 3),
    (PILOT_PEOPLE, 900, 0.25, 3),
    (PILOT_PEOPLE, 900, 0.75, 3),
    (2, 900, 0.5, 3),
]


def closing_price(
    arm: str, claim: Claim, beliefs: list[float], ticks: int, bots_share: float, seed: int
) -> float:
    population = None if arm == "humans only" else shipped_population()
    pit = open_pit(population, claim, default_sizing(len(beliefs), ticks, bots_share), seed)
    purses = [Purse(number, ENDOWMENT_MICROS) for number in range(len(beliefs))]
    looks = Sampler(2**100 + seed, len(beliefs), LOOKS / ticks)
    for tick in range(1, ticks + 1):
        pit.fill_bots(tick)
        for person in looks.at(tick) if arm != "bots only" else ():
            edge = beliefs[person] - pit.book.prices[1]
            if abs(edge) > INDIFFERENCE:
                cheap, dear = (YES, NO) if edge > 0 else (NO, YES)
                pit.fill_order(
                    purses[person], *((dear, -1) if dear in purses[person].holdings else (cheap, 1))
                )
    return pit.book.level


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("claims")
    parser.add_argument("survey")
    options = parser.parse_args()
    table = read_claims_at(options.claims)
    cases = Cases.of(table.claims, table.outcomes)
    beliefs = defaultdict(list)
    for row in read_table_at(options.survey, ["project", "finding_id", "response"]).rows:
        finding = f"{row.text('project')}-{row.text('finding_id')}"
        beliefs[finding].append(cells.probability(row.text("response")))
    if unknown := [claim.id for claim in cases.claims if claim.id not in beliefs]:
        parser.error(f"the survey has no beliefs about {unknown[0]}")
    print(f"SIMULATED people, holding {sum(len(beliefs[c.id]) for c in cases.claims):,} survey beliefs")
    print(
        "Brier (AUC) of: " + ", ".join(ARMS) + "; then hybrid's Brier less each other's, with 95% intervals"
    )
    for people, ticks, bots_share, draws in SCENARIOS:
        prices = np.empty((draws, len(cases), len(ARMS)))
        for draw, number in np.ndindex(draws, len(cases)):
            claim, seed = cases.claims[number], draw * len(cases) + number
            crowd = np.random.default_rng(seed).permutation(beliefs[claim.id])[:people].tolist()
            prices[draw, number] = [closing_price(arm, claim, crowd, ticks, bots_share, seed) for arm in ARMS]
        errors = ((prices - cases.outcomes[:, None]) ** 2).mean(axis=0)
        line = f"{people or 'all':>3} people {ticks:5} ticks, bots {bots_share:.0%}:"
        for arm in range(len(ARMS)):
            auc = np.mean([scoring.auc(each[:, arm], cases.outcomes) for each in prices])
            line += f"  {errors[:, arm].mean():.3f} ({auc:.2f})"
        for gap in (errors[:, [2]] - errors[:, :2]).T:
            low, high = scoring.mean_interval(gap, cases.papers) or (np.nan, np.nan)
            line += f"  {gap.mean():+.3f} ({low:+.3f} to {high:+.3f})"
        print(line, flush=True)


if __name__ == "__main__":
    main()
