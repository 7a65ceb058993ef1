"""The time to train, to price and to read a paper, on made-up data of real size.

python -m benchmarks.bots_speed
"""

import io
import itertools
import os
import string
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np

from botengine.population.training import train
from markets.claims import read_claims, read_claims_at
from studies.tables.writer import write_csv

TRAINING_CLAIMS = 1463
PRICED_CLAIMS = 103
PAGES = 30
_WORDS = np.array(["".join(letters) for letters in itertools.product(string.ascii_lowercase[:8], repeat=4)])
_HEADER = ["id", "doi", "title", "journal", "discipline", "claim", "sample_size", "p_value", "outcome"]


def made_up_claims(count: int, seed: int) -> bytes:
    random, file, rows = np.random.default_rng(seed), io.StringIO(), []

    def words(length: int) -> str:
        return " ".join(_WORDS[random.zipf(1.2, length) % len(_WORDS)])

    for number in range(count):
        if number % 3 == 0:
            paper = [f"10.5555/{seed}.{number}", words(10), words(3), str(_WORDS[random.integers(9)])]
        t, n = 2 + random.exponential(1.5), int(random.integers(20, 400))
        claim = f"{words(35)}, t({n - 2}) = {t:.2f}, p < .05."
        rows.append([number, *paper, claim, n, "< 0.05", int(random.random() < t / 6)])
    write_csv(file, _HEADER, rows)
    return file.getvalue().encode()


def write_paper(path: Path) -> None:
    import matplotlib
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    line = "Participants who had been primed rated the 12 targets as warmer than the other 48 students did"
    text = "\n".join(f"{line}, t({40 + n}) = 2.{n}, p < .05." if n % 8 == 4 else line for n in range(55))
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for _ in range(PAGES):
            figure = Figure(figsize=(8.5, 11))
            figure.text(0.03, 0.03, text, size=8)
            pdf.savefig(figure)


def time_of_command(*arguments: object) -> str:
    """Start-up included."""
    start, before = time.perf_counter(), sum(os.times()[2:4])
    manage = Path(__file__).parent.parent / "manage.py"
    subprocess.run([sys.executable, manage, *map(str, arguments)], check=True, capture_output=True)
    return f"{time.perf_counter() - start:.1f} s, {sum(os.times()[2:4]) - before:.1f} s of CPU"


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
        write_paper(paper)
        for label, target, arguments in (
            (f"train_bots, {TRAINING_CLAIMS:,} claims", 30, ["train_bots", known, "--out", bots]),
            (f"price_claims, {PRICED_CLAIMS} claims of 7,200 ticks", 10, ["price_claims", bots, new]),
            (f"extract_features, {PAGES} pages", 3, ["extract_features", paper, "--json"]),
        ):
            print(f"{label}: {time_of_command(*arguments)} (target {target} s)")
        # So that the next figures leave out loading SciPy.
        train(read_claims_at(new), with_scores=False)
    small, large = cost_of_training(TRAINING_CLAIMS), cost_of_training(10 * TRAINING_CLAIMS)
    print(f"Ten times the rows: {large[0] / small[0]:.1f} times the time ({large[0]:.1f} s), ", end="")
    print(f"{large[1] / small[1]:.1f} times the memory ({large[1]:.0f} MB); target about 10")


if __name__ == "__main__":
    main()
