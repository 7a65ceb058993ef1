"""What the two import commands share."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from studies.commands import FileCommand, at_least, numbered_study
from studies.errors import Refused
from studies.models import Study


class ImportCommand(FileCommand):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--check", action="store_true", help="only show what is in the file")
        parser.add_argument(
            "--study", type=at_least(1), help="the number in the address of the study's pages"
        )
        parser.add_argument("--json", action="store_true")

    def study_from(self, options: dict[str, Any]) -> Study | None:
        """None for a check, which needs no data folder."""
        if options["check"]:
            return None
        if not options["study"]:
            raise Refused("Give --study to import the file, or --check to see what is in it.")
        return numbered_study(options["study"])
