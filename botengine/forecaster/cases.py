"""Question files: what to ask the model, kept apart from the outcomes and crowd values that score it."""

import csv
import hashlib
import io
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date, datetime, timedelta
from typing import NamedTuple

from django.utils.translation import gettext as _

from botengine.forecaster.problem import Problem, problem_of_claim, problem_of_spec
from markets import claims
from markets.forecastbench import read_forecastbench
from studies.errors import Refused
from studies.tables import cells
from studies.tables.reader import Row, Table, read_table

TRAIN, VALIDATION, TEST = SPLITS = ("train", "validation", "test")
ALL = "all"
EARLIEST = date(1900, 1, 1)
DATES = 5
EARLY_DATES = 3
ALIASES = {
    "title": "question",
    "resolution_criteria": "criteria",
    **dict.fromkeys(["begins", "begins_at", "begin_date", "open_date", "date_begin"], "opens"),
    **dict.fromkeys(["closes_at", "close_date", "date_close"], "closes"),
    **dict.fromkeys(["resolves_at", "resolve_date", "resolution_date", "date_resolve_at"], "resolved"),
    "resolution": "outcome",
    "crowd_at": "crowd_date",
}
_SCORING_COLUMNS = ["outcome", "resolved", "split"]


class Layout(NamedTuple):
    columns: list[str]
    required: list[str]
    aliases: Mapping[str, str]


def layout_of(are_claims: bool) -> Layout:
    if are_claims:
        return Layout([*claims.PARSERS, *_SCORING_COLUMNS], ["id"], claims.ALIASES)
    described = ["id", "question", "background", "criteria", "opens", "closes"]
    return Layout([*described, *_SCORING_COLUMNS, "crowd_date", "crowd"], ["id", "question"], ALIASES)


@dataclass(frozen=True)
class Case:
    problem: Problem
    outcome: int | None = None
    resolved: date | None = None
    crowd: dict[date, float] = field(default_factory=dict)
    frozen: date | None = None
    """The one day to forecast on, where the crowd's value is known for that day alone."""
    given_split: str = ""

    @property
    def group(self) -> str:
        """A paper's claims stand or fall together."""
        claim = self.problem.claim
        return (claim.doi or claim.title.casefold() or claim.id) if claim else self.problem.id

    @property
    def split(self) -> str:
        """Two fifths train, one validation, two test; by id alone, so adding questions moves none."""
        fifth = int(hashlib.sha256(self.group.encode()).hexdigest(), 16) % 5
        return self.given_split or (TRAIN, TRAIN, VALIDATION, TEST, TEST)[fifth]

    @property
    def ends(self) -> date | None:
        """After this day the outcome may be known."""
        return self.resolved or self.problem.closes

    def _paper_dates(self) -> list[date]:
        opens, closes = self.problem.opens, self.problem.closes
        if not opens or not closes:
            return []
        days = max(0, (closes - opens).days)
        return [opens + timedelta(math.floor(days ** (k / DATES) + 1e-9)) for k in range(1, DATES + 1)]

    def dates(self, on: date | None = None) -> list[date]:
        """Day D^(k/5) after opening, for k = 1 to 5 and D days to the close; none after the end."""
        fixed = on or self.frozen
        days = [fixed] if fixed else sorted(set(self._paper_dates()))
        return [day for day in days if EARLIEST <= day <= (self.ends or date.max)]

    def is_early(self, day: date) -> bool:
        return any(day <= early for early in self._paper_dates()[:EARLY_DATES])

    def crowd_on(self, day: date) -> float | None:
        known = [each for each in self.crowd if each <= day]
        return self.crowd[max(known)] if known else None


def in_split(cases: Sequence[Case], split: str) -> list[Case]:
    return [case for case in cases if case.outcome is not None and split in (ALL, case.split)]


def read_cases(
    data: bytes, name: str, resolutions: bytes = b"", resolutions_name: str = "", are_claims: bool = False
) -> list[Case]:
    if name.lower().endswith(".json"):
        return _from_forecastbench(data, name, resolutions, resolutions_name)
    if resolutions:
        raise Refused(
            _("A file of resolutions goes with a ForecastBench set. A table has an outcome column.")
        )
    layout = layout_of(are_claims)
    return cases_in(read_table(io.BytesIO(data), name, layout.required, layout.aliases), are_claims)


def cases_in(table: Table, are_claims: bool) -> list[Case]:
    return _from_claims(table) if are_claims else _from_table(table)


def as_question_file(table: Table) -> bytes:
    """For `read_cases`, under the column names that a person chose. No spreadsheet opens it, so no cell is escaped."""
    writer = csv.DictWriter(text := io.StringIO(), list(table.headings))
    writer.writeheader()
    writer.writerows(row.cells for row in table.rows)
    return text.getvalue().encode()


def _day(moment: datetime | None) -> date | None:
    return moment.date() if moment else None


def _from_forecastbench(data: bytes, name: str, resolutions: bytes, resolutions_name: str) -> list[Case]:
    outcomes = io.BytesIO(resolutions) if resolutions else None
    cases = []
    for entry in read_forecastbench(io.BytesIO(data), name, outcomes, resolutions_name).entries:
        if entry.is_market:
            problem, frozen = problem_of_spec(entry.spec), _day(entry.crowd_at)
            crowd = {frozen: entry.crowd} if frozen and entry.crowd is not None else {}
            cases.append(Case(problem, entry.outcome, _day(entry.resolved_at), crowd, frozen))
    return cases


def _split(text: str) -> str:
    if text.lower() not in SPLITS:
        raise ValueError('is not "train", "validation" or "test"')
    return text.lower()


def _outcome(row: Row) -> int | None:
    outcome = row.get("outcome", cells.yes_no)
    return None if outcome is None else int(outcome)


def _from_claims(source: Table) -> list[Case]:
    table = claims.claims_in(source)
    return [
        Case(
            problem_of_claim(claim),
            _outcome(row),
            row.get("resolved", cells.day),
            given_split=row.get("split", _split) or "",
        )
        for claim, row in zip(table.claims, table.source.rows, strict=True)
    ]


def _from_table(table: Table) -> list[Case]:
    """A question's first row describes it. Further rows with its id add the crowd's value on other days."""
    if "claim" in table.headings:
        raise Refused(_('%s has a "claim" column. Say that it is a table of claims (--claims).') % table.name)
    cases: dict[str, Case] = {}
    for row in table.rows:
        key = row.get("id", claims.tidy_id) or row.refuse("the id is empty")
        case = cases[key] = cases.get(key) or _case(key, row)
        if row.text("question") not in ("", case.problem.question) or _outcome(row) not in (
            None,
            case.outcome,
        ):
            row.refuse(f'id "{key}" has another question or outcome in an earlier row')
        if (crowd := row.get("crowd", cells.probability)) is not None:
            day = row.get("crowd_date", cells.day) or row.refuse("a crowd value needs its crowd_date")
            if case.crowd.setdefault(day, crowd) != crowd:
                row.refuse(f'id "{key}" has two crowd values for {day}')
    return [
        case
        if case.problem.opens and case.problem.closes
        else replace(case, frozen=min(case.crowd, default=None))
        for case in cases.values()
    ]


def _case(key: str, row: Row) -> Case:
    opens, closes = row.get("opens", cells.day), row.get("closes", cells.day)
    if opens and closes and closes < opens:
        row.refuse("it closes before it opens")
    question = row.text("question") or row.refuse("the question is empty")
    return Case(
        Problem(key, question, row.text("background"), row.text("criteria"), opens, closes),
        _outcome(row),
        row.get("resolved", cells.day),
        given_split=row.get("split", _split) or "",
    )
