"""A PDF's text, with the page that each part is on."""

import re
from bisect import bisect_right
from collections import Counter
from contextlib import closing
from dataclasses import dataclass
from itertools import accumulate
from typing import IO, Any

from botengine.features.finding import Finding
from botengine.features.statistics import tidy_text
from studies.errors import Refused
from studies.limits import MB, read_limited

MAX_PDF_BYTES = 50 * MB
MAX_PAGES = 500
MAX_CHARACTERS = 5_000_000
# A scan may still carry a line of text on each page, such as who downloaded it, and a cover sheet.
STAMP_CHARACTERS = 250
SCANNED_SHARE = 0.66
QUOTE_MARGIN = 70
MARGIN_LINES = 2


@dataclass(frozen=True)
class PaperText:
    text: str
    page_starts: list[int]
    metadata: dict[str, str]

    @classmethod
    def of(cls, pages: list[str], metadata: dict[str, str] | None = None) -> "PaperText":
        pages = [page + "\n" for page in _without_running_heads([tidy_text(page) for page in pages])]
        return cls("".join(pages), [0, *accumulate(map(len, pages[:-1]))], metadata or {})

    @property
    def first_page(self) -> str:
        return self.text[: self.page_starts[1]] if len(self.page_starts) > 1 else self.text

    def page_at(self, offset: int) -> int:
        return bisect_right(self.page_starts, offset)

    def quote(self, start: int, end: int, margin: int = QUOTE_MARGIN) -> str:
        """The passage, with whole words of its surroundings."""
        before = (
            re.sub(r"^\S*", "", self.text[start - margin : start]) if start > margin else self.text[:start]
        )
        after = re.sub(r"\S*$", "", self.text[end : end + margin])
        return " ".join(re.sub(r"[\x00-\x08]", "-", before + self.text[start:end] + after).split())

    def finding(self, value: float, start: int, end: int, margin: int = QUOTE_MARGIN) -> Finding:
        quote = self.quote(start, end, margin)
        return {"value": value, "source": "paper", "page": self.page_at(start), "quote": quote}


def read_pdf(file: IO[bytes], name: str) -> PaperText:
    """PDFium is not thread-safe: call this from a command or a slow job, never from a page."""
    import pypdfium2 as pdfium

    data = read_limited(file, name, MAX_PDF_BYTES)
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            if len(document) > MAX_PAGES:
                raise Refused(f"{name} has more than {MAX_PAGES} pages. Save the article alone.")
            pages, scans = _pages(document, name)
            metadata = {key: tidy_text(value) for key, value in document.get_metadata_dict().items()}
    except pdfium.PdfiumError as error:
        if getattr(error, "err_code", None) in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise Refused(f"{name} is encrypted. Save a copy without the password, and use that.") from None
        raise Refused(f"{name} is damaged, or is not a PDF. Download it again.") from None
    if scans > SCANNED_SHARE * len(pages) or not "".join(pages).strip():
        raise Refused(
            f"{name} is scanned: its pages are pictures, with no text. Run text recognition (OCR) on it, "
            "or type the values in."
        )
    return PaperText.of(pages, metadata)


def _pages(document: Any, name: str) -> tuple[list[str], int]:
    """Each page's text, and how many are only a picture."""
    from pypdfium2 import raw

    texts, scans, characters = [], 0, 0
    for page in document:
        with closing(page):
            texts.append(page.get_textpage().get_text_range(errors="replace"))
            is_bare = len(texts[-1].strip()) < STAMP_CHARACTERS
            scans += is_bare and any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
        if (characters := characters + len(texts[-1])) > MAX_CHARACTERS:
            raise Refused(f"{name} has more than {MAX_CHARACTERS:,} characters. Save the article alone.")
    return texts, scans


def _without_running_heads(pages: list[str]) -> list[str]:
    """Drop headers, footers and page numbers, so that a result broken across two pages joins up."""
    lines_of = [[line.strip() for line in page.strip().split("\n")] for page in pages]

    def wording(line: str) -> str:
        return "#" if line.isdecimal() else re.sub(r"[\W\d]", "", line)

    edges = Counter(
        each for lines in lines_of for each in set(map(wording, lines[:MARGIN_LINES] + lines[-MARGIN_LINES:]))
    )
    least = max(2, len(pages) // 4)
    running = {each for each, count in edges.items() if count >= least and (len(each) > 3 or each == "#")}
    return [
        "\n".join(
            line
            for number, line in enumerate(lines)
            if MARGIN_LINES <= number < len(lines) - MARGIN_LINES
            or wording(line) not in running
            or "=" in line
        )
        for lines in lines_of
    ]
