"""The packet's HTML as a Word document, which is what review boards take."""

import io
import re
from html.parser import HTMLParser
from typing import Any

from docx import Document
from docx.shared import Cm, Pt

from studies.tables.formats import Sheet, add_to_document, cell_text

_HEADINGS = {"h1": "Title", **{f"h{level}": f"Heading {level - 1}" for level in range(2, 7)}}
_BLOCKS = {*_HEADINGS, "p", "li", "dt", "summary", "pre", "hr"}
_BOLD = {"strong", "b", "dt", "summary"}
_ITALIC = {"em", "i"}


class _Writer(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.document = Document()
        self.open: list[str] = []
        self.paragraph: Any = None
        self.style, self.marker = "Normal", ""
        self.counts: list[int | None] = []
        """For each open list: how many items it has had, or None if they are not numbered."""
        self.rows: list[list[str]] = []
        self.unprinted_link = ""
        """Where the open link leads. A board reads on paper, so the address follows the link's words."""

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag not in ("br", "hr"):
            self.open.append(tag)
        if tag in ("ul", "ol"):
            self.counts.append(int(dict(attrs).get("start") or 1) - 1 if tag == "ol" else None)
        elif tag == "a":
            self.unprinted_link = (dict(attrs).get("href") or "").removeprefix("mailto:")
        elif tag == "tr":
            self.rows.append([])
        elif tag in ("th", "td"):
            self.rows[-1].append("")
        elif tag == "br" and self.paragraph:
            self.paragraph.add_run().add_break()
        elif tag in _BLOCKS:
            self.paragraph, self.style = None, _HEADINGS.get(tag, "Normal")
        if tag == "li":
            # Typed, because Word's own numbering would run on from one list into the next.
            if (count := self.counts[-1]) is not None:
                self.counts[-1] = count + 1
            self.marker = "•\t" if count is None else f"{count + 1}.\t"

    def handle_endtag(self, tag: str) -> None:
        if self.open[-1:] == [tag]:
            self.open.pop()
        if tag in ("ul", "ol"):
            self.counts.pop()
        elif tag == "table":
            header, *rows = ([" ".join(cell.split()) for cell in row] for row in self.rows)
            add_to_document(self.document, Sheet("", header, rows))
            self.rows = []
        elif tag == "a" and self.unprinted_link:
            self.handle_data(f" ({self.unprinted_link})")
        elif tag == "dt":
            self.handle_data(": ")
        elif tag in _BLOCKS or tag == "dd":
            self.paragraph, self.style = None, "Normal"

    def handle_data(self, data: str) -> None:
        text = cell_text(data if "pre" in self.open else re.sub(r"\s+", " ", data))
        if self.unprinted_link in text:
            self.unprinted_link = ""
        if self.rows and self.rows[-1]:
            self.rows[-1][-1] += text
            return
        if self.paragraph is None:
            if not (text := text.lstrip()):
                return
            self._begin_paragraph()
        run = self.paragraph.add_run(text)
        run.bold = True if _BOLD.intersection(self.open) else None
        run.italic = True if _ITALIC.intersection(self.open) else None

    def _begin_paragraph(self) -> None:
        self.paragraph = self.document.add_paragraph(self.marker, self.style)
        layout = self.paragraph.paragraph_format
        layout.left_indent = Cm(0.75 * (len(self.counts) + self.open.count("blockquote")))
        if self.marker:
            layout.first_line_indent, layout.space_after, self.marker = Cm(-0.75), Pt(3), ""


def as_word(html: str, title: str) -> bytes:
    writer = _Writer()
    writer.feed(html)
    writer.close()
    properties = writer.document.core_properties
    properties.title, properties.author, properties.comments = cell_text(title)[:255], "", ""
    file = io.BytesIO()
    writer.document.save(file)
    return file.getvalue()
