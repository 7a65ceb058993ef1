from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from botengine.forecaster.command_line import json_at, output_file
from botengine.forecaster.examples import FEWEST_EXAMPLES, MARGIN, select_examples
from studies.commands import FileCommand
from studies.errors import Refused
from studies.tables.cells import probability


class Command(FileCommand):
    help = "Write a back-test's best reasonings on the train split as chat JSONL, for fine-tuning."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("backtest", type=Path, help="a file from backtest --out")
        parser.add_argument("--out", type=output_file, required=True)
        parser.add_argument(
            "--margin", type=probability, default=MARGIN, help="the most distance from the crowd"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, backtest: Path, out: Path, margin: float, **options: Any) -> None:
        try:
            selection = select_examples(json_at(backtest)["attempts"], margin)
        except (KeyError, TypeError, ValueError):
            raise Refused(f"{backtest.name} is not a file that backtest --out wrote.") from None
        if not selection.candidates:
            raise Refused(f"{backtest.name} has no forecast on the train split with a crowd value beside it.")
        out.write_text(selection.as_jsonl(), encoding="utf-8")
        count = len(selection.examples)
        if count < FEWEST_EXAMPLES:
            self.stderr.write(
                f"Warning: fewer than {FEWEST_EXAMPLES} examples are too few to train on. "
                "Back-test more questions or samples, or widen --margin.",
                style_func=str,
            )
        if options["json"]:
            self.write_json({"selected": count, "candidates": selection.candidates, "margin": margin})
        else:
            self.stdout.write(
                f"Selected {count} of {selection.candidates} reasonings, at a margin of {margin:g}."
            )
