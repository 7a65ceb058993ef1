"""Reading questions from a table's cells, or from a form's fields of the same names. No Django here."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime, tzinfo
from typing import Any

from markets.bins import even_edges
from markets.claims import tidy_id
from markets.specs import CATEGORY, LINEAR, LOG, NUMBER, YES_NO, QuestionSpec, quantity, split_list
from studies.tables import cells
from studies.tables.reader import Row, Table, column_name

DEFAULT_BINS = 20
ALIASES = {
    "type": "kind",
    "title": "question",
    "resolution_criteria": "criteria",
    "link": "url",
    "begin_date": "begins",
    "close_date": "closes",
    "resolve_date": "resolves",
    "options": "categories",
    "min": "low",
    "max": "high",
    "units": "unit",
    "resolution": "outcome",
}
_ANNULLED = ("annulled", "annul", "void")
_KINDS = {
    **dict.fromkeys(["yes_no", "yesno", "yes_or_no", "binary"], YES_NO),
    **dict.fromkeys(["category", "categories", "categorical", "multiple_choice"], CATEGORY),
    **dict.fromkeys(["number", "numeric"], NUMBER),
}
_SCALES = {"linear": LINEAR, "log": LOG, "logarithmic": LOG}


@dataclass(frozen=True)
class Answer:
    """How a question resolved. With no outcome, it was annulled."""

    outcome: int | None
    value: float | None = None


def _one_of(choices: Mapping[str, str], names: str) -> Callable[[str], str]:
    def parse(text: str) -> str:
        if column_name(text) not in choices:
            raise ValueError(f"is not {names}")
        return choices[column_name(text)]

    return parse


def _paragraphs(text: str) -> str:
    return text.replace("\r\n", "\n")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _edges(text: str) -> list[float]:
    try:
        return [quantity(part) for part in split_list(re.sub(r",\s+", ";", text))]
    except ValueError:
        raise ValueError('must be numbers, without thousands marks, separated by "|" or ";"') from None


def _moment(text: str) -> datetime:
    moment = cells.moment(text)
    if not 1900 <= moment.year <= 2999:
        raise ValueError("is not a date between the years 1900 and 2999")
    return moment


PARSERS: dict[str, Callable[[str], Any]] = {
    "id": tidy_id,
    "kind": _one_of(_KINDS, '"yes/no", "category" or "number"'),
    "question": _one_line,
    "background": _paragraphs,
    "criteria": _paragraphs,
    "url": str,
    **dict.fromkeys(["begins", "closes", "resolves"], _moment),
    "categories": split_list,
    "low": quantity,
    "high": quantity,
    "bins": cells.count,
    "edges": _edges,
    "scale": _one_of(_SCALES, '"linear" or "log"'),
    "unit": _one_line,
    "prior": _paragraphs,
}
COLUMNS = [*PARSERS, "outcome"]
_SPEC_FIELDS = {
    **{name: name for name in ("background", "criteria", "url", "categories", "scale", "unit", "kind")},
    **{name: f"{name}_at" for name in ("begins", "closes", "resolves")},
    "question": "title",
    "prior": "prior_text",
}


def spec_from(values: Mapping[str, Any], old: QuestionSpec | None, zone: tzinfo) -> QuestionSpec:
    """Parsed cells laid over what was there; one that is None changes nothing. Raises ValueError."""
    given = {name: value for name, value in values.items() if value is not None}
    has_bins = bool(given.keys() & {"low", "high", "bins", "edges"})
    kind = CATEGORY if "categories" in given else NUMBER if has_bins else YES_NO
    changes = {field: given[name] for name, field in _SPEC_FIELDS.items() if name in given}
    for field, value in changes.items():
        if isinstance(value, datetime) and value.tzinfo is None:
            changes[field] = value.replace(tzinfo=zone)
    spec = replace(old or QuestionSpec(given["id"], kind), **changes)
    if has_bins:
        spec = replace(spec, bin_edges=_bin_edges(given, spec.scale == LOG))
    spec.check()
    return spec


def _bin_edges(given: Mapping[str, Any], is_log: bool) -> list[float]:
    if "edges" in given:
        if "low" in given or "high" in given:
            raise ValueError("give either low and high, or edges, but not both")
        return given["edges"]
    if "low" not in given or "high" not in given:
        raise ValueError("a number needs both low and high, or else edges")
    return even_edges(given["low"], given["high"], given.get("bins", DEFAULT_BINS), is_log)


def questions_in(
    table: Table, known: Mapping[str, QuestionSpec], zone: tzinfo
) -> list[tuple[QuestionSpec, Answer | None]]:
    """Each row's question, and its answer if it has one. A date without an offset is in `zone`."""
    first_rows: dict[str, int] = {}
    found = []
    for row in table.rows:
        values = {name: row.get(name, parse) for name, parse in PARSERS.items()}
        key = values["id"]
        if key is None:
            row.refuse("the id is empty")
        if first_rows.setdefault(key, row.number) != row.number:
            row.refuse(f'id "{key}" is already used in row {first_rows[key]}')
        try:
            spec = spec_from(values, known.get(key), zone)
        except ValueError as error:
            row.refuse(str(error))
        found.append((spec, _answer_in(row, spec)))
    return found


def _answer_in(row: Row, spec: QuestionSpec) -> Answer | None:
    # A category may itself be called "NA" or "Void".
    labels = [label.casefold() for label in spec.categories]
    if (word := _one_line(row.text("outcome")).casefold()) in labels:
        return Answer(labels.index(word))

    def parse(text: str) -> Answer:
        if word in _ANNULLED:
            return Answer(None)
        if spec.kind == CATEGORY:
            raise ValueError('is not one of the categories, or "annulled"')
        if spec.kind == NUMBER:
            return Answer(spec.bins.index_of(quantity(text)), quantity(text))
        return Answer(int(cells.yes_no(text)))

    return row.get("outcome", parse)
