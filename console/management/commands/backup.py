from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from console.backups import back_up
from studies.commands import FileCommand


class Command(FileCommand):
    help = "Write the database and the uploads to one zip. It holds identities: keep it private."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="the zip to write")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        with self.progress_bar("Backing up") as progress:
            back_up(file, progress)
        self.stdout.write(f"Wrote {file}.")
