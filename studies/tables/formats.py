"""A finished table as CSV, Excel, Word, Markdown or LaTeX."""

import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from datetime import date
from decimal import Decimal
from typing import TYPE_CHECKING, NamedTuple

from studies.tables.writer import write_csv

if TYPE_CHECKING:
    from docx.document import Document

_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "[": "{[}", "]": "{]}", "*": "{*}"}
    | {"−": "$-$", "–": "--", "—": "---", "†": r"\dag{}", "‡": r"\ddag{}", "≥": r"$\geq$", "≤": r"$\leq$"}
    | {"α": r"$\alpha$", "β": r"$\beta$", "κ": r"$\kappa$", "χ": r"$\chi$", "η": r"$\eta$"}
)
_WIDEST_PORTRAIT_TABLE = 7


@dataclass(frozen=True)
class Shown:
    """A number with its form in print. CSV and Excel get the number; a page or a paper gets the text."""

    value: float | Decimal | None
    text: str

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Sheet:
    """A cell is text, a number, a time, `Shown` or None. CSV and Excel read `rows` once, so it may be lazy."""

    title: str
    header: Sequence[str]
    rows: Iterable[Sequence[object]]
    notes: Sequence[str] = field(default=())


def cell_text(cell: object) -> str:
    if cell is None:
        return ""
    return cell.isoformat() if isinstance(cell, date) else _NOT_IN_XML.sub("", str(cell))


def printed(sheet: Sheet) -> tuple[list[list[str]], list[bool]]:
    """Each cell's text, and which columns hold numbers and so align right."""
    rows = list(sheet.rows)
    numeric = [
        any(isinstance(row[column], Shown | int | float | Decimal) for row in rows if column < len(row))
        for column in range(len(sheet.header))
    ]
    return [[cell_text(cell) for cell in row] for row in rows], numeric


def _values(sheet: Sheet) -> Iterable[list[object]]:
    return ([cell.value if type(cell) is Shown else cell for cell in row] for row in sheet.rows)


def as_csv(sheet: Sheet) -> str:
    """The header and the rows alone, so that any program can read it."""
    file = io.StringIO()
    write_csv(file, [str(heading) for heading in sheet.header], _values(sheet))
    return file.getvalue()


def as_markdown(sheet: Sheet) -> str:
    def escaped(text: object) -> str:
        return re.sub(r"([\\`*_\[\]<>|&#~])", r"\\\1", " ".join(cell_text(text).split()))

    rows, numeric = printed(sheet)
    lines = [map(escaped, sheet.header), ["---:" if right else "---" for right in numeric]]
    grid = "\n".join(f"| {' | '.join(line)} |" for line in [*lines, *(map(escaped, row) for row in rows)])
    return "\n\n".join([f"## {escaped(sheet.title)}", grid, *map(escaped, sheet.notes)]) + "\n"


def as_latex(sheet: Sheet) -> str:
    """A `table` float to `\\input`. It needs the packages booktabs and adjustbox."""

    def escaped(text: object) -> str:
        return " ".join(cell_text(text).split()).translate(_LATEX)

    rows, numeric = printed(sheet)
    kinds = [
        "r" if right else "p{6cm}" if any(len(row[column]) > 45 for row in rows) else "l"
        for column, right in enumerate(numeric)
    ]
    header, *body = (" & ".join(map(escaped, row)) + r" \\" for row in [sheet.header, *rows])
    lines = [
        r"% Needs \usepackage{booktabs,adjustbox}",
        r"\begin{table}[htbp]",
        r"\centering",
        rf"\caption{{{escaped(sheet.title)}}}",
        r"\begin{adjustbox}{max width=\linewidth, max totalheight=0.85\textheight}",
        rf"\begin{{tabular}}{{{''.join(kinds)}}}",
        *(r"\toprule", header, r"\midrule", *body, r"\bottomrule"),
        r"\end{tabular}",
        r"\end{adjustbox}",
    ]
    if sheet.notes:
        notes = " ".join(map(escaped, sheet.notes))
        lines.append(rf"\par\smallskip\parbox{{\linewidth}}{{\footnotesize {notes}}}")
    return "\n".join([*lines, r"\end{table}", ""])


