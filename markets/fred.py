"""The FORRT Replication Database's file, as a claims table.

Only the outcome and what describes the original study are read: the other columns give the outcome away.
"""

import html
import json
import re
from dataclasses import replace

from studies.tables.reader import Row, Table

_COPIED = {
    "doi": "doi_o",
    "title": "title_o",
    "journal": "journal_o",
    "year": "year_o",
    "discipline": "discipline",
    "claim": "claim_text_o",
    "sample_size": "n_o",
    "effect_size": "es_value_o",
    "effect_type": "es_type_o",
}
_OUTCOMES = {"successful": "1", "failed": "0"}


def is_fred(table: Table) -> bool:
    return {"doi_o", "reported_success"} <= table.headings.keys()


def as_claims_table(table: Table) -> Table:
    rows = [replace(row, cells=_cells(row)) for row in table.rows]
    return Table(table.name, {column: column for column in rows[0].cells}, rows)


def _cells(row: Row) -> dict[str, str]:
    return {
        "id": row.text("effect_id") or row.text("id"),
        **{column: html.unescape(row.text(source)) for column, source in _COPIED.items()},
        "authors": row.get("author_o", _authors) or "",
        "p_value": _p_value(row),
        "outcome": _OUTCOMES.get(row.text("reported_success").lower(), ""),
    }


def _p_value(row: Row) -> str:
    relation = re.search("[<>]", row.text("pval_type_o"))
    value = row.get("pval_value_o", str) or ""
    return f"{relation[0]} {value}" if relation and value else value


def _authors(text: str) -> str:
    try:
        return "; ".join(
            f"{one.get('given', '')} {one.get('family', '')}".strip() for one in json.loads(text)
        )
    except (ValueError, AttributeError, TypeError):
        return text
