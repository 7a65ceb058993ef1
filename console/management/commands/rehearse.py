from argparse import ArgumentParser
from typing import Any

from console.demo_claims import DEMO_CLAIMS
from console.models import Skill
from console.rehearsal import choose_claims, rehearse, summarise
from markets.claims import read_claims_at
from studies.commands import DataCommand, at_least
from studies.errors import Refused


class Command(DataCommand):
    help = "Run a whole event with scripted participants on a fast clock. No real money is involved."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--claims", help="a table of claims (default: the demonstration's four)")
        parser.add_argument("--markets", type=at_least(1), default=4)
        parser.add_argument("--traders", type=at_least(0), default=14)
        parser.add_argument("--ticks", type=at_least(1, most=2**31 - 1), default=7200)
        parser.add_argument("--seed", type=at_least(0), default=0)
        parser.add_argument("--skill", choices=Skill.values, default=Skill.GUESSING.value)
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, markets: int, traders: int, ticks: int, seed: int, **options: Any) -> None:
        if options["claims"]:
            claims = choose_claims(read_claims_at(options["claims"]), markets, seed)
        elif markets > len(DEMO_CLAIMS):
            raise Refused(f"For more than {len(DEMO_CLAIMS)} markets, give a table with --claims.")
        else:
            claims = DEMO_CLAIMS[:markets]
        with self.progress_bar("Trading") as progress:
            summary = summarise(rehearse(claims, traders, ticks, seed, progress, options["skill"]))
        if options["json"]:
            self.write_json(summary)
            return
        for market in summary["markets"]:
            hybrid, bots = (
                "no forecast" if price is None else f"{price:.0%}"
                for price in (market["hybrid_price"], market["bots_price"])
            )
            self.stdout.write(f"{market['id']}: hybrid {hybrid}, bots only {bots}")
        self.stdout.write(f"Paying market: {summary['paying_market']}")
        for payout in summary["payouts"]:
            self.stdout.write(f"{payout['participant']}: ${payout['total']:.2f}")
