"""Reading a Taguette project: a SQLite file, whose highlights count UTF-8 bytes of its HTML's text."""

import json
import sqlite3
from bisect import bisect_left, bisect_right
from collections import defaultdict
from contextlib import closing
from datetime import datetime
from html.parser import HTMLParser

from interviews.exchange.project import (
    AppliedCode,
    Document,
    Note,
    Path,
    Project,
    ProjectCode,
    Selection,
    moment_of,
    taguette_path,
)
from interviews.text.characters import clean, one_line, writable
from studies.errors import Refused

SIGNATURE = b"SQLite format 3\x00"
_TABLES = {"projects", "documents", "highlights", "tags", "highlight_tags", "commands"}
_BLOCKS = {"p", "br", "div", "blockquote", "pre", "caption", "li", "dt", "dd", "tr", "td", "th"}
_BLOCKS |= {f"h{level}" for level in range(1, 7)}

Authors = dict[tuple[int, int], tuple[str, datetime | None]]


class _Text(HTMLParser):
    """The text, with a line break between paragraphs, which Taguette does not count."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._nodes: list[bytes] = []
        self._byte_starts: list[int] = []
        self._offsets: list[int] = []
        self._pieces: list[str] = []
        self._bytes = self._length = 0
        self._break_is_due = self._opens_pre = False
        self.feed(html.replace("\r\n", "\n"))
        self.close()
        self.text = writable("".join(self._pieces))

    def handle_starttag(self, tag: str, attrs: object) -> None:
        self.handle_endtag(tag)
        self._opens_pre = tag == "pre"

    def handle_endtag(self, tag: str) -> None:
        self._break_is_due |= tag in _BLOCKS
        self._opens_pre = False

    def handle_data(self, data: str) -> None:
        # An HTML parser drops a line break straight after <pre>.
        data = data.removeprefix("\n") if self._opens_pre else data
        if not data:
            return
        if self._break_is_due and self._pieces and "\n" not in (self._pieces[-1][-1], data[0]):
            self._pieces.append("\n")
            self._length += 1
        self._break_is_due = self._opens_pre = False
        self._nodes.append(data.encode())
        self._byte_starts.append(self._bytes)
        self._offsets.append(self._length)
        self._pieces.append(data)
        self._bytes += len(self._nodes[-1])
        self._length += len(data)

    def span(self, first_byte: int, last_byte: int) -> tuple[int, int] | None:
        if not 0 <= first_byte < min(last_byte, self._bytes):
            return None
        start = self._offset(first_byte, bisect_right(self._byte_starts, first_byte) - 1)
        end = self._offset(last_byte, bisect_left(self._byte_starts, last_byte) - 1)
        return (start, end) if start < end else None

    def _offset(self, byte: int, node: int) -> int:
        # As in Taguette, a position inside a character counts as after it.
        before = self._nodes[node][: byte - self._byte_starts[node]]
        return self._offsets[node] + len(before.decode(errors="replace"))


def read_taguette(data: bytes, name: str, project_name: str = "") -> Project:
    with closing(sqlite3.connect(":memory:")) as database:
        try:
            # Bytes 18 and 19 may ask for a write-ahead log, which a database in memory cannot have.
            database.deserialize(data[:18] + b"\x01\x01" + data[20:])
            database.execute("PRAGMA trusted_schema = OFF")
            tables = {
                row[0] for row in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
            }
            if not tables >= _TABLES:
                raise Refused(f"{name} is a database, but not a Taguette project.")
            return _read_project(database, *_choose_project(database, name, project_name))
        except (sqlite3.Error, TypeError, ValueError, AttributeError, KeyError) as error:
            raise Refused(f"{name} is damaged ({error}). Export it from Taguette again.") from error


def _choose_project(database: sqlite3.Connection, name: str, wanted: str) -> tuple[int, str]:
    projects = database.execute("SELECT id, name FROM projects").fetchall()
    in_use = {row[0] for row in database.execute("SELECT project_id FROM documents")}
    chosen = [each for each in projects if (each[1] == wanted if wanted else each[0] in in_use or not in_use)]
    if len(chosen) != 1:
        names = ", ".join(f'"{title}"' for _, title in projects[:20]) or "none"
        raise Refused(f"{name} holds these projects: {names}. Name one, or export it alone from Taguette.")
    return chosen[0]


def _read_project(database: sqlite3.Connection, project_id: int, title: str) -> Project:
    project = Project(title)
    paths: dict[int, Path] = {}
    query = "SELECT id, path, description FROM tags WHERE project_id = ? ORDER BY path"
    for tag_id, tag, description in database.execute(query, [project_id]):
        paths[tag_id] = taguette_path(tag.strip() or "Unnamed")
        project.add_code(ProjectCode(one_line(tag), paths[tag_id], clean(description).strip()))
    authors = _authors(database, project_id)
    codings = defaultdict(list)
    for highlight, tag_id in database.execute("SELECT highlight_id, tag_id FROM highlight_tags"):
        if tag_id in paths:
            author = authors.get((highlight, tag_id)) or authors.get((highlight, 0), ("", None))
            codings[highlight].append(AppliedCode(paths[tag_id], *author))
    highlights = defaultdict(list)
    query = "SELECT document_id, id, start_offset, end_offset FROM highlights ORDER BY 3, 4"
    for document_id, *highlight in database.execute(query):
        highlights[document_id].append(highlight)
    query = "SELECT id, name, description, contents FROM documents WHERE project_id = ? ORDER BY id"
    for document_id, name, description, html in database.execute(query, [project_id]):
        text = _Text(html)
        document = Document(one_line(name), text.text)
        document.notes = [Note(clean(description).strip())] if description.strip() else []
        for highlight, first_byte, last_byte in highlights[document_id]:
            if span := text.span(first_byte, last_byte):
                document.selections.append(Selection(*span, codings[highlight]))
            else:
                project.left_out["highlights that are empty or outside their text"] += 1
        if document.text.strip():
            project.documents.append(document)
        else:
            project.left_out["documents with no text"] += 1
    return project


def _authors(database: sqlite3.Connection, project_id: int) -> Authors:
    """Who first put each tag on each highlight, from the log of changes. Tag 0 is the highlight itself."""
    authors: Authors = {}
    query = "SELECT user_login, date, payload FROM commands WHERE project_id = ? ORDER BY id"
    for login, date, payload in database.execute(query, [project_id]):
        change = json.loads(payload)
        if change.get("type") == "highlight_add":
            for tag in (0, *change.get("tags", ())):
                highlight = change.get("highlight_id", change.get("id"))
                authors.setdefault((highlight, tag), (one_line(login), moment_of(date)))
    return authors
