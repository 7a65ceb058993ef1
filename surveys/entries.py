"""Reading what a person entered for a question, and checking it against the question's rules."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from studies.tables.cells import number
from surveys.cells import cell_key
from surveys.definition import MAX_ANSWER_CHARACTERS, NUMERIC, WORDS, Kind, Option, Question, whole

Entered = Mapping[str, Sequence[str]]
"""A form's values as they were typed, by cell. A ranking has an entry for each choice."""


@dataclass
class Asked:
    """A question as one person meets it."""

    question: Question
    round: str
    rows: list[Option]
    choices: list[Option]
    is_shown: bool = True
    values: dict[str, Any] = field(default_factory=dict)
    """By cell; None where the person gave no answer."""
    errors: dict[str, str] = field(default_factory=dict)
    """By row; "" for the question as a whole."""

    def key(self, row: str = "", other: str = "") -> str:
        return cell_key(self.question.id, row, self.round, other)

    @property
    def row_ids(self) -> list[str]:
        return [row.id for row in self.rows] if self.question.rows else [""]

    @property
    def others(self) -> list[Option]:
        return [each for each in (self.rows if self.question.rows else self.choices) if each.other]

    @property
    def cell_keys(self) -> list[str]:
        return [self.key(row) for row in self.row_ids] + [self.key(other=each.id) for each in self.others]

    @property
    def entry_names(self) -> list[str]:
        ranks = self.choices if self.question.type == Kind.RANKING else []
        return self.cell_keys + [self.key(choice.id) for choice in ranks]

    @property
    def fails_check(self) -> bool:
        question, key = self.question, self.key(self.question.expected_row)
        if not question.expected or key not in self.values:
            return False
        value = self.values[key]
        if isinstance(value, list):
            return set(value) != set(question.expected)
        return value is None or not any(_is_right(question, value, each) for each in question.expected)


def _is_right(question: Question, value: Any, expected: str) -> bool:
    if question.type not in NUMERIC:
        return value.casefold() == expected.casefold()
    try:
        right = number(expected.removesuffix("%"))
    except ValueError:
        return False
    return math.isclose(value * 100 if question.type == Kind.PROBABILITY else value, right)


def limits_of(question: Question) -> tuple[float | None, float | None]:
    if question.type in (Kind.PROBABILITY, Kind.SLIDER):
        return whole(question.min or 0), whole(100 if question.max is None else question.max)
    return (
        None if question.min is None else whole(question.min),
        None if question.max is None else whole(question.max),
    )


def first(entered: Entered, name: str) -> str:
    return next(iter(entered.get(name, ())), "")


def read_entries(asked: Asked, entered: Entered, seconds_on_page: float) -> None:
    """Fill in `asked.values` and `asked.errors`."""
    question = asked.question
    if question.type == Kind.TEXT:
        return
    if question.type == Kind.TIMER:
        asked.values[asked.key()] = round(seconds_on_page, 1)
        if (wait := math.ceil((question.min or 0) - seconds_on_page)) > 0:
            message = ngettext("Please take %d more second here.", "Please take %d more seconds here.", wait)
            asked.errors[""] = message % wait
        return
    optional_rows = [row.id for row in asked.rows if row.other]
    for row in asked.row_ids:
        try:
            value = _read(asked, row, entered)
            if value is None and question.required and row not in optional_rows and question.total is None:
                raise forms.ValidationError(_("Please answer this question."))
        except forms.ValidationError as error:
            value, asked.errors[row] = None, " ".join(error.messages)
        asked.values[asked.key(row)] = value
    _read_others(asked, entered)
    if question.total is not None and not asked.errors:
        _check_total(asked, question.total)


def _read(asked: Asked, row: str, entered: Entered) -> Any:
    question, name = asked.question, asked.key(row)
    if question.type in NUMERIC:
        return _number(question, first(entered, name))
    if question.type in WORDS:
        return _words(question, first(entered, name))
    if question.type == Kind.RANKING:
        return _ranking(asked, entered)
    given = {each for each in entered.get(name, ()) if each}
    picked = [choice for choice in question.choices if choice.id in given]
    if not given <= {choice.id for choice in asked.choices} or (question.takes_one and len(given) > 1):
        raise forms.ValidationError(_("Please choose from the answers shown."))
    if not picked:
        return None
    if question.takes_one:
        return picked[0].id
    if any(choice.exclusive for choice in picked):
        if len(picked) > 1:
            raise forms.ValidationError(_("One of the answers that you chose cannot go with any other."))
    elif question.min is not None and len(picked) < min(question.min, len(asked.choices)):
        raise forms.ValidationError(_("Please choose at least %d.") % question.min)
    elif question.max is not None and len(picked) > question.max:
        raise forms.ValidationError(_("Please choose at most %d.") % question.max)
    return [choice.id for choice in picked]


def _number(question: Question, text: str) -> float | None:
    least, most = limits_of(question)
    limits: dict[str, Any] = {
        "min_value": -(10**15) if least is None else least,
        "max_value": 10**15 if most is None else most,
    }
    value = forms.FloatField(required=False, **limits).clean(text.strip())
    if value is None:
        return None
    if question.decimals is not None and round(value, question.decimals) != value:
        if not question.decimals:
            raise forms.ValidationError(_("Please enter a whole number."))
        raise forms.ValidationError(
            _("Please enter no more than %d digits after the point.") % question.decimals
        )
    return round(value / 100, 10) if question.type == Kind.PROBABILITY else whole(value)


def _words(question: Question, text: str) -> str | None:
    kind = forms.EmailField if question.is_email else forms.CharField
    most = min(int(question.max or MAX_ANSWER_CHARACTERS), MAX_ANSWER_CHARACTERS)
    return kind(required=False, min_length=int(question.min or 0), max_length=most).clean(text) or None


def _ranking(asked: Asked, entered: Entered) -> list[str] | None:
    ranked = {first(entered, asked.key(choice.id)): choice.id for choice in asked.choices}
    places = [str(place) for place in range(1, len(asked.choices) + 1)]
    if set(ranked) == {""}:
        return None
    if set(ranked) != set(places):
        raise forms.ValidationError(_("Please give each one a different place, from 1 to %d.") % len(places))
    return [ranked[place] for place in places]


def _read_others(asked: Asked, entered: Entered) -> None:
    """Words beside a choice count only while that choice is chosen."""
    value = asked.values.get(asked.key()) or []
    picked = [value] if isinstance(value, str) else value
    for option in asked.others:
        if asked.question.rows or option.id in picked:
            words = first(entered, asked.key(other=option.id)).strip()
            if len(words) > MAX_ANSWER_CHARACTERS:
                asked.errors[""] = _("Please write at most %d characters.") % MAX_ANSWER_CHARACTERS
            asked.values[asked.key(other=option.id)] = words or None


def _check_total(asked: Asked, total: float) -> None:
    given = [value for row in asked.row_ids if (value := asked.values[asked.key(row)]) is not None]
    if (given or asked.question.required) and not math.isclose(sum(given), total, abs_tol=1e-9):
        figures = {"total": whole(total), "sum": whole(round(sum(given), 9))}
        asked.errors[""] = _("These must add up to %(total)s. They now add up to %(sum)s.") % figures
    elif given:
        # When the others reach the total, an empty box can only mean nothing.
        asked.values.update({asked.key(row): asked.values[asked.key(row)] or 0 for row in asked.row_ids})
