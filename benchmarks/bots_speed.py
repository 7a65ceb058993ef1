"""The time to train, to price and to read a paper, on made-up data of real size.

python -m benchmarks.bots_speed
"""

import io
import tempfile
import time
import tracemalloc
from pathlib import Path

import config  # noqa: F401 (NumPy gets the threads that it has in the product)
from benchmarks.installation import seconds_of_command
from benchmarks.samples import made_up_claims, write_paper
from botengine.population.training import train
from markets.claims import read_claims, read_claims_at

TRAINING_CLAIMS = 1463
PRICED_CLAIMS = 103
PAGES = 30


def cost_of_training(claims: int) -> tuple[float, float]:
    """Seconds of CPU and peak megabytes for one population; its card repeats that work ten times."""
    table = read_claims(io.BytesIO(made_up_claims(claims, 0)), "made-up.csv")
    start = time.process_time()
    train(table, with_scores=False)
    seconds = time.process_time() - start
    tracemalloc.start()
    train(table, with_scores=False)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return seconds, peak / 2**20


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        known, new, bots, paper = (Path(name) / each for each in ("a.csv", "b.csv", "bots.json", "paper.pdf"))
        known.write_bytes(made_up_claims(TRAINING_CLAIMS, 0))
        new.write_bytes(made_up_claims(PRICED_CLAIMS, 1))
        write_paper(paper, PAGES)
        for label, target, arguments in (
            (f"train_bots, {TRAINING_CLAIMS:,} claims", 30, ["train_bots", known, "--out", bots]),
            (f"price_claims, {PRICED_CLAIMS} claims of 7,200 ticks", 10, ["price_claims", bots, new]),
            (f"extract_features, {PAGES} pages", 3, ["extract_features", paper, "--json"]),
        ):
            print(f"{label}: {seconds_of_command(*arguments):.1f} s (target {target} s)")
        # So that the next figures leave out loading SciPy.
        train(read_claims_at(new), with_scores=False)
    small, large = cost_of_training(TRAINING_CLAIMS), cost_of_training(10 * TRAINING_CLAIMS)
    print(f"Ten times the rows: {large[0] / small[0]:.1f} times the time ({large[0]:.1f} s), ", end="")
    print(f"{large[1] / small[1]:.1f} times the memory ({large[1]:.0f} MB); target about 10")


if __name__ == "__main__":
    main()
