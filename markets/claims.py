"""A claim from a paper, and reading a table of them. No Django here."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any

from markets.fred import as_claims_table, is_fred
from studies.tables import cells
from studies.tables.reader import Table, read_table

MAX_ID_LENGTH = 100
ALIASES = {
    "n": "sample_size",
    "p": "p_value",
    "pvalue": "p_value",
    "replicated": "outcome",
    "effect_id": "id",
}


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
    return claims_in(read_table(file, name, required=["id"], aliases=ALIASES), with_outcomes)


def claims_in(table: Table, with_outcomes: bool = True) -> ClaimsTable:
    """The claims of a table that was read with ALIASES. It may be FReD's file, as published."""
    if is_fred(table):
        table = as_claims_table(table)
    numeric = [
        column
        for column in table.headings
        if column not in PARSERS and column != "outcome" and _is_mostly_numbers(table, column)
    ]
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
        extras = {column: row.get(column, cells.number) for column in numeric if _is_number(row.text(column))}
        claims.append(Claim(**facts, extras={k: value for k, value in extras.items() if value is not None}))
    outcomes = [row.get("outcome", cells.yes_or_probability) if with_outcomes else None for row in table.rows]
    return ClaimsTable(claims, outcomes, table)


def _is_number(text: str) -> bool:
    try:
        cells.number(text)
    except ValueError as error:
        return isinstance(error, cells.Ambiguous)
    return True


def _is_mostly_numbers(table: Table, column: str) -> bool:
    filled = [text for row in table.rows if (text := row.get(column, str))]
    return 2 * sum(map(_is_number, filled)) >= len(filled) > 0
