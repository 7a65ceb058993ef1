"""The archive as a file: a zip whose datapackage.json lists every member with its size and hash."""

import csv
import hashlib
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from studies.errors import Refused
from studies.limits import MB, open_zip, read_limited, read_member
from studies.tables.writer import spreadsheet_cell

ARCHIVE_VERSION = 1
MANIFEST = "datapackage.json"
MAX_ARCHIVE_BYTES = 2000 * MB
MAX_UNZIPPED_BYTES = 20_000 * MB
_ROWS_AT_ONCE = 2000

Row = Sequence[Any]


class Field(NamedTuple):
    name: str
    type: str
    """A Table Schema type."""
    description: str


def _cell(value: object) -> object:
    if isinstance(value, dict | list):
        return json.dumps(value, ensure_ascii=False)
    # An apostrophe marks escaped text, so one that was really there is doubled.
    return spreadsheet_cell(f"'{value}" if isinstance(value, str) and value.startswith("'") else value)


def _cells(field: Field, values: Row) -> Iterable[object]:
    if field.type in ("integer", "number", "boolean") or (
        field.type == "datetime" and type(values[0]) is str
    ):
        return values
    if field.type == "string":
        # A ledger repeats a few contracts and states many times over.
        return map({value: _cell(value) for value in set(values)}.__getitem__, values)
    return map(_cell, values)


def _csv_chunks(fields: Sequence[Field], rows: Iterable[Row]) -> Iterator[tuple[int, bytes]]:
    def chunk(lines: Iterable[Row]) -> bytes:
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(lines)
        return text.getvalue().encode(errors="replace")

    yield 0, chunk([[_cell(field.name) for field in fields]])
    remaining = iter(rows)
    while batch := list(islice(remaining, _ROWS_AT_ONCE)):
        columns = map(_cells, fields, zip(*batch, strict=True))
        yield len(batch), chunk(zip(*columns, strict=True))


class PackageWriter:
    def __init__(self, file: zipfile.ZipFile) -> None:
        self.file = file
        self.resources: list[dict[str, Any]] = []

    def _list(self, path: str, size: int, sha256: str, **details: Any) -> None:
        name = re.sub(r"[^a-z0-9._-]+", "-", path.lower().removeprefix("data/").removesuffix(".csv"))
        self.resources.append(
            {"name": name, "path": path, "bytes": size, "hash": f"sha256:{sha256}", **details}
        )

    def add_file(self, path: str, content: bytes | str, **details: Any) -> None:
        data = content.encode(errors="replace") if isinstance(content, str) else content
        self.file.writestr(path, data)
        self._list(path, len(data), hashlib.sha256(data).hexdigest(), **details)

    def add_table(
        self,
        path: str,
        description: str,
        fields: Sequence[Field],
        rows: Iterable[Row],
        wrote: Callable[[int], None] = lambda count: None,
    ) -> None:
        digest, size, count = hashlib.sha256(), 0, 0
        with self.file.open(path, "w", force_zip64=True) as member:
            for lines, data in _csv_chunks(fields, rows):
                member.write(data)
                digest.update(data)
                size, count = size + len(data), count + lines
                wrote(lines)
        schema = {"fields": [field._asdict() for field in fields]}
        layout = {"profile": "tabular-data-resource", "format": "csv", "encoding": "utf-8"}
        self._list(
            path, size, digest.hexdigest(), description=description, rows=count, **layout, schema=schema
        )

    def finish(self, **properties: Any) -> None:
        manifest = {"profile": "data-package", "archive_version": ARCHIVE_VERSION, **properties}
        self.file.writestr(MANIFEST, json.dumps(manifest | {"resources": self.resources}, indent=1))


def _text(cell: str) -> str:
    return cell.removeprefix("'")


_PARSERS: dict[str, Callable[[str], Any]] = {
    "integer": int,
    "number": float,
    "boolean": lambda cell: cell == "True",
    "datetime": datetime.fromisoformat,
    "object": json.loads,
    "array": json.loads,
}


class PackageReader:
    """Opening it checks every member against the manifest."""

    def __init__(self, path: Path) -> None:
        self.name = path.name
        with path.open("rb") as file:
            self.file = open_zip(
                read_limited(file, self.name, MAX_ARCHIVE_BYTES), self.name, MAX_UNZIPPED_BYTES
            )
        # Unpacked and zipped again, the archive may have gained an outer folder.
        found = [name for name in self.file.namelist() if name.rpartition("/")[2] == MANIFEST]
        self.folder = min(found, key=len, default=MANIFEST).removesuffix(MANIFEST)
        self.manifest = json.loads(self.read(MANIFEST))
        if self.manifest.get("archive_version") != ARCHIVE_VERSION:
            raise Refused(
                f"{self.name} has archive version {self.manifest.get('archive_version')}, and this release of "
                f"Hybrid Market reads version {ARCHIVE_VERSION}."
            )
        self.resources: dict[str, Any] = {each["path"]: each for each in self.manifest["resources"]}
        for member, listed in self.resources.items():
            if self.folder + member not in self.file.NameToInfo:
                raise Refused(f"{self.name} has no {member} in it.")
            with self.file.open(self.folder + member) as content:
                sha256 = hashlib.file_digest(content, "sha256").hexdigest()  # type: ignore[call-overload]
            if listed["hash"] != f"sha256:{sha256}":
                raise Refused(f"{self.name}: {member} has changed since the archive was made.")

    def read(self, member: str) -> bytes:
        return read_member(self.file, self.folder + member, self.name)

    def lines(self, member: str) -> Iterator[list[str]]:
        csv.field_size_limit(100 * MB)
        with self.file.open(self.folder + member) as content:
            yield from csv.reader(io.TextIOWrapper(content, "utf-8", newline=""))

    def table(self, name: str) -> Iterator[dict[str, Any]]:
        """The rows of data/NAME.csv, each cell read as its type. An empty one is None, or for text, ""."""
        member = f"data/{name}.csv"
        fields = self.resources[member]["schema"]["fields"]
        columns = [
            (each["name"], _PARSERS.get(each["type"], _text), "" if each["type"] == "string" else None)
            for each in fields
        ]
        for line in islice(self.lines(member), 1, None):
            yield {
                column: parse(cell) if cell else empty
                for (column, parse, empty), cell in zip(columns, line, strict=True)
            }
