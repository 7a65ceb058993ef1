"""A page's questions, made ready for the template."""

from typing import Any

from django.utils.translation import gettext as _

from surveys.definition import WORDS, Kind, Option, whole
from surveys.describing import limits_in_words
from surveys.entries import Asked, Entered, first, limits_of
from surveys.wording import Resolve, as_html, plain, show, text_html

ENTRY_PREFIX = "a:"
"""Keeps the names of answers apart from the form's own."""

_LAYOUTS = {
    Kind.TEXT: "text",
    Kind.TIMER: "timer",
    Kind.MATRIX: "matrix",
    Kind.RANKING: "ranking",
    Kind.SINGLE: "choices",
    Kind.MULTIPLE: "choices",
    Kind.LIKERT: "choices",
}


def present(
    asked: Asked, number: int, entered: Entered, resolve: Resolve, show_errors: bool
) -> dict[str, Any]:
    question, errors = asked.question, asked.errors if show_errors else {}

    def option(each: Option, dom_id: str) -> dict[str, Any]:
        label = show(as_html(each.label, question.html), resolve)
        name = asked.key(other=each.id)
        other = {"name": ENTRY_PREFIX + name, "value": first(entered, name)} if each in asked.others else None
        return {"id": each.id, "dom_id": dom_id, "label": label, "plain": plain(label), "other": other}

    choices = [
        option(each, f"q{number}c{each.id}")
        | {
            "exclusive": each.exclusive,
            "name": ENTRY_PREFIX + asked.key(each.id),
            "rank": first(entered, asked.key(each.id)),
        }
        for each in asked.choices
    ]
    rows = [option(each, f"q{number}r{each.id}") for each in asked.rows] or [
        {"id": "", "dom_id": f"q{number}r"}
    ]
    for row in rows:
        name = asked.key(row["id"])
        row.update(name=ENTRY_PREFIX + name, given=entered.get(name, ()), value=first(entered, name))
        row["error"] = errors.get(row["id"]) if row["id"] else None
    least, most = limits_of(question)
    text = show(text_html(question), resolve)
    return {
        "dom_id": f"q{number}",
        "key": asked.key(),
        "question": question,
        "template": f"surveys/questions/{_LAYOUTS.get(question.type, 'boxes')}.html",
        "is_shown": asked.is_shown,
        "text": text,
        "plain": plain(text),
        "hint": _hint(asked),
        "error": errors.get(""),
        "has_errors": bool(errors),
        "choices": choices,
        "rows": rows,
        "places": [str(place) for place in range(1, len(choices) + 1)],
        "control": "checkbox" if question.takes_several else "radio",
        "is_words": question.type in WORDS,
        "has_slider": question.type in (Kind.PROBABILITY, Kind.SLIDER),
        # As text, so that no locale writes them with a comma.
        "min": "" if least is None else str(least),
        "max": "" if most is None else str(most),
        "step": "any" if question.decimals is None else f"{10**-question.decimals:.{question.decimals}f}",
        "slider_step": _slider_step(question.decimals, (most or 0) - (least or 0)),
        "labels": [show(as_html(label, question.html), resolve) for label in question.labels],
    }


def _slider_step(decimals: int | None, span: float) -> str:
    places = (0 if span > 2 else 2) if decimals is None else decimals
    return f"{10**-places:.{places}f}"


def _hint(asked: Asked) -> str:
    question = asked.question
    if question.type == Kind.RANKING:
        return _("Give each one a place. 1 is the first.")
    if question.total is not None:
        return _("These must add up to %s.") % whole(question.total)
    if question.type in (Kind.PROBABILITY, Kind.SLIDER):
        return _("%s. Pick a point on the line, or type it.") % limits_in_words(question)
    if limits := limits_in_words(question):
        return limits + "."
    return _("Choose all that apply.") if question.takes_several else ""
