"""What every command shares: bad input ends in a message, not a traceback."""

import json
from argparse import ArgumentTypeError
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from django.core.management import BaseCommand, CommandError
from django.db import OperationalError

from studies.data_folder import open_data_folder
from studies.errors import Refused
from studies.models import Study
from studies.progress import Progress


def at_least(least: int, most: int = 2**63 - 1) -> Callable[[str], int]:
    """An argument type: a whole number within these limits."""

    def whole_number(text: str) -> int:
        if not least <= int(text) <= most:
            raise ArgumentTypeError(f"must be between {least} and {most}")
        return int(text)

    return whole_number


def numbered_study(number: int) -> Study:
    """The study with this number in the address of its pages. It opens the data folder."""
    open_data_folder()
    if study := Study.objects.filter(pk=number).first():
        return study
    known = "; ".join(f"{each.pk}: {each}" for each in Study.objects.order_by("-pk")[:20])
    raise Refused(f"There is no study {number}. The latest are: {known or 'none'}.")


class FileCommand(BaseCommand):
    """A command that needs no data folder."""

    requires_system_checks: Any = []

    def prepare(self) -> None:
        """Runs before `handle`."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            self.prepare()
            return super().execute(*args, **options)
        except Refused as refusal:
            raise CommandError(str(refusal)) from refusal
        except BrokenPipeError:
            raise SystemExit(1) from None
        except OSError as error:
            raise CommandError(f"{error.filename}: {error.strerror}" if error.filename else error) from error
        except OperationalError as error:
            raise CommandError(f"The database did not answer: {error}") from error

    def write_json(self, result: object) -> None:
        self.stdout.write(json.dumps(result, indent=2, allow_nan=False))

    @contextmanager
    def progress_bar(self, label: str) -> Iterator[Progress]:
        """The bar pulses until it is told how much is done."""
        from rich import console, progress

        stderr = console.Console(stderr=True)
        with progress.Progress(
            console=stderr, transient=True, redirect_stdout=False, disable=not stderr.is_terminal
        ) as bar:
            task = bar.add_task(label, total=None)
            yield lambda done: bar.update(task, total=1, completed=done)


class DataCommand(FileCommand):
    """A command that works on the installation's data."""

    def prepare(self) -> None:
        open_data_folder()
