from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from botengine.population.evolution import train
from markets.claims import read_claims_at
from studies.commands import FileCommand, at_least


class Command(FileCommand):
    help = "Evolve a population of bots on a table of claims with outcomes."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("claims", help="a table of claims with an outcome column")
        parser.add_argument("--out", required=True, type=Path, help="the population file to write")
        parser.add_argument("--seed", type=at_least(0), default=0)
        parser.add_argument("--credit", default="", help="who made the data; it is kept in the file")

    def handle(self, *args: Any, claims: str, out: Path, seed: int, credit: str, **options: Any) -> None:
        population = train(read_claims_at(claims), seed)
        population.record["credit"] = credit
        out.write_text(population.to_json(), encoding="utf-8")
        record = population.record
        self.stdout.write(
            f"Trained on {record['claims']} claims from {record['papers']} papers. Wrote {out}."
        )
