"""Previews, which run on sample papers and store no response."""

from typing import Any

from django.utils.translation import gettext as _

from surveys.cells import Item, rounds_of
from surveys.definition import Question, Survey
from surveys.describing import question_notes, questions_by_id
from surveys.entries import Asked
from surveys.knowledge import Knowledge, Place, Setting
from surveys.presenting import present


def sample_setting() -> Setting:
    items = [
        Item(
            key=f"paper{number}",
            title=_("Sample paper %d") % number,
            text=_("The paper's claim appears here."),
            link="",
        )
        for number in (1, 2)
    ]
    return Setting(
        items,
        {item["key"]: {"closing_price": "62%"} for item in items},
        lambda: {("probability", item["key"]): "70%" for item in items},
    )


def question_preview(survey: Survey, question: Question) -> dict[str, Any]:
    """One question, whatever its logic. Pipes that need a person's answers stay as they are written."""
    known = Knowledge(survey, sample_setting())
    block = next(block for block in survey.blocks if any(each.id == question.id for each in block.questions))
    place = Place(block, next(iter(rounds_of(block, known.setting.items)), ""))
    resolve = known.resolver(place)
    asked = Asked(question, place.round, question.rows, question.choices)
    return {
        "item": known.item_at(place),
        "each": present(asked, 0, {}, lambda source, name: resolve(source, name) or None, show_errors=False),
        "notes": question_notes(question, questions_by_id(survey)),
    }
