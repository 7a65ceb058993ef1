"""Reading many responses quickly, and telling why an answer is missing."""

from collections.abc import Iterator
from enum import StrEnum
from functools import cached_property
from typing import Any

from django.db.models import QuerySet, TextField
from django.db.models.functions import Cast
from pydantic_core import from_json

from surveys.cells import Cell
from surveys.models import Response, ResponseState


class Status(StrEnum):
    ANSWERED = "answered"
    SKIPPED = "skipped"
    NOT_SHOWN = "not_shown"
    WITHDRAWN = "withdrawn"
    DECLINED = "declined"
    NOT_REACHED = "not_reached"


MEANINGS = {
    Status.SKIPPED: "The person saw it and gave no answer.",
    Status.NOT_SHOWN: "Logic or chance kept it from the person.",
    Status.WITHDRAWN: "The person withdrew from the study before it, or had their answers erased.",
    Status.DECLINED: "The person chose to skip the rest of the survey before it.",
    Status.NOT_REACHED: "The person has not got this far, and may yet.",
}
ANSWERED, SKIPPED, NOT_SHOWN = Status.ANSWERED.value, Status.SKIPPED.value, Status.NOT_SHOWN.value
_UNREACHED = {
    ResponseState.FINISHED: Status.NOT_SHOWN,
    ResponseState.DECLINED: Status.DECLINED,
    ResponseState.ERASED: Status.WITHDRAWN,
    ResponseState.STARTED: Status.NOT_REACHED,
}
Row = tuple[Any, ...]


class Record:
    """One response, as the tables need it."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.number: int = values["participant__number"]
        # This parser shares the strings that every response repeats, which saves time and memory.
        self.answers: dict[str, Any] = from_json(values.pop("answers_json"))
        self.facts = values
        state = values["state"]
        has_left = state == ResponseState.STARTED and values["participant__withdrawn_at"]
        self.state: str = Status.WITHDRAWN.value if has_left or state == ResponseState.ERASED else state
        self.unreached = (Status.WITHDRAWN if has_left else _UNREACHED[state]).value

    @cached_property
    def orders(self) -> dict[str, list[str]]:
        return from_json(self.facts["orders_json"])

    @cached_property
    def fields(self) -> dict[str, str]:
        return from_json(self.facts["fields_json"])

    @cached_property
    def _passed_over(self) -> set[str]:
        return set(from_json(self.facts["passed_over_json"]))

    def seconds(self) -> int | None:
        if self.state != ResponseState.FINISHED:
            return None
        return round((self.facts["finished_at"] - self.facts["started_at"]).total_seconds())

    def why_missing(self, cell: Cell) -> str:
        if cell.key in self.answers:
            return SKIPPED
        if self.unreached == NOT_SHOWN or cell.question_key in self._passed_over:
            return NOT_SHOWN
        return self.unreached if self.answers.keys().isdisjoint(cell.sibling_keys) else NOT_SHOWN


def records_of(responses: QuerySet[Response]) -> Iterator[Record]:
    facts = ("state", "started_at", "finished_at", "pages_done", "failed_checks")
    person = ("participant__number", "participant__withdrawn_at")
    texts = {
        f"{name}_json": Cast(name, TextField()) for name in ("answers", "orders", "fields", "passed_over")
    }
    return map(Record, responses.order_by("pk").values(*facts, *person, **texts).iterator(1000))
