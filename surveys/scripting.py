"""Answering a survey without a browser, for rehearsals, benchmarks and tests. The same rules apply."""

import math
from collections.abc import Mapping
from typing import Any

from participants.models import Participant
from studies.errors import Refused
from surveys.administering import answering, response_of
from surveys.cells import cell_key
from surveys.definition import NUMERIC, WORDS, Kind
from surveys.entries import Asked, limits_of
from surveys.models import Administration, Response
from surveys.paging import Sitting

Script = Mapping[Any, Any]
"""Answers as they are stored, by cell key, or by (question, item key)."""


def answer_survey(
    administration: Administration, participant: Participant, answers: Script, finish: bool = True
) -> Response:
    """Go through the pages. A required question that `answers` leaves out gets the first valid answer.

    Without `finish`, stop at the first page that `answers` says nothing about.
    """
    response = response_of(administration, participant)
    with answering(response) as sitting:
        if sitting:
            play(sitting, answers, finish)
    return response


def play(sitting: Sitting, answers: Script, finish: bool = True) -> None:
    script = {
        key if isinstance(key, str) else cell_key(key[0], round=key[1]): value
        for key, value in answers.items()
    }
    while screen := sitting.walk.screen:
        if not finish and not any(key in script for asked in screen.questions for key in asked.cell_keys):
            return
        play_page(sitting, script)


def play_page(sitting: Sitting, script: Script) -> None:
    screen = sitting.walk.screen
    assert screen is not None
    sitting.progress.opened_at -= sum(
        each.question.min or 0 for each in screen.questions if each.question.type == Kind.TIMER
    )
    sitting.enter({name: texts for each in screen.questions for name, texts in _typed(each, script).items()})
    if not sitting.advance():
        assert sitting.walk.screen is not None
        faults = {asked.key(): asked.errors for asked in sitting.walk.screen.shown if asked.errors}
        raise Refused(f"The scripted answers were not accepted: {faults}")


def _typed(asked: Asked, script: Script) -> dict[str, list[str]]:
    question = asked.question
    typed: dict[str, list[str]] = {}
    fillers = {asked.key(row): _filler(asked, row) for row in asked.row_ids if question.required}
    for key in asked.cell_keys:
        value = script.get(key, fillers.get(key))
        if value is None:
            continue
        if question.type == Kind.RANKING and key == asked.key():
            typed |= {asked.key(choice): [str(place)] for place, choice in enumerate(value, 1)}
        elif question.type == Kind.PROBABILITY:
            typed[key] = [str(round(value * 100, 6))]
        else:
            typed[key] = value if isinstance(value, list) else [str(value)]
    return typed


def _filler(asked: Asked, row: str) -> Any:
    question, (least, most) = asked.question, limits_of(asked.question)
    if question.total is not None:
        return question.total if row == asked.row_ids[0] else 0
    if question.type == Kind.PROBABILITY:
        return ((least or 0) + (most or 0)) // 2 / 100
    if question.type in NUMERIC:
        return min(most or 0, 0) if least is None else least
    if question.type in WORDS:
        return "scripted@example.org" if question.is_email else "x" * max(1, math.ceil(least or 0))
    ids = [choice.id for choice in asked.choices]
    return ids if question.type == Kind.RANKING else ids[: max(1, int(least or 0))]
