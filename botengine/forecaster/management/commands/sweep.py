from typing import Any

from django.core.management import CommandParser

from botengine.forecaster.command_line import ForecastingCommand, output_file, save_json
from botengine.forecaster.sweeping import sweep, usual_choices


def names(text: str) -> tuple[str, ...]:
    return tuple(text.split("+"))


class Command(ForecastingCommand):
    help = "Choose the forecaster's prompts, article count and ensemble on the validation split."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        self.add_scoring_arguments(parser)
        parser.add_argument("--out", type=output_file, help="save the chosen recipe, for --recipe")
        tried = parser.add_argument_group("values to try (all the usual ones, unless given; a+b uses both)")
        tried.add_argument("--query-prompts", nargs="*", type=names)
        tried.add_argument("--summary-prompts", nargs="*", dest="summary_prompt")
        tried.add_argument("--articles", nargs="*", type=int)
        tried.add_argument("--reasoning-prompts", nargs="*", type=names)
        tried.add_argument("--ensembles", nargs="*", dest="ensemble")

    def handle(self, **options: Any) -> None:
        cases, recipe = self.cases(options), self.recipe(options)
        with self.forecaster(options) as forecaster, self.progress_bar("Sweeping") as report:
            choices = {
                name: usual if options[name] is None else options[name]
                for name, usual in usual_choices(forecaster.prompts).items()
            }
            result = sweep(
                forecaster,
                recipe,
                cases,
                choices,
                options["training_cutoff"],
                options["on"],
                options["limit"],
                report,
            )
        if options["out"]:
            save_json(options["out"], result["recipe"])
        for warning in result["warnings"]:
            self.note(f"Warning: {warning}")
        if options["json"]:
            return self.write_json(result)
        self.stdout.write(
            "{questions} validation questions, {forecasts} forecasts for each value.".format(**result)
        )
        self.write_table(
            ["Setting", "Value", "Failures", "Compared", "Brier", ""],
            [
                [
                    *(str(row[column]) for column in ("setting", "value", "failures", "compared")),
                    "-" if row["brier"] is None else f"{row['brier']:.3f}",
                    "chosen" if row["chosen"] else "",
                ]
                for row in result["trials"]
            ],
        )
