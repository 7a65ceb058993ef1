"""Scripted participants answer the first survey, so that a rehearsal's results have their beliefs."""

from contextlib import suppress

from console.pacing import in_slices
from console.scripted import Script
from markets.models import Seat
from studies.errors import Refused
from surveys.definition import Kind
from surveys.reading import cells_in
from surveys.scripting import answer_survey

MAX_QUESTIONS = 20
"""One person's survey is one transaction, which beyond this would hold up a live event on SQLite."""


def answer_first_survey(script: Script, least_rest: float) -> None:
    event = script.event
    survey, questions = event.pre_survey, event.questions
    if survey is None or len(questions) > MAX_QUESTIONS:
        return
    positions = {question.key: position for position, question in enumerate(questions) if question.is_yes_no}
    forecasts = [
        cell
        for cell in cells_in(survey)
        if cell.question.type == Kind.PROBABILITY and cell.question.is_forecast and cell.round in positions
    ]

    def answer(seat: Seat) -> None:
        wallets = dict(seat.wallets.values_list("market__position", "pk"))
        answers = {
            cell.key: round(float(script.beliefs[wallets[positions[cell.round]]][1]), 2) for cell in forecasts
        }
        # A survey may have rules that no script can meet, such as an attention check. It still trades.
        with suppress(Refused):
            answer_survey(survey, seat.participant, answers)

    in_slices(list(event.seats.select_related("participant").order_by("pk")), answer, least_rest)
