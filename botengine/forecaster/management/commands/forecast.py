import io
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from django.core.management import CommandParser
from django.utils import timezone

from botengine.forecaster.command_line import ForecastingCommand
from botengine.forecaster.pipeline import Task
from botengine.forecaster.problem import Problem
from studies.errors import Refused
from studies.money import UNIT
from studies.tables.writer import write_csv


class Command(ForecastingCommand):
    help = "Forecast yes/no questions or claims with a language model."

    def add_arguments(self, parser: CommandParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--papers", type=Path, help="a folder of the claims' papers, each named ID.pdf")

    def handle(self, **options: Any) -> None:
        today, recipe = options["on"] or timezone.localdate(), self.recipe(options)
        files = options["papers"].iterdir() if options["papers"] else []
        papers = {path.stem: path for path in files if path.suffix.lower() == ".pdf"}
        problems = [_with_paper(case.problem, papers) for case in self.cases(options)[: options["limit"]]]
        with self.forecaster(options) as forecaster, self.progress_bar("Forecasting") as report:
            made = forecaster.forecast([Task(problem, today, today, recipe) for problem in problems], report)
        for trouble in dict.fromkeys(trouble for each in made for trouble in each.troubles):
            self.note(f"Warning: {trouble}")
        if options["json"]:
            self.write_json(
                {"forecasts": [{**asdict(each), "cost": each.cost_micros / UNIT} for each in made]}
            )
        else:
            rows = [
                (each.id, each.probability, len(each.articles_used), each.cost_micros / UNIT, each.failure)
                for each in made
            ]
            write_csv(table := io.StringIO(), ["id", "probability", "articles", "cost", "failure"], rows)
            self.stdout.write(table.getvalue())
        if all(each.probability is None for each in made):
            raise Refused("No forecast was made.")


def _with_paper(problem: Problem, papers: dict[str, Path]) -> Problem:
    if not (path := papers.get(problem.id)):
        return problem
    from botengine.features.paper_text import read_pdf

    with path.open("rb") as file:
        return replace(problem, paper_text=read_pdf(file, path.name).text)
