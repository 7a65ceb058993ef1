"""A claim from a paper, and reading a table of them. No Django here."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from studies.tables import cells
from studies.tables.reader import Row, Table, read_table

MAX_ID_LENGTH = 100
ALIASES = {"n": "sample_size", "p": "p_value", "pvalue": "p_value", "replicated": "outcome"}


@dataclass(frozen=True)
class Claim:
    """What is known before the replication. The outcome is kept apart, so that no bot can see it."""

    id: str
    doi: str = ""
    title: str = ""
    authors: str = ""
    journal: str = ""
    year: int | None = None
    discipline: str = ""
    claim: str = ""
    replication: str = ""
    sample_size: int | None = None
    p_value: str = ""
    """A number, or a bound such as "< 0.05"; see `split_p_value`."""
    effect_size: float | None = None
    effect_type: str = ""
    extras: dict[str, float] = field(default_factory=dict)
    """The table's other numeric columns."""


@dataclass(frozen=True)
class ClaimsTable:
    claims: list[Claim]
    outcomes: list[float | None]
    """1, 0, or an expert's probability."""
    source: Table


def split_p_value(text: str) -> tuple[str, float]:
    """("<", "=" or ">", the number)."""
    parts = re.fullmatch(r"p?\s*([<≤>≥]?)=?(.*)", text.strip(), re.IGNORECASE | re.DOTALL)
    assert parts is not None
    try:
        value = cells.probability(parts[2])
    except ValueError:
        raise ValueError('is not a number or a bound such as "< .05"') from None
    return {"≤": "<", "≥": ">", "": "="}.get(parts[1], parts[1]), value


def tidy_p_value(text: str) -> str:
    relation, value = split_p_value(text)
    return f"{relation} {value!r}".removeprefix("= ")


def tidy_id(text: str) -> str:
    if len(text) > MAX_ID_LENGTH or "|" in text:
        raise ValueError(f'must be at most {MAX_ID_LENGTH} characters, without "|"')
    return " ".join(text.split())


def _lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\0", "")


PARSERS: dict[str, Callable[[str], Any]] = {
    "id": tidy_id,
    "doi": cells.doi,
    "year": cells.count,
    "sample_size": cells.count,
    "p_value": tidy_p_value,
    "effect_size": cells.number,
    **dict.fromkeys(
        ["title", "authors", "journal", "discipline", "claim", "replication", "effect_type"], _lines
    ),
}


def read_claims_at(path: str | Path, with_outcomes: bool = True) -> ClaimsTable:
    with Path(path).open("rb") as file:
        return read_claims(file, Path(path).name, with_outcomes)


def read_claims(file: IO[bytes], name: str, with_outcomes: bool = True) -> ClaimsTable:
    table = read_table(file, name, required=["id"], aliases=ALIASES)
    others = [column for column in table.headings if column not in PARSERS and column != "outcome"]
    first_rows: dict[str, int] = {}
    claims = []
    for row in table.rows:
        facts = {
            name: value for name, parse in PARSERS.items() if (value := row.get(name, parse)) is not None
        }
        if "id" not in facts:
            row.refuse("the id is empty")
        if first_rows.setdefault(facts["id"], row.number) != row.number:
            row.refuse(f'id "{facts["id"]}" is already used in row {first_rows[facts["id"]]}')
        claims.append(Claim(**facts, extras=_numbers_among(row, others)))
    outcomes = [row.get("outcome", cells.yes_or_probability) if with_outcomes else None for row in table.rows]
    return ClaimsTable(claims, outcomes, table)


def _numbers_among(row: Row, columns: list[str]) -> dict[str, float]:
    numbers = {}
    for column in columns:
        try:
            numbers[column] = cells.number(row.text(column))
        except ValueError:
            continue
    return numbers
