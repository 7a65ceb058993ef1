"""A coded project as it passes between tools. Its texts are clean, and its offsets count code points."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from interviews.text.characters import one_line
from studies.errors import Refused

Path = tuple[str, ...]
"""A code's name, after those of the codes that it is under."""

PATH_SEPARATOR = " › "
MAX_NAME = 200
MAX_DEPTH = 12
MAX_CODES = 5000


@dataclass
class Note:
    text: str
    author: str = ""


@dataclass
class ProjectCode:
    name: str
    """As its own tool shows it."""
    path: Path
    definition: str = ""
    colour: str = ""
    notes: list[Note] = field(default_factory=list)


@dataclass(frozen=True)
class AppliedCode:
    path: Path
    coder: str = ""
    at: datetime | None = None


@dataclass
class Selection:
    start: int
    end: int
    codings: list[AppliedCode] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)


@dataclass
class Document:
    name: str
    text: str
    selections: list[Selection] = field(default_factory=list)
    codings: list[AppliedCode] = field(default_factory=list)
    """Codes on the document as a whole."""
    notes: list[Note] = field(default_factory=list)


@dataclass
class Project:
    name: str = ""
    codes: dict[Path, ProjectCode] = field(default_factory=dict)
    documents: list[Document] = field(default_factory=list)
    notes: list[Note] = field(default_factory=list)
    left_out: Counter[str] = field(default_factory=Counter)
    """What could not be read, and how many of each."""

    def add_code(self, code: ProjectCode) -> ProjectCode:
        """A repeated code is one code, with whatever either says."""
        known = self.codes.setdefault(code.path, code)
        if len(self.codes) > MAX_CODES:
            raise Refused(f"The file has more than {MAX_CODES:,} codes. Nothing was imported.")
        known.definition, known.colour = known.definition or code.definition, known.colour or code.colour
        return known


def code_name(text: str) -> str:
    return one_line(text.replace(PATH_SEPARATOR.strip(), ">"))[:MAX_NAME].strip()


def taguette_path(tag: str) -> Path:
    """Taguette nests by prefix: "strategy.price" is under "strategy", but "p < .05" and "e.g." are whole."""
    parts = re.split(r"(?<=\w\w)\.(?=[^\W\d]\w)", tag, maxsplit=MAX_DEPTH - 1)
    return tuple(map(code_name, parts))


def colour_of(text: str) -> str:
    found = re.fullmatch(r"#?([0-9a-f]{6}|[0-9a-f]{3})", text.strip().lower())
    return "#" + "".join(digit * (6 // len(found[1])) for digit in found[1]) if found else ""


def moment_of(text: str | None) -> datetime | None:
    try:
        moment = datetime.fromisoformat(text or "")
    except ValueError:
        return None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)) if 1970 <= moment.year < 9999 else None
