from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from markets.results.drawing import reliability_diagram, save_figure
from markets.results.score_tables import comparisons_table, scores_table
from markets.results.terminal import as_text
from markets.scoring.forecasts import REQUIRED_COLUMNS, Forecasts, read_forecasts
from studies.commands import FileCommand, at_least
from studies.tables.reader import read_table_at


class Command(FileCommand):
    help = (
        "Score yes/no forecasts: a table with id, outcome and a column of probabilities for each forecaster."
    )

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("forecasts", type=Path)
        parser.add_argument("--json", action="store_true")
        parser.add_argument(
            "--empty-as-half", action="store_true", help="count an empty cell as 0.5, not as no forecast"
        )
        parser.add_argument(
            "--plot", type=Path, metavar="FILE", help="reliability diagrams: .svg, .pdf or .png"
        )
        parser.add_argument("--seed", type=at_least(0, 2**32 - 1), default=0, help="for the bootstrap")

    def handle(self, *args: Any, **options: Any) -> None:
        with self.progress_bar("Scoring"):
            table = read_table_at(options["forecasts"], REQUIRED_COLUMNS)
            forecasts = read_forecasts(table, options["empty_as_half"], options["seed"])
            if options["plot"]:
                save_figure(reliability_diagram(forecasts), options["plot"])
            result = _summary(forecasts) if options["json"] else _tables(forecasts)
        if forecasts.unresolved:
            self.stderr.write(f"Rows left out because they have no outcome: {forecasts.unresolved}.")
        if forecasts.ignored_columns:
            self.stderr.write(f"Columns with no numbers, not scored: {', '.join(forecasts.ignored_columns)}.")
        if isinstance(result, str):
            self.stdout.write(result)
        else:
            self.write_json(result)


def _tables(forecasts: Forecasts) -> str:
    tables = [scores_table(forecasts, "Scores")]
    if pairs := forecasts.all_pairs():
        tables.append(comparisons_table(forecasts, pairs, "Comparisons"))
    return "\n".join(map(as_text, tables))


def _summary(forecasts: Forecasts) -> dict[str, Any]:
    return {
        "forecasters": {name: asdict(scores) for name, scores in forecasts.scores().items()},
        "baselines": {name: asdict(scores) for name, scores in forecasts.baseline_scores().items()},
        "pairs": [{"a": a, "b": b, **asdict(forecasts.compare(a, b))} for a, b in forecasts.all_pairs()],
        "empty_cells": "counted as 0.5" if forecasts.empty_as_half else "left out",
        "unresolved": forecasts.unresolved,
    }
