"""The ways in which a file might be cut into lines of cells: one for each separator, or each sheet."""

import csv
import io
import re
from collections.abc import Iterator

from studies.errors import Refused
from studies.limits import MB, open_zip, read_member

Grid = Iterator[list[str]]

MAX_LINES = 1_100_000
MAX_CELLS = 10_000_000
MAX_UNZIPPED_WORKBOOK_BYTES = 200 * MB
END_OF_TEXT = "\n\0"
"""Put after a text file. It reads as a blank line, unless a quote that is never closed takes it into a cell."""
# Strictest first: nearly any bytes are valid in the last.
_ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]
_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_CELL_WITH_A_VALUE = re.compile(rb'<(?:\w+:)?c [^>]*?\br=["\']([A-Z]+)(\d+)["\'][^>/]*>')


def decode_text(data: bytes, name: str) -> str:
    from charset_normalizer import from_bytes

    fitting = from_bytes(data, cp_isolation=_ENCODINGS, threshold=100, steps=1)
    match = min(fitting, key=lambda each: _ENCODINGS.index(each.encoding), default=None)
    if match is None:
        raise Refused(f"{name} is not text. Save it as UTF-8 and try again.")
    return str(match)


def grids_of(data: bytes, name: str) -> Iterator[Grid]:
    if data.startswith((_ZIP, _OLD_EXCEL)):
        yield from _sheets(data, name)
        return
    text = decode_text(data, name)
    _check_size(name, max(text.count("\n"), text.count("\r")), max(map(text.count, ",;\t")))
    for separator in ",;\t":
        yield _split(text + END_OF_TEXT, separator, name)


def _check_size(name: str, lines: int, cells: int) -> None:
    if lines > MAX_LINES or cells > MAX_CELLS:
        raise Refused(f"{name} has more than {MAX_LINES:,} lines or {MAX_CELLS:,} cells.")


def _split(text: str, separator: str, name: str) -> Grid:
    lines = csv.reader(io.StringIO(text, newline=None), delimiter=separator, skipinitialspace=True)
    try:
        yield from lines
    except csv.Error as error:
        raise Refused(f"{name}, line {lines.line_num}: {error}. Nothing was imported.") from error


def _check_workbook(data: bytes, name: str) -> None:
    """A sheet is loaded as a full rectangle, so one value in a far corner could take all the memory."""
    archive = open_zip(data, name, MAX_UNZIPPED_WORKBOOK_BYTES)
    for member in archive.namelist():
        height = width = 0
        for cell in _CELL_WITH_A_VALUE.finditer(read_member(archive, member, name)):
            column = sum((letter - 64) * 26**place for place, letter in enumerate(reversed(cell[1][:4])))
            height, width = max(height, int(cell[2][:9])), max(width, column)
        _check_size(name, height, height * width)


def _sheets(data: bytes, name: str) -> Iterator[Grid]:
    from python_calamine import CalamineError, CalamineWorkbook

    if data.startswith(_ZIP):
        _check_workbook(data, name)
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
