from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from botengine.population.population import Design
from botengine.population.record import Card
from botengine.population.training import train
from markets.claims import read_claims_at
from studies.commands import FileCommand, at_least
from studies.errors import Refused


class Command(FileCommand):
    help = "Evolve a population of bots on a table of claims with outcomes, and print its model card."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("claims", help="a table of claims with an outcome column, or FReD's file")
        parser.add_argument("--out", required=True, type=Path, help="the population file to write")
        parser.add_argument("--seed", type=at_least(0), default=0)
        parser.add_argument("--design", choices=["default", "published"], default="default")
        parser.add_argument("--credit", default="", help="who made the data; it is kept in the file")

    def handle(
        self, *args: Any, claims: str, out: Path, seed: int, design: Design, credit: str, **options: Any
    ) -> None:
        table = read_claims_at(claims)
        if not out.parent.is_dir() or out.is_dir() or out.resolve() == Path(claims).resolve():
            raise Refused(f"--out {out} must name a file of its own, in a folder that exists.")
        with self.progress_bar("Training") as progress:
            population = train(table, seed, design, credit, progress)
        out.write_text(population.to_json(), encoding="utf-8")
        self._print_card(population.card)
        self.stdout.write(f"Wrote {out}.")

    def _print_card(self, card: Card) -> None:
        write = self.stdout.write
        write(f"Trained on {card.claims} claims from {card.papers} papers.")
        write(f"Features: {', '.join(card.known)}")
        for title, held_out in (("papers", card.by_paper), ("disciplines", card.by_discipline)):
            if held_out is None:
                continue
            write(f"\n{'Held-out ' + title:24}Brier    AUC  Traded")
            for name in ("bots", "logistic", "base_rate"):
                marks = getattr(held_out, name)
                auc = "-" if marks.auc is None else f"{marks.auc:.3f}"
                write(f"  {name.replace('_', ' '):22}{marks.brier:.3f}{auc:>7}{marks.coverage:8.0%}")
        write("")
