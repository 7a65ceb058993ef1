"""The one reader for every table that comes in: CSV, TSV or Excel."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import chain, islice
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

from studies.errors import Refused
from studies.limits import MB, read_limited
from studies.tables.cells import Ambiguous, conventions_shown_by, has_thousands_point
from studies.tables.grids import END_OF_TEXT, Grid, decode_text, grids_of

__all__ = ["Row", "Table", "column_name", "decode_text", "likely_headings", "read_table", "read_table_at"]

MAX_TABLE_BYTES = 100 * MB
HEADER_SEARCH_ROWS = 20
_MARKDOWN_FENCE = "```"
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    source: str
    number: int
    cells: dict[str, str]
    conventions: Callable[[], Collection[str]] = field(default=frozenset, compare=False, repr=False)
    """How the rest of the table writes its decimals and dates."""

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def get(self, column: str, parse: Callable[[str], T]) -> T | None:
        """The cell as `parse` reads it, or None if empty. `parse` raises ValueError("is not a ...")."""
        text = self.text(column)
        if text.lower() in _MISSING:
            return None
        try:
            try:
                value = parse(text)
                if not isinstance(value, str) and has_thousands_point(text, self.conventions):
                    return parse(text.replace(".", ""))
                return value
            except Ambiguous as doubt:
                return parse(doubt.spelling_under(self.conventions()))
        except ValueError as error:
            self.refuse(f'{column} "{text[:60]}" {error}')

    def refuse(self, cause: str) -> NoReturn:
        raise Refused(f"{self.source}, row {self.number}: {cause}. Nothing was imported.")


@dataclass(frozen=True)
class Table:
    name: str
    headings: dict[str, str]
    """Each column's plain name (see `column_name`), and its heading as written."""
    rows: list[Row]


def column_name(heading: str) -> str:
    """`Sample size`, `sample-size` and ` SAMPLE_SIZE ` are all `sample_size`."""
    return re.sub(r"[\W_]+", "_", heading.lower()).strip("_")


def read_table_at(path: str | Path, required: Sequence[str], **options: Any) -> Table:
    with Path(path).open("rb") as file:
        return read_table(file, Path(path).name, required, **options)


def read_table(
    file: IO[bytes],
    name: str,
    required: Sequence[str],
    aliases: Mapping[str, str] | None = None,
    is_headerless: bool = False,
) -> Table:
    """The rows under the first line that names every required column. `aliases` renames columns.

    If it `is_headerless`, that line is a row too, and `aliases` names the columns to keep by their first cells.
    """
    aliases = aliases or {}
    for grid in grids_of(read_limited(file, name, MAX_TABLE_BYTES), name):
        for number, headings in enumerate(islice(grid, HEADER_SEARCH_ROWS), 1):
            columns = _columns(headings, required, aliases)
            if not set(required) <= set(columns):
                continue
            if is_headerless:
                kept = [column if column in aliases.values() else "" for column in columns]
                return _table(name, kept, kept, chain([headings], grid), number - 1)
            return _table(name, columns, headings, grid, number)
    raise Refused(f"{name} needs a header row with the columns: {', '.join(required)}. Nothing was imported.")


def likely_headings(file: IO[bytes], name: str, known: Collection[str]) -> list[str]:
    """The line that names the most known columns, or else the first of the fullest, for a person to map."""
    grids = grids_of(read_limited(file, name, MAX_TABLE_BYTES), name)
    lines = [
        [cell.strip() for cell in line if column_name(cell)] for grid in grids for line in islice(grid, 8)
    ]
    return max(
        lines, key=lambda line: (sum(column_name(cell) in known for cell in line), len(line)), default=[]
    )


def _columns(headings: list[str], required: Sequence[str], aliases: Mapping[str, str]) -> list[str]:
    # `SampleSize` is `sample_size` too, and an alias gives way to a column that has the name itself.
    joined = {column.replace("_", ""): column for column in (*required, *aliases.values()) if column}
    plain = [joined.get(column.replace("_", ""), column) for column in map(column_name, headings)]
    return [
        column if aliases.get(column, column) in filter(None, plain) else aliases.get(column, column)
        for column in plain
    ]


def _table(name: str, columns: list[str], headings: list[str], lines: Grid, header_number: int) -> Table:
    written: dict[str, str] = {}
    for column, heading in zip(columns, headings, strict=True):
        if column in written:
            raise Refused(f'{name} has two columns named "{column}". Rename one. Nothing was imported.')
        if column:
            written[column] = heading.strip()
    rows: list[Row] = []
    conventions = cache(lambda: conventions_shown_by(cell for row in rows for cell in row.cells.values()))
    for number, line in enumerate(lines, header_number + 1):
        if line and line[-1].endswith(END_OF_TEXT):
            Row(name, number, {}).refuse('a cell starts with a quote (") that is never closed')
        cells = [cell.replace("\0", "").replace("\xa0", " ").strip() for cell in line]
        if any(cells) and line != headings and line != [_MARKDOWN_FENCE]:
            named = {column: cell for column, cell in zip(columns, cells, strict=False) if column}
            rows.append(Row(name, number, named, conventions))
            if any(cells[len(columns) :]):
                rows[-1].refuse(
                    "it has more cells than the header; put quotes round text that holds the separator"
                )
    if not rows:
        raise Refused(f"{name} has a header but no rows.")
    if len(rows) > 2 and column_name(next(iter(rows[-1].cells.values()), "")) in ("total", "grand_total"):
        rows[-1].refuse("it looks like a row of totals; delete it, or move it up if it is data")
    return Table(name, written, rows)
