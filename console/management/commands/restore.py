from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from console.backups import restore
from studies.commands import FileCommand


class Command(FileCommand):
    help = "Fill a new data folder, or an empty server, from a backup."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a zip written by `backup`")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with self.progress_bar("Restoring") as progress:
            restore(file, progress)
        self.stdout.write(f"Restored {file}.")
