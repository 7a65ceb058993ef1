from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any, cast

from botengine.population.population import MAX_FILE_BYTES, Population
from botengine.population.pricing import PILOT_TICKS, price_claim
from markets.claims import read_claims_at
from studies.commands import FileCommand, at_least
from studies.limits import read_limited
from studies.tables.writer import write_csv


class Command(FileCommand):
    help = "Run a bots-only market on each claim, and print id,price,trades as CSV."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("population", type=Path)
        parser.add_argument("claims")
        parser.add_argument("--ticks", type=at_least(1, 10_000_000), default=PILOT_TICKS)

    def handle(self, *args: Any, population: Path, claims: str, ticks: int, **options: Any) -> None:
        with population.open("rb") as file:
            bots = Population.from_json(read_limited(file, population.name, MAX_FILE_BYTES), population.name)
        table = read_claims_at(claims, with_outcomes=False)
        rows = []
        with self.progress_bar("Pricing") as progress:
            for claim in table.claims:
                price, trades = price_claim(bots, claim, ticks)
                rows.append((claim.id, None if price is None else round(price, 6), trades))
                progress(len(rows) / len(table.claims))
        write_csv(cast(IO[str], self.stdout), ["id", "price", "trades"], rows)
        if known := sum(map(bots.was_trained_on, table.claims)):
            self.stderr.write(
                f"{known} claims are from papers that the bots were trained on, so have no price."
            )
