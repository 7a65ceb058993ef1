"""Python's garbage collector, whose full passes would otherwise pause a busy tick for over 100 ms."""

import gc
from typing import Any


def calm_the_collector(**signal_details: Any) -> None:
    """Call once everything is loaded: keep all that out of its passes, and make those rare."""
    gc.freeze()
    gc.set_threshold(50_000, 20, 100)
