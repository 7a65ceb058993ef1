"""Made-up input files of any size."""

import io
import itertools
import string
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from studies.tables.writer import write_csv

_WORDS = np.array(["".join(letters) for letters in itertools.product(string.ascii_lowercase[:8], repeat=4)])
_HEADER = ["id", "doi", "title", "journal", "discipline", "claim", "sample_size", "p_value", "outcome"]


def words(random: np.random.Generator, length: int) -> str:
    return " ".join(_WORDS[random.zipf(1.2, length) % len(_WORDS)])


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> bytes:
    write_csv(file := io.StringIO(), header, rows)
    return file.getvalue().encode()


def made_up_claims(count: int, seed: int, with_outcomes: bool = True) -> bytes:
    random, rows = np.random.default_rng(seed), []
    for number in range(count):
        if number % 3 == 0:
            paper = [
                f"10.5555/{seed}.{number}",
                words(random, 10),
                words(random, 3),
                str(_WORDS[random.integers(9)]),
            ]
        t, n = 2 + random.exponential(1.5), int(random.integers(20, 400))
        claim = f"{words(random, 35)}, t({n - 2}) = {t:.2f}, p < .05."
        outcome = int(random.random() < t / 6)
        rows.append([number, *paper, claim, n, "< 0.05", outcome if with_outcomes else ""])
    return table(_HEADER, rows)


def write_paper(path: Path, pages: int) -> None:
    import matplotlib
    from matplotlib.backends.backend_pdf import PdfPages
    from matplotlib.figure import Figure

    line = "Participants who had been primed rated the 12 targets as warmer than the other 48 students did"
    text = "\n".join(f"{line}, t({40 + n}) = 2.{n}, p < .05." if n % 8 == 4 else line for n in range(55))
    with matplotlib.rc_context({"pdf.fonttype": 42}), PdfPages(path) as pdf:
        for _ in range(pages):
            figure = Figure(figsize=(8.5, 11))
            figure.text(0.03, 0.03, text, size=8)
            pdf.savefig(figure)