def as_xlsx(sheets: Sequence[Sheet]) -> bytes:
    """One worksheet each. Text is stored as text, so none of it runs as a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def stored(value: object) -> object:
        if value is None or isinstance(value, int | float | Decimal):
            return value
        text = cell_text(value)
        if not text.startswith(("=", "#")):
            return text
        cell = WriteOnlyCell(worksheet, text)
        cell.data_type = "s"
        return cell

    workbook = Workbook(write_only=True)
    for sheet in sheets:
        name = re.sub(r"[\\/*?:\[\]']", " ", cell_text(sheet.title))[:28].strip()
        worksheet = workbook.create_sheet(name or "Table")
        worksheet.freeze_panes = "A2"
        worksheet.append([stored(heading) for heading in sheet.header])
        for row in _values(sheet):
            worksheet.append([stored(value) for value in row])
    file = io.BytesIO()
    workbook.save(file)
    return file.getvalue()


def add_to_document(document: "Document", sheet: Sheet) -> None:
    """A caption, the table with a journal's three rules, and its notes."""
    from docx.enum.text import WD_ALIGN_PARAGRAPH
    from docx.oxml import parse_xml
    from docx.oxml.ns import nsdecls
    from docx.shared import Pt

    def rules(tag: str, *sides: str) -> object:
        lines = "".join(f'<w:{side} w:val="single" w:sz="6"/>' for side in sides)
        return parse_xml(f"<w:{tag} {nsdecls('w')}>{lines}</w:{tag}>")

    caption = document.add_paragraph()
    caption.add_run(cell_text(sheet.title)).bold = True
    caption.paragraph_format.keep_with_next = True
    rows, numeric = printed(sheet)
    table = document.add_table(0, len(sheet.header))
    # The schema fixes the order of a table's properties: its borders come straight after its width.
    table._tbl.tblPr.xpath("w:tblW")[0].addnext(rules("tblBorders", "top", "bottom"))
    for texts in [[cell_text(heading) for heading in sheet.header], *rows]:
        for cell, text, right in zip(table.add_row().cells, texts, numeric, strict=False):
            paragraph = cell.paragraphs[0]
            paragraph.add_run(text).font.size = Pt(9)
            paragraph.paragraph_format.space_after = Pt(2)
            if right:
                paragraph.alignment = WD_ALIGN_PARAGRAPH.RIGHT
    table.rows[0]._tr.get_or_add_trPr().append(parse_xml(f"<w:tblHeader {nsdecls('w')}/>"))
    for cell in table.rows[0].cells:
        cell._tc.get_or_add_tcPr().append(rules("tcBorders", "bottom"))
    document.add_paragraph().add_run(" ".join(map(cell_text, sheet.notes))).font.size = Pt(9)


def as_docx(sheets: Sequence[Sheet]) -> bytes:
    from docx import Document
    from docx.enum.section import WD_ORIENT

    document = Document()
    document.core_properties.author = document.core_properties.comments = ""
    if any(len(sheet.header) > _WIDEST_PORTRAIT_TABLE for sheet in sheets):
        page = document.sections[0]
        page.orientation = WD_ORIENT.LANDSCAPE
        page.page_width, page.page_height = page.page_height, page.page_width
    for sheet in sheets:
        add_to_document(document, sheet)
    file = io.BytesIO()
    document.save(file)
    return file.getvalue()


class Format(NamedTuple):
    label: str
    content_type: str
    write: Callable[[Sequence[Sheet]], bytes]


def _joined(write: Callable[[Sheet], str], encoding: str = "utf-8") -> Callable[[Sequence[Sheet]], bytes]:
    return lambda sheets: "\n".join(map(write, sheets)).encode(encoding, "replace")


_OFFICE = "application/vnd.openxmlformats-officedocument"
FORMATS = {
    # Without the byte-order mark, Excel reads UTF-8 as the local code page.
    "csv": Format("CSV", "text/csv; charset=utf-8", _joined(as_csv, "utf-8-sig")),
    "xlsx": Format("Excel", f"{_OFFICE}.spreadsheetml.sheet", as_xlsx),
    "docx": Format("Word", f"{_OFFICE}.wordprocessingml.document", as_docx),
    "md": Format("Markdown", "text/markdown; charset=utf-8", _joined(as_markdown)),
    "tex": Format("LaTeX", "application/x-tex; charset=utf-8", _joined(as_latex)),
}
"""By file extension."""
