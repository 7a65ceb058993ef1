"""Time each command, start-up included, on small made-up input and on input a hundred times larger.

python -m benchmarks.commands
"""

import json
import os
import tempfile
import threading
from pathlib import Path

import numpy as np

from benchmarks.forecaster import Server, SlowModel
from benchmarks.installation import seconds_of_command
from benchmarks.samples import made_up_claims, table, words, write_paper
from benchmarks.surveys import page_of_questions

LEVELS = [0.01, 0.025, *np.arange(1, 20) / 20, 0.975, 0.99]


def write_inputs(folder: Path, scale: int) -> None:
    dice = np.random.default_rng(scale)
    chances = dice.random((20 * scale, 3)).round(2)
    pages = [{"questions": page_of_questions(page)} for page in range(scale)]
    survey = {"flow": [{"type": "block", "id": "all", "pages": pages}]}
    times = [f"{n // 720:02}:{n // 12 % 60:02}:{n % 12 * 5:02}.000" for n in range(40 * scale + 1)]
    cues = [f"{times[n]} --> {times[n + 1]}\n{'AB'[n % 2]}: {words(dice, 12)}" for n in range(40 * scale)]
    quantiles = [[n, "quantile", level, 10 * level] for n in range(20 * scale) for level in LEVELS]
    splits = ["train", "validation"]
    questions = [[n, words(dice, 9), "2020-01-01", 0.4, n % 3 // 2, splits[n % 2]] for n in range(2 * scale)]
    files = {
        "claims.csv": made_up_claims(40 * scale, scale),
        "new.csv": made_up_claims(4 * scale, 0),
        "forecasts.csv": table(
            ["id", "outcome", "a", "b", "c"],
            ([n, int(dice.random() < row[0]), *row] for n, row in enumerate(chances)),
        ),
        "hub.csv": table(["location", "output_type", "output_type_id", "value"], quantiles),
        "truth.csv": table(["location", "value"], enumerate(10 * dice.random(20 * scale))),
        "survey.json": json.dumps({"format": "hybridmarket-survey/1", "name": "Survey", **survey}).encode(),
        "talk.vtt": "\n\n".join(["WEBVTT", *cues]).encode(),
        "codes.csv": table(["code", "definition"], ([f"c{n}", words(dice, 9)] for n in range(20 * scale))),
        "questions.csv": table(["id", "question", "crowd_date", "crowd", "outcome", "split"], questions),
    }
    for name, content in files.items():
        (folder / name).write_bytes(content)
    write_paper(folder / "paper.pdf", scale)


def commands(scale: int, model: str) -> dict[str, str]:
    """By what the large run works on."""
    return {
        "nothing": "--help",
        "1,400 traders, 600 ticks": f"rehearse --traders {14 * scale} --ticks 600 --json",
        "that event": "audit",
        "that study": "archive 1 --out study.zip",
        "its archive": "replay study.zip",
        "its data folder": "backup backup.zip",
        "that backup": "restore backup.zip",
        "4,000 claims": "train_bots claims.csv --out bots.json",
        "400 claims": "price_claims bots.json new.csv",
        "100 pages": "extract_features paper.pdf --json",
        "2,000 claims, 3 forecasters": "score forecasts.csv --json",
        "2,000 forecasts of 23 quantiles": "calibrate hub.csv --truth truth.csv --json",
        "1,000 questions": "import_survey survey.json --check --json",
        "4,000 cues": "import_transcript talk.vtt --check --json",
        "2,000 codes": "import_coding codes.csv --check --json",
        "200 questions, 100 ms a call": f"forecast questions.csv {model}",
        "the same": f"backtest questions.csv {model} --split all --out run.json",
        "half of them": f"sweep questions.csv {model}",
        "that run": "select_examples run.json --out examples.jsonl",
    }


def measure(scale: int, model: str) -> dict[str, float]:
    seconds = {}
    with tempfile.TemporaryDirectory() as name:
        write_inputs(Path(name), scale)
        for work, command in commands(scale, model).items():
            home = "restored" if command.startswith("restore") else "home"
            os.environ["HYBRIDMARKET_HOME"] = str(Path(name) / home)
            seconds[f"{command.split()[0]}: {work}"] = seconds_of_command(*command.split(), cwd=name)
    return seconds


def main() -> None:
    for name in ("DATABASE_URL", "REDIS_URL"):
        os.environ.pop(name, None)
    with Server(("127.0.0.1", 0), SlowModel) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        model = f"--server http://127.0.0.1:{server.server_port}/v1 --model stand-in --prices 0 0"
        small, large = measure(1, model), measure(100, model)
        server.shutdown()
    for label, seconds in large.items():
        print(f"{small[label]:5.1f} {seconds:5.1f} s  {label}")


if __name__ == "__main__":
    main()
