"""How well do the bots forecast claims that they were not trained on?

    python -m benchmarks.bots_accuracy TRAIN TEST [--design published]

Trains with five seeds and runs a 7,200-tick bots-only market on each test claim. An untraded one scores as .5.
Targets: Brier at most .205, AUC at least .77, trades in 95% of the markets.
"""

import argparse

import numpy as np

from botengine.population.cases import Cases
from botengine.population.pricing import price_claim
from botengine.population.training import train
from markets import scoring
from markets.claims import read_claims_at

SEEDS = 5


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("train")
    parser.add_argument("test")
    parser.add_argument("--design", choices=["default", "published"], default="default")
    options = parser.parse_args()
    table, held_out = read_claims_at(options.train), read_claims_at(options.test)
    test = Cases.of(held_out.claims, held_out.outcomes)
    prices = np.empty((SEEDS, len(test)))
    for seed in range(SEEDS):
        population = train(table, seed, options.design, with_scores=False)
        prices[seed] = np.array([price_claim(population, claim)[0] for claim in test.claims], dtype=float)
    said = np.nan_to_num(prices, nan=0.5)
    runs = [scoring.score(each, test.outcomes, test.papers) for each in said]
    for name in ("brier", "auc", "accuracy"):
        values = [getattr(run, name) for run in runs]
        low, high = np.mean([run.intervals[name] for run in runs], axis=0)
        print(
            f"{name:9}{np.mean(values):.3f}  95% interval {low:.3f} to {high:.3f}"
            f"  seeds {min(values):.3f} to {max(values):.3f}"
        )
    print(f"traded   {np.isfinite(prices).mean():.1%} of {len(test)} markets")
    rate = Cases.of(table.claims, table.outcomes).base_rate
    print(f"The training base rate scores {scoring.brier([rate] * len(test), test.outcomes):.3f}")


if __name__ == "__main__":
    main()
