"""How often the percentile plot's envelope holds calibrated forecasts, and catches others.

python -m benchmarks.calibration
"""

from markets.scoring.calibration import envelope
from markets.scoring.simulation import share_consistent

RUNS = 20_000
FORECASTS = 23


def main() -> None:
    print(
        f"{FORECASTS} forecasts, {RUNS:,} runs. Exact chance of staying inside: {envelope(FORECASTS).coverage:.2%}"
    )
    print(f"Calibrated, inside: {share_consistent(FORECASTS, 1, RUNS):.1%} (target: at least 95%)")
    print(
        f"Half the true spread, outside: {1 - share_consistent(FORECASTS, 0.5, RUNS):.1%} (target: at least 75%)"
    )
    print(f"Twice the true spread, outside: {1 - share_consistent(FORECASTS, 2, RUNS):.1%}")


if __name__ == "__main__":
    main()
