from argparse import ArgumentParser
from dataclasses import asdict
from pathlib import Path
from typing import Any

from console.archive.replaying import replay_archive
from studies.commands import FileCommand


class Command(FileCommand):
    help = "From a study archive alone, replay every market and recompute every table. Exit 0 if all agree."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("archive", type=Path)
        parser.add_argument(
            "--out", type=Path, metavar="FOLDER", help="write the recomputed tables and figures"
        )
        parser.add_argument("--json", action="store_true")

    def handle(self, *args: Any, archive: Path, out: Path | None, **options: Any) -> None:
        with self.progress_bar("Replaying") as progress:
            report = replay_archive(archive, out, progress)
        if options["json"]:
            self.write_json(asdict(report))
            return
        self.stdout.write(
            f"{archive.name} replays. Files checked: {report.files}. Markets: {report.markets}, with the bots run "
            f"again in {report.markets_with_bots_rerun}. Trades: {report.trades}. Draws: {report.draws}. "
            f"Tables recomputed: {report.tables}."
        )
        for event in report.events_with_bots_not_rerun:
            self.stdout.write(
                f"Event {event} ran on another engine or NumPy version, so its bots' decisions were not checked."
            )
