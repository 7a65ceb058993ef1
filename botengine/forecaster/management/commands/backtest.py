from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from botengine.forecaster.backtesting import COLUMNS, attempt_all, schedule, summarise, table_of
from botengine.forecaster.cases import ALL, SPLITS
from botengine.forecaster.command_line import ForecastingCommand, output_file, save_json


class Command(ForecastingCommand):
    help = "Score a language model on resolved questions, as of past dates, against the crowd."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        self.add_scoring_arguments(parser)
        parser.add_argument("--split", choices=[ALL, *SPLITS], default=ALL)
        parser.add_argument("--out", type=output_file, help="save every forecast, for select_examples")

    def handle(self, **options: Any) -> None:
        cases, recipe = self.cases(options), self.recipe(options)
        days = schedule(cases, options["split"], options["on"], options["limit"])
        with self.forecaster(options) as forecaster, self.progress_bar("Back-testing") as report:
            attempts = attempt_all(forecaster, recipe, days, report)
        summary = summarise(attempts, cases, options["training_cutoff"]) | {"recipe": asdict(recipe)}
        if options["out"]:
            save_json(options["out"], summary | {"attempts": [attempt.as_json() for attempt in attempts]})
        for warning in summary["warnings"]:
            self.note(f"Warning: {warning}")
        if options["json"]:
            return self.write_json(summary)
        self.stdout.write(
            "{questions} questions, {forecasts} forecasts, {failures} failed. Brier (accuracy):".format(
                **summary
            )
        )
        self.write_table(
            ["Cases", "Questions", *map(str, COLUMNS.values())],
            [
                [label, str(count), *map(_shown, cells)]
                for label, count, cells in table_of(summary["selections"])
            ],
        )


def _shown(scores: dict[str, Any] | None) -> str:
    return f"{scores['brier']:.3f} ({scores['accuracy']:.0%})" if scores else "-"
