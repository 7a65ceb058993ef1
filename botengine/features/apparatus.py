"""Counting a paper's authors and its references, from the layout of its text."""

import re

from botengine.features.finding import Finding
from botengine.features.paper_text import PaperText

BYLINE_LINES = 40
MAX_LINE_CHARACTERS = 300
MIN_REFERENCES = 2

_HEADING = re.compile(
    r"^(?:\d+\.? )?(?:references?(?: and notes| list| cited)?|bibliography|(?:literature|works) cited)$",
    re.I | re.M,
)
_YEAR = r"(?:(?:1[6-9]|20)\d\d[a-z]?|in press|n\.d\.|forthcoming)"
_AFTER_INITIALS = re.compile(rf"(?:\b[A-Z]\.|et al\.|Eds?\.\)\.?)\s\({_YEAR}(?:, [\w ]{{3,15}})?\)[.,:]")
_AUTHOR_YEAR_STYLES = [
    re.compile(rf"\({_YEAR}(?:,\s[\w -]{{3,15}})?\)"),
    re.compile(rf"[^\W\d][.,]{{1,2}}\s{_YEAR}[.,]\s[\"“A-Z]"),
]
_NUMBERED = re.compile(r"^\[?(\d{1,3})[.\]]\s*[^\W\d]", re.M)

_PARTICLES = {
    "van",
    "von",
    "de",
    "der",
    "den",
    "del",
    "della",
    "da",
    "di",
    "dos",
    "du",
    "la",
    "le",
    "ten",
    "bin",
}
_INSTITUTION = re.compile(
    r"univers|institut|college|school|department|cent(?:er|re)\b|laborator|hospital|faculty|academy", re.I
)
_NOT_A_NAME = re.compile(
    r"\b(?:journal|article|report|research|review|psychology|science|sciences|economics|open|access|the|of"
    r"|effects?|evidence|study|original|paper|press|association|society|received|published|accepted)\b",
    re.I,
)
_MARKS = re.compile(r"[\d*∗†‡§¶#]+|\b[a-h]\b(?![.'])|\b(?:Jr|PhD|MD|III)\b\.?|^[Bb][Yy] ")


def find_references(paper: PaperText) -> tuple[Finding | None, int]:
    """Their number, and where they start."""
    headings = list(_HEADING.finditer(paper.text))
    start = headings[-1].start() if headings else None
    if start is None:
        # Some publishers draw the heading as a picture. Only a list has initials just before a year.
        entries = list(_AFTER_INITIALS.finditer(paper.text))
        if len(entries) < 5 * MIN_REFERENCES:
            return None, len(paper.text)
        start = paper.text.rfind("\n", 0, entries[0].start()) + 1
    listed, numbered = paper.text[start:], 0
    for match in _NUMBERED.finditer(listed):
        numbered += int(match[1]) == numbered + 1
    dated = max(len(style.findall(listed)) for style in _AUTHOR_YEAR_STYLES)
    count = numbered if 2 * numbered > dated else dated
    if count < MIN_REFERENCES:
        return None, len(paper.text)
    return paper.finding(count, start, start + 80, margin=0), start


def find_authors(paper: PaperText) -> Finding | None:
    """The longest run of names above the abstract. A title can look like one name, so one needs a sign."""
    known = paper.metadata.get("Author", "").split()[-1:]
    runs: list[list[tuple[list[str], re.Match[str]]]] = [[]]
    for line in list(re.finditer(r"(?:.|\n(?=[,&\d]{1,3}\s*\n|,))+", paper.first_page))[:BYLINE_LINES]:
        if re.match(r"(?i)abstract|summary|keywords|introduction", line[0]):
            break
        if _INSTITUTION.search(line[0]):
            continue
        names = _names_in(line[0]) if len(line[0]) < MAX_LINE_CHARACTERS else []
        follows_affiliation = _INSTITUTION.search(paper.text[line.end() + 1 :][:200].partition("\n")[0])
        has_sign = re.search(r"[\d*∗†]|\b[A-Z]\.|,.*(?:&|\band\b)", line[0]) or any(
            n in line[0] for n in known
        )
        if names and (runs[-1] or has_sign or follows_affiliation):
            runs[-1].append((names, line))
        elif runs[-1]:
            runs.append([])
    best = max(runs, key=lambda run: sum(len(names) for names, _ in run))
    if not best:
        return None
    count = len({name for names, _ in best for name in names})
    return paper.finding(count, best[0][1].start(), best[-1][1].end(), margin=0)


def _names_in(line: str) -> list[str]:
    """Empty unless the line holds names and nothing else."""
    parts = re.split(r"[,;&·•|]|\b(?:and|AND)\b", _MARKS.sub(" ", line))
    names = [" ".join(part.split()) for part in parts if part.strip()]
    return names if all(map(_is_name, names)) else []


def _is_name(text: str) -> bool:
    words = [word for word in text.split() if word not in _PARTICLES]
    is_spelled_so = all(word[0].isupper() and re.fullmatch(r"(?:[^\W\d]|[.'’-])+", word) for word in words)
    return (
        is_spelled_so
        and len(words) >= 2
        and sum(len(w) > 2 for w in words) <= 4
        and not _NOT_A_NAME.search(text)
    )
