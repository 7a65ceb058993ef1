"""What is known part-way through a response: the answers so far, which logic tests and texts pipe in."""

import operator
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from html import escape
from typing import Any

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from studies.tables.cells import number
from surveys.cells import Item, cell_key, readable, rounds_of
from surveys.definition import Block, Condition, Kind, Logic, Op, Question, Survey
from surveys.wording import Resolve, as_html, label_text, pipe, plain

ITEM_PIPES = ("title", "text", "link", "proposition", "unit", "closing_price")
ITEM_DEFAULTS = {"kind": "claim", "unit": "", "proposition": gettext_lazy("this finding will replicate")}
_ORDERINGS = {Op.LT: operator.lt, Op.LE: operator.le, Op.GT: operator.gt, Op.GE: operator.ge}
_NEGATIONS = {
    Op.NOT_SELECTED: Op.SELECTED,
    Op.UNANSWERED: Op.ANSWERED,
    Op.NOT_SHOWN: Op.SHOWN,
    Op.NE: Op.EQ,
    Op.NOT_CONTAINS: Op.CONTAINS,
}


@dataclass(frozen=True)
class Setting:
    """What a survey is told from outside. `earlier` gives readable answers by (column, paper's key or "")."""

    items: Sequence[Item] = ()
    piped: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    earlier: Callable[[], Mapping[tuple[str, str], str]] = dict


@dataclass(frozen=True)
class Place:
    block: Block | None = None
    round: str = ""
    number: int = 1
    count: int = 1


class Knowledge:
    def __init__(self, survey: Survey, setting: Setting) -> None:
        self.setting = setting
        self.answers: dict[str, Any] = {}
        self.fields: dict[str, str] = {}
        # The ids of the rows and of the choices that each question was shown with.
        self.seen: dict[str, tuple[list[str], list[str]]] = {}
        self._earlier = cache(setting.earlier)
        self._items = {item["key"]: item for item in setting.items}
        homes = [(question, block) for block in survey.blocks for question in block.questions]
        self._questions = {home[0].column: home for home in homes} | {home[0].id: home for home in homes}

    def item_at(self, place: Place) -> Item | None:
        return self._items[place.round] if place.block and place.block.is_per_paper else None

    def holds(self, logic: Logic | None, place: Place) -> bool:
        return logic is None or any(all(self._test(each, place) for each in group) for group in logic)

    def resolver(self, place: Place) -> Resolve:
        def resolve(source: str, name: str) -> str | None:
            if source == "answer" and name:
                return self._piped_answer(name, place)
            if source in ITEM_PIPES and not name:
                source, name = "item", source
            if source not in ("field", "loop", "item", "earlier") or not name:
                return None
            value = self._outside(source, name, place)
            if value is None and source in ("item", "earlier"):
                return escape(_("(not available)"))
            return value or ""

        return resolve

    def _outside(self, source: str, name: str, place: Place) -> str | None:
        """The HTML of anything but an answer to this survey."""
        item, repeat = self.item_at(place), place.block and place.block.repeat
        value: Any = None
        if source == "field":
            return self.fields.get(name)
        if source == "loop" and repeat:
            values = next((each.values for each in repeat.rounds if each.id == place.round), {})
            counts = {"number": str(place.number), "count": str(place.count)}
            value = counts.get(name) or as_html(values.get(name, ""), repeat.html)
            return pipe(value, self.resolver(Place()))
        if source == "item" and item:
            value = {**ITEM_DEFAULTS, **item, **self.setting.piped.get(place.round, {})}.get(name)
        if source == "earlier":
            value = self._earlier().get((name, place.round if item else ""), self._earlier().get((name, "")))
        return None if value is None else escape(str(value))

    def _rounds(self, home: Block, place: Place, wanted: str = "any") -> list[str]:
        """The rounds of a question that are meant by naming it at `place`."""
        if home.repeat and wanted not in ("any", "every"):
            return [wanted]
        if home is place.block or (home.is_per_paper and self.item_at(place)):
            return [place.round]
        return list(rounds_of(home, self.setting.items))

    def _piped_answer(self, name: str, place: Place) -> str | None:
        """`name` is a question, then perhaps `.` and a row or a choice with other words, then `@` and a round."""
        name, _at, wanted = name.partition("@")
        name, _dot, part = (name, "", "") if name in self._questions else name.rpartition(".")
        if name not in self._questions:
            return None
        question, home = self._questions[name]
        labels = {choice.id: label_text(question, choice) for choice in question.choices}
        row, other = (part, "") if question.rows else ("", part)
        values = [
            self.answers.get(cell_key(question.id, row, round, other))
            for round in self._rounds(home, place, wanted or "any")
        ]
        texts = [
            value if other else readable(question, value, labels) for value in values if value is not None
        ]
        return escape("; ".join(texts))

    def _test(self, condition: Condition, place: Place) -> bool:
        op, negated = _NEGATIONS.get(condition.op, condition.op), condition.op in _NEGATIONS
        wanted = plain(pipe(escape(condition.value), self.resolver(place))) if condition.value else ""
        if condition.on != "answer":
            value = plain(self._outside(condition.on, condition.name, place) or "").strip()
            if condition.on == "earlier":
                value, wanted = value.removesuffix("%"), wanted.removesuffix("%")
            return _compare(value or None, op, wanted, condition.match_case) != negated
        question, home = self._questions[condition.name]
        rounds = self._rounds(home, place, condition.round)
        rounds = [each for each in rounds if cell_key(question.id, round=each) in self.seen] or [""]
        results = (self._test_answer(condition, op, wanted, question, each) != negated for each in rounds)
        return all(results) if condition.round == "every" else any(results)

    def _test_answer(self, condition: Condition, op: Op, wanted: str, question: Question, round: str) -> bool:
        row, choice = condition.row, condition.choice
        if op == Op.SHOWN:
            seen = self.seen.get(cell_key(question.id, round=round))
            return seen is not None and (not row or row in seen[0]) and (not choice or choice in seen[1])
        if condition.measure == "other_text":
            words = self.answers.get(cell_key(question.id, round=round, other=row or choice))
            return _compare(words, op, wanted, condition.match_case)
        rows = [row] if row else [each.id for each in question.rows] or [""]
        given = [self.answers.get(cell_key(question.id, each, round)) for each in rows]
        values = [value for value in given if value is not None]
        if question.choices:
            picked = [each for value in values for each in ([value] if isinstance(value, str) else value)]
            matching = [each for each in picked if not choice or each == choice]
            if op in (Op.SELECTED, Op.ANSWERED):
                return bool(matching)
            if condition.measure == "count":
                values = [len(matching)]
            elif question.type == Kind.RANKING:
                values = [picked.index(each) + 1 for each in matching]
            else:
                values = [question.codes()[each] for each in matching]
        elif question.type == Kind.PROBABILITY:
            values, wanted = [float(f"{value * 100:.6f}") for value in values], wanted.removesuffix("%")
        return any(_compare(value, op, wanted, condition.match_case) for value in values or [None])


def _compare(value: object, op: Op, wanted: str, match_case: bool) -> bool:
    if op in (Op.ANSWERED, Op.SELECTED, Op.SHOWN):
        return value is not None
    text = "" if value is None else " ".join(str(value).split())
    if not match_case:
        text, wanted = text.casefold(), wanted.casefold()
    if op == Op.CONTAINS:
        return wanted in text
    try:
        return _ORDERINGS.get(op, operator.eq)(number(text), number(wanted))
    except ValueError:
        return op == Op.EQ and text == wanted
