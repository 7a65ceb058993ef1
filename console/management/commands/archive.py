from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from console.archive.selecting import Choices
from console.archive.writing import write_archive
from studies.commands import FileCommand, at_least, numbered_study
from studies.errors import Refused


class Command(FileCommand):
    help = "Write a study's data and results to one zip, de-identified and fit to publish."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("study", type=at_least(1), help="its id, as in the address /studies/ID/")
        parser.add_argument("--out", required=True, type=Path, metavar="FILE")
        parser.add_argument(
            "--free-text", action="store_true", help="add the words of those who agreed to sharing"
        )
        parser.add_argument(
            "--for-team", action="store_true", help="keep the study's pseudonyms; not for sharing"
        )

    def handle(
        self, *args: Any, study: int, out: Path, free_text: bool, for_team: bool, **options: Any
    ) -> None:
        found = numbered_study(study)
        if out.exists() or not out.parent.is_dir():
            raise Refused(f"{out} already exists, or its folder does not. Choose another name.")
        with self.progress_bar("Archiving") as progress:
            write_archive(found, out, Choices(for_team, free_text), by=None, progress=progress)
        self.stdout.write(str(out))
