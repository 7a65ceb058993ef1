"""Qualtrics' logic and piped text, once it is known which questions were carried over."""

import re
from html import escape, unescape
from itertools import product
from typing import Any

from django.utils.translation import gettext as _

from studies.errors import Refused
from surveys.definition import MAX_TEXT_CHARACTERS, Condition, Kind, Logic, Op, Question
from surveys.importing.loose import Json, identifier, is_set, line, mapping, text
from surveys.importing.report import Report

MAX_ALTERNATIVES = 1000
_OPS = {
    "Selected": Op.SELECTED,
    "NotSelected": Op.NOT_SELECTED,
    "Displayed": Op.SHOWN,
    "NotDisplayed": Op.NOT_SHOWN,
    "EqualTo": Op.EQ,
    "NotEqualTo": Op.NE,
    "GreaterThan": Op.GT,
    "GreaterThanOrEqual": Op.GE,
    "GreaterThanOrEqualTo": Op.GE,
    "LessThan": Op.LT,
    "LessThanOrEqual": Op.LE,
    "LessThanOrEqualTo": Op.LE,
    "Empty": Op.UNANSWERED,
    "NotEmpty": Op.ANSWERED,
    "Contains": Op.CONTAINS,
    "DoesNotContain": Op.NOT_CONTAINS,
    "Is": Op.EQ,
    "IsNot": Op.NE,
}
_LOCATOR = re.compile(r"q://(?:(x?\d+)_)?([^/#]+)(?:#(\w+))?/(\w+)((?:/\w+)*)")
_PIPE = re.compile(r"\$\{([^{}]*)\}")
_TIMER_SECONDS = ["3"]


def field_name(name: object) -> str:
    return re.sub(r"[{}<>%]", "_", line(name))


def _numbered(value: Json) -> list[Json]:
    keys = sorted((key for key in value if key.isdecimal()), key=int)
    return [mapping(value[key]) for key in keys]


