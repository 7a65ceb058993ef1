"""How long work says how far it has got, to a command's bar or a job's page."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Told how much is done, from 0 to 1."""


def ignore_progress(done: float) -> None:
    """The default for callers that show none."""
