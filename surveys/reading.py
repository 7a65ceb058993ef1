"""What the other apps read from surveys."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from participants.models import Participant
from studies.models import Study
from surveys.cells import Cell, cells_of
from surveys.definition import Kind
from surveys.describing import survey_as_markdown
from surveys.models import Administration, Instrument, Response


@dataclass(frozen=True)
class ReadableAnswer:
    survey: str
    item: str
    question: str
    answer: str


@dataclass(frozen=True)
class OpenAnswer:
    participant_id: int
    key: str
    """Unique in the installation, and stable."""
    survey: str
    item: str
    question: str
    text: str


def cells_in(administration: Administration) -> list[Cell]:
    return cells_of(administration.survey, administration.items)


def beliefs(administration: Administration) -> dict[tuple[int, str], float]:
    """By (participant's id, item's key), the answer to the first forecast question that they answered on it."""
    found: dict[tuple[int, str], float] = {}
    for participant_id, cell, value in _about_papers(
        administration, lambda cell: cell.question.type == Kind.PROBABILITY and cell.question.is_forecast
    ):
        found.setdefault((participant_id, cell.round), float(value))
    return found


def knew_result(administration: Administration) -> set[tuple[int, str]]:
    """Each (participant's id, item's key) for which they said that they already knew the result."""
    answers = _about_papers(administration, lambda cell: bool(cell.question.knew_result) and not cell.other)
    return {(person, cell.round) for person, cell, value in answers if value in cell.question.knew_result}


def _about_papers(
    administration: Administration, wanted: Callable[[Cell], bool]
) -> Iterator[tuple[int, Cell, Any]]:
    # An administration follows its instrument until it is answered, so the one in hand may be out of date.
    current = Administration.objects.get(pk=administration.pk)
    cells = [cell for cell in cells_in(current) if cell.block.is_per_paper and wanted(cell)]
    for participant_id, answers in current.responses.values_list("participant", "answers") if cells else ():
        for cell, value in _answered(cells, answers):
            yield participant_id, cell, value


def _answered(cells: Iterable[Cell], answers: dict[str, Any]) -> Iterator[tuple[Cell, Any]]:
    return ((cell, value) for cell in cells if (value := answers.get(cell.key)) is not None)


def _each_answer(responses: QuerySet[Response]) -> Iterator[tuple[Administration, Cell, str]]:
    for response in responses.select_related("administration").order_by("pk"):
        for cell, value in _answered(cells_in(response.administration), response.answers):
            yield response.administration, cell, cell.readable(value)


def answers_of(participant: Participant) -> list[ReadableAnswer]:
    return [
        ReadableAnswer(administration.name, cell.round_title, cell.wording, answer)
        for administration, cell, answer in _each_answer(participant.responses.all())
    ]


def earlier_answers(response: Response) -> dict[tuple[str, str], str]:
    """The person's latest answers in the surveys that they began before this one, by (column, round)."""
    earlier = Response.objects.filter(participant=response.participant_id, pk__lt=response.pk)
    return {
        (".".join(filter(None, (cell.question.column, cell.part))), cell.round): answer
        for _, cell, answer in _each_answer(earlier)
    }


def open_answers(study: Study) -> list[OpenAnswer]:
    """Everything that people wrote in their own words, except e-mail addresses."""
    found = []
    for administration in Administration.objects.filter(instrument__study=study).order_by("pk"):
        cells = [cell for cell in cells_in(administration) if cell.holds_words and not cell.question.is_email]
        responses = administration.responses.order_by("pk").values_list("pk", "participant", "answers")
        found += [
            OpenAnswer(person, f"{pk}:{cell.key}", administration.name, cell.round_title, cell.wording, text)
            for pk, person, answers in (responses if cells else ())
            for cell, text in _answered(cells, answers)
        ]
    return found


def instrument_as_markdown(instrument: Instrument) -> str:
    """Every question, with its choices and its logic, for someone who reviews the study."""
    return survey_as_markdown(instrument.survey)
