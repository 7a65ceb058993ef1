"""What the forecaster's commands share. Whoever runs them is the operator, so any server may be named."""

import json
import os
from argparse import ArgumentTypeError
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from botengine.forecaster import library
from botengine.forecaster.addresses import check_server_address, host_and_port
from botengine.forecaster.assembling import assemble
from botengine.forecaster.cases import EARLIEST, Case, read_cases
from botengine.forecaster.chat import ChatModel
from botengine.forecaster.ledgers import CommandLedger
from botengine.forecaster.local_model import LocalModel
from botengine.forecaster.models import MAX_CONCURRENCY
from botengine.forecaster.pipeline import Forecaster
from botengine.forecaster.prompting import Prompts, prompts_in
from botengine.forecaster.recipe import Recipe, recipe_from
from botengine.forecaster.server_model import ServerModel
from studies.commands import DataCommand, at_least
from studies.errors import Refused
from studies.limits import read_limited
from studies.money import UNIT, Micros, format_money
from studies.tables import cells
from studies.tables.reader import decode_text, read_table_at


def dollars(text: str) -> Micros:
    amount = cells.number(text.removeprefix("$"))
    if not 0 <= amount <= 10**6:
        raise ArgumentTypeError("must be between 0 and 1,000,000")
    return round(amount * UNIT)


def day(text: str) -> date:
    parsed = date.fromisoformat(text)
    if parsed < EARLIEST:
        raise ArgumentTypeError("must be in 1900 or later")
    return parsed


def bytes_at(path: Path) -> bytes:
    with path.open("rb") as file:
        return read_limited(file, path.name)


def json_at(path: Path) -> Any:
    try:
        return json.loads(decode_text(bytes_at(path), path.name))
    except (ValueError, RecursionError) as error:
        raise Refused(f"{path.name} is not JSON ({error}).") from None


def output_file(text: str) -> Path:
    """An argument type, so that a wrong path is found before the work and not after."""
    path = Path(text)
    if path.is_dir() or not path.parent.is_dir():
        raise ArgumentTypeError("must be a file in a folder that exists")
    return path


def save_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, indent=1) + "\n", encoding="utf-8")


class ForecastingCommand(DataCommand):
    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        add("questions", type=Path, help="a table of questions, or a ForecastBench question set")
        add("--claims", action="store_true", help="the table holds claims from papers")
        add("--model", required=True, help="its name on the server; with --local, a name or a folder")
        where = parser.add_mutually_exclusive_group(required=True)
        where.add_argument(
            "--server", metavar="URL", help="OpenAI-compatible; the key is in FORECASTER_API_KEY"
        )
        where.add_argument("--local", action="store_true", help="run the model or adapter in this process")
        add("--prices", nargs=2, type=dollars, metavar=("IN", "OUT"), help="dollars for a million tokens")
        add("--cap", type=dollars, default=5 * UNIT, help="the most dollars that this run may spend (5)")
        add("--thinks", action="store_true", help="it is a reasoning model")
        add("--concurrency", type=at_least(1, MAX_CONCURRENCY), default=4, help="calls at once (4)")
        add("--recipe", type=Path, help="a JSON file of settings, such as sweep writes")
        add("--prompts", type=Path, help="a folder of .txt prompts that replace or add to the shipped ones")
        add("--documents", type=Path, help="a table of your own documents: date, text, title, url")
        add("--on", type=day, metavar="YYYY-MM-DD", help="forecast every question as of this day")
        add("--limit", type=at_least(1), help="only the first so many questions")
        add("--json", action="store_true")

    def add_scoring_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--resolutions", type=Path, help="a ForecastBench resolution set")
        parser.add_argument("--training-cutoff", type=day, metavar="YYYY-MM-DD", help="the model's")

    def cases(self, options: dict[str, Any]) -> list[Case]:
        path, resolutions = options["questions"], options.get("resolutions")
        outcomes, name = (bytes_at(resolutions), resolutions.name) if resolutions else (b"", "")
        return read_cases(bytes_at(path), path.name, outcomes, name, are_claims=options["claims"])

    def recipe(self, options: dict[str, Any]) -> Recipe:
        path = options["recipe"]
        return recipe_from(json_at(path), path.name) if path else Recipe()

    @contextmanager
    def forecaster(self, options: dict[str, Any]) -> Iterator[Forecaster]:
        prompts = Prompts(prompts_in(options["prompts"]) if options["prompts"] else None)
        path = options["documents"]
        documents = (
            library.documents_in(read_table_at(path, library.REQUIRED, aliases=library.ALIASES))
            if path
            else []
        )
        ledger = CommandLedger(options["cap"])
        concurrency = 1 if options["local"] else options["concurrency"]
        try:
            with assemble(_model(options), prompts, documents, ledger, concurrency) as forecaster:
                yield forecaster
        finally:
            if ledger.spent_micros:
                self.note(f"This run spent {format_money(ledger.spent_micros, 'USD')}.")

    def note(self, text: str) -> None:
        self.stderr.write(text, style_func=str)

    def write_table(self, headings: list[str], rows: list[list[str]]) -> None:
        widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
        for row in (headings, *rows):
            self.stdout.write(
                "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
            )


def _model(options: dict[str, Any]) -> ChatModel:
    if options["local"]:
        return LocalModel(options["model"])
    if options["prices"] is None:
        raise Refused("Give --prices, so that the cap can hold. For a server of your own: --prices 0 0.")
    check_server_address(address := options["server"])
    input_price, output_price = options["prices"]
    key = os.environ.get("FORECASTER_API_KEY", "").strip()
    return ServerModel(
        address, options["model"], input_price, output_price, key, options["thinks"], [host_and_port(address)]
    )
