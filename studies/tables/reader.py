"""The one reader for every table that comes in: CSV, TSV or Excel."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, Any, NoReturn, TypeVar

from studies.errors import Refused

MAX_TABLE_BYTES = 100 * 2**20
HEADER_SEARCH_ROWS = 20
_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null"}

T = TypeVar("T")


@dataclass(frozen=True)
class Row:
    source: str
    number: int
    cells: dict[str, str]

    def text(self, column: str) -> str:
        return self.cells.get(column, "")

    def get(self, column: str, parse: Callable[[str], T]) -> T | None:
        """The cell as `parse` reads it, or None if empty. `parse` raises ValueError("is not a ...")."""
        text = self.text(column)
        if text.lower() in _MISSING:
            return None
        try:
            return parse(text)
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


def decode_text(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1.0, steps=1).best()
    if match is None:
        raise Refused(f"{name} is not text. Save it as UTF-8 and try again.")
    return str(match)


def read_table_at(path: str | Path, required: Sequence[str], **options: Any) -> Table:
    with Path(path).open("rb") as file:
        return read_table(file, Path(path).name, required, **options)


def read_table(
    file: IO[bytes], name: str, required: Sequence[str], aliases: Mapping[str, str] | None = None
) -> Table:
    """The rows under the first line that names every required column. `aliases` renames columns."""
    data = file.read(MAX_TABLE_BYTES + 1)
    if len(data) > MAX_TABLE_BYTES:
        raise Refused(f"{name} is larger than {MAX_TABLE_BYTES // 2**20} MB.")
    renamed = aliases or {}
    grids = _sheets(data, name) if data.startswith(_WORKBOOK_SIGNATURES) else _splittings(data, name)
    for grid in grids:
        for number, headings in zip(range(1, HEADER_SEARCH_ROWS + 1), grid, strict=False):
            columns = [renamed.get(plain, plain) for plain in map(column_name, headings)]
            if set(required) <= set(columns):
                return _table(name, columns, headings, grid, number)
    raise Refused(f"{name} needs a header row with the columns: {', '.join(required)}. Nothing was imported.")


def _table(
    name: str, columns: list[str], headings: list[str], lines: Iterator[list[str]], header_number: int
) -> Table:
    for column in filter(None, columns):
        if columns.count(column) > 1:
            raise Refused(f'{name} has two columns named "{column}". Rename one. Nothing was imported.')
    rows = []
    for number, line in enumerate(lines, header_number + 1):
        cells = [cell.strip() for cell in line]
        row = Row(
            name, number, {column: cell for column, cell in zip(columns, cells, strict=False) if column}
        )
        if any(cells[len(columns) :]):
            row.refuse("it has more cells than the header; put quotes round text that holds the separator")
        if any(cells):
            rows.append(row)
    if not rows:
        raise Refused(f"{name} has a header but no rows.")
    written = {column: heading.strip() for column, heading in zip(columns, headings, strict=True) if column}
    return Table(name, written, rows)


def _splittings(data: bytes, name: str) -> Iterator[Iterator[list[str]]]:
    text = decode_text(data, name)
    for separator in ",;\t":
        yield _split(text, separator, name)


def _split(text: str, separator: str, name: str) -> Iterator[list[str]]:
    lines = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        yield from lines
    except csv.Error as error:
        raise Refused(f"{name}, line {lines.line_num}: {error}. Nothing was imported.") from error


def _sheets(data: bytes, name: str) -> Iterator[Iterator[list[str]]]:
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        for sheet in workbook.sheet_names:
            cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False).to_python(
                skip_empty_area=False
            )
            yield ([_as_text(cell) for cell in line] for line in cells)
    except CalamineError as error:
        raise Refused(f"{name} is not a workbook that can be read ({error}).") from error


def _as_text(cell: object) -> str:
    return str(int(cell)) if isinstance(cell, float) and cell.is_integer() else str(cell)