class Translator:
    def __init__(self, questions: dict[str, Question], report: Report) -> None:
        self.questions, self.report = questions, report

    def logic(self, owner: str, expression: object) -> Logic | None:
        """Within a set of conditions, and between sets, "and" binds more tightly than "or"."""
        finished: Logic = []
        current: Logic | None = None
        for group in _numbered(mapping(expression)):
            alternatives: Logic = []
            for each in _numbered(group):
                # The format's own spelling is "Conjuction".
                if (
                    not alternatives
                    or text(each.get("Conjuction") or each.get("Conjunction")).lower() == "or"
                ):
                    alternatives.append([])
                alternatives[-1].append(self.condition(owner, each))
            if not alternatives:
                continue
            if current and text(group.get("Type")).lower() in ("andif", "and"):
                if len(current) * len(alternatives) > MAX_ALTERNATIVES:
                    raise Refused(_("the logic of %s has too many alternatives.") % owner)
                current = [first + second for first, second in product(current, alternatives)]
            else:
                finished, current = finished + (current or []), alternatives
        return finished + (current or []) or None

    def condition(self, owner: str, test: Json) -> Condition:
        kind, op = text(test.get("LogicType")) or "Question", _OPS.get(text(test.get("Operator")))
        left = text(test.get("LeftOperand") or test.get("ChoiceLocator"))
        fields: Json = {"op": op, "value": self.pipes(owner, text(test.get("RightOperand")), is_html=False)}
        fields["match_case"] = op in (Op.EQ, Op.NE, Op.CONTAINS, Op.NOT_CONTAINS) and not is_set(
            test.get("IgnoreCase")
        )
        if op and kind == "EmbeddedField" and left:
            return Condition(on="field", name=field_name(left), **fields)
        if op and (column := re.fullmatch(r"lm://(?:Field/(\d+)|CurrentLoopNumber)", left)):
            return Condition(on="loop", name=column[1] or "number", **fields)
        if op and kind == "Question" and (subject := self._subject(left)):
            which = text(test.get("LoopAndMergeLoops")).partition(",")[2].strip()
            if test.get("LoopTarget") == "evaluateAllInArrayFunction" or which == "all":
                subject["round"] = "every"
            elif re.fullmatch(r"x?\d+", which):
                subject["round"] = which
            return Condition(**subject, **fields)
        if kind == "BooleanValue":
            return Condition(
                on="field", name="nothing", op=Op.UNANSWERED if is_set(test.get("Value")) else Op.ANSWERED
            )
        what = line(f"{kind} {left} {text(test.get('Operator'))}")
        reason = _(
            "Its logic tests something that is not known here (%s), which is taken to be empty. Check it."
        )
        self.report.note(owner, reason % what)
        if kind != "Question":
            fields["value"] = fields["value"] or left
        fields["op"] = op or Op.ANSWERED
        return Condition(
            on="field", name=field_name(left if kind == "Question" else kind) or "nothing", **fields
        )

    def _subject(self, locator: str) -> dict[str, Any] | None:
        """What a q:// locator points at, as fields of a Condition."""
        found = _LOCATOR.match(locator)
        if not found:
            return None
        round, name, column, what, path = found.groups()
        question = self.questions.get(identifier(name) + (f"_{column}" if column else ""))
        if question is None:
            return None
        parts = path.split("/")[1:]
        subject = {"name": question.id, "round": round or "any"}
        if what == "ChoiceGroup" and parts[:1] in (
            ["SelectedChoices"],
            ["SelectedChoicesTextEntry"],
            ["SelectedAnswers"],
        ):
            parts = parts[1:]
        elif what in ("SelectableAnswer", "SelectedAnswerCount", "AnswerDisplayed") and question.rows:
            parts = ["", *parts]
        elif not re.fullmatch(
            r"SelectableChoice|Selected\w+(Count|Recode)|Choice\w+EntryValue|\w+Displayed", what
        ):
            return None
        if question.type == Kind.TIMER:
            return subject if parts in ([], _TIMER_SECONDS) else None
        if question.type == Kind.TEXT and parts:
            return None
        slots = [("row", question.rows)] * bool(question.rows) + [("choice", question.choices)] * bool(
            question.choices
        )
        for part, (slot, options) in zip(parts, slots, strict=False):
            if part and part not in [option.id for option in options]:
                return None
            subject[slot] = part
        if what.endswith("Count"):
            subject["measure"] = "count"
        elif what == "ChoiceTextEntryValue" and question.choices and question.type != Kind.RANKING:
            subject["measure"] = "other_text"
        return subject

    def pipes(self, owner: str, written: str, is_html: bool = True, in_field: bool = False) -> str:
        def translate(found: re.Match[str]) -> str:
            ours = self._pipe(unescape(found[1]).strip(), in_field)
            if ours is None:
                self.report.note(
                    owner,
                    _("The piped text %s cannot be filled in, and is shown as it is written.")
                    % line(found[0]),
                )
            return found[0] if ours is None else ours if is_html else unescape(ours)

        if "$e{" in written:
            self.report.note(
                owner, _("Its arithmetic, $e{…}, is not worked out, and is shown as it is written.")
            )
        translated = _PIPE.sub(translate, written)
        if len(translated) > MAX_TEXT_CHARACTERS:
            raise Refused(
                _("a text of %(id)s is over %(most)d characters.")
                % {"id": owner, "most": MAX_TEXT_CHARACTERS}
            )
        return translated

    def _pipe(self, locator: str, in_field: bool) -> str | None:
        if locator.startswith("e://Field/") and (name := field_name(locator.removeprefix("e://Field/"))):
            return f"{{field.{escape(name)}}}"
        if column := re.fullmatch(r"lm://(?:Field/(\d+)|CurrentLoopNumber|(TotalLoops))", locator):
            return f"{{loop.{column[1] or ('count' if column[2] else 'number')}}}"
        if in_field and (ends := re.fullmatch(r"rand://int/(-?\d{1,15}):(-?\d{1,15})", locator)):
            return f"{{random.{ends[1]}.{ends[2]}}}"
        if (found := _LOCATOR.match(locator)) and (question := self.questions.get(identifier(found[2]))):
            if found[4] == "QuestionText":
                return question.text
            if found[4] == "ChoiceDescription":
                return next((each.label for each in question.listed if each.id == found[5][1:]), None)
        subject = self._subject(locator)
        if not subject or not re.search("/ChoiceGroup/|EntryValue", locator):
            return None
        question, part = self.questions[subject["name"]], subject.get("row") or subject.get("choice")
        if (question.rows and not part) or (part and question.type == Kind.RANKING):
            return None
        if question.rows and subject.get("measure") == "other_text":
            return None
        round = "" if subject["round"] == "any" else f"@{subject['round']}"
        return f"{{answer.{question.id}{f'.{part}' if part else ''}{round}}}"
