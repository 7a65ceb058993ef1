"""Tables going out."""

import csv
import re
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import IO

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r")


def spreadsheet_cell(value: object) -> object:
    """Text stays text when a spreadsheet opens it, and a time is RFC 3339 with its offset."""
    if isinstance(value, str):
        if "\r" in value:
            # The csv module would leave a lone carriage return unquoted, and so start a new row.
            value = re.sub(r"\r(?!\n)", "\n", value)
        return f"'{value}" if value.startswith(_STARTS_A_FORMULA) else value
    return value.isoformat() if isinstance(value, datetime) else value


def write_csv(file: IO[str], header: Sequence[str] | None, rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(file, lineterminator="\n")
    if header:
        writer.writerow(map(spreadsheet_cell, header))
    writer.writerows(map(spreadsheet_cell, row) for row in rows)
