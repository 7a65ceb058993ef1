"""The builder's lists of choices and of conditions. Each row's controls share names with the other rows'."""

import json
from typing import Any

from django.http import QueryDict
from django.utils.translation import gettext as _

from studies.errors import Refused
from studies.tables.cells import number
from surveys.definition import Condition, Logic, Op, Option, Question, SetField, Skip, Survey, whole
from surveys.describing import questions_by_id, subject_in_words
from surveys.wording import label_text, question_text

Row = dict[str, Any]
FLAGS = ("other", "exclusive", "keep", "expected", "knew")
NEVER = Condition(on="field", name="nothing", op=Op.ANSWERED)
_SUBJECT = ("on", "name", "row", "measure", "round")


def _posted(data: QueryDict, prefix: str, *columns: str) -> list[Row]:
    lists = [data.getlist(f"{prefix}-{column}") for column in columns]
    return [dict(zip(columns, values, strict=True)) for values in zip(*lists, strict=False)]


def option_rows(data: QueryDict | None, prefix: str, question: Question) -> list[Row]:
    """The rows to show for `question.choices` or `question.rows`: as posted, if they were."""
    options: list[Option] = getattr(question, prefix)
    if data is not None:
        ticked = {flag: set(data.getlist(f"{prefix}-{flag}")) for flag in FLAGS}
        rows = _posted(data, prefix, "id", "label", "code")
        rows = [row | {flag: row["id"] in ids for flag, ids in ticked.items()} for row in rows]
    else:
        shuffle = getattr(question, f"shuffle_{prefix}")
        rows = [
            {
                **option.model_dump(include={"id", "label", "other", "exclusive"}),
                "code": "" if option.code is None else str(whole(option.code)),
                "keep": bool(shuffle and option.id in shuffle.keep),
                "expected": option.id
                in (question.expected if prefix == "choices" else [question.expected_row]),
                "knew": option.id in question.knew_result,
            }
            for option in options
        ]
    logics = {option.id: option.show_if for option in options}
    # An imported scale may have points with no label; otherwise an empty row is one that was not needed.
    unlabelled = {option.id for option in options if question.html and not option.label.strip()}
    return [
        row
        | {"show_if": logics.get(row["id"]), "counts": bool(row["label"].strip()) or row["id"] in unlabelled}
        for row in rows
    ]


def flagged(rows: list[Row], flag: str) -> list[str]:
    return [row["id"] for row in rows if row[flag] and row["counts"]]


def options_from(rows: list[Row]) -> list[Row]:
    def code(row: Row) -> float | None:
        try:
            return number(row["code"]) if row["code"].strip() else None
        except ValueError:
            raise Refused(_("The code “%(code)s” of “%(label)s” is not a number.") % row) from None

    kept = ("id", "other", "exclusive", "show_if")
    return [
        {name: row[name] for name in kept} | {"label": row["label"].strip(), "code": code(row)}
        for row in rows
        if row["counts"]
    ]


def _subject(condition: Condition) -> str:
    return json.dumps([getattr(condition, name) for name in _SUBJECT])


def condition_rows(
    data: QueryDict | None, prefix: str, groups: list[tuple[list[Condition], str]]
) -> list[Row]:
    """`groups` are the alternatives, each with where it skips to, if anywhere."""
    if data is not None:
        return _posted(data, prefix, "join", "subject", "op", "choice", "value", "match_case", "to")
    return [
        {
            **condition.model_dump(mode="json", include={"op", "choice", "value"}),
            "join": "and" if position else "or",
            "subject": _subject(condition),
            "match_case": "1" if condition.match_case else "",
            "to": to,
        }
        for group, to in groups
        for position, condition in enumerate(group)
    ]


def logic_rows(data: QueryDict | None, logic: Logic | None) -> list[Row]:
    return condition_rows(
        data, "show_if", [(group, "") for group in ([[NEVER]] if logic == [] else logic or [])]
    )


def _groups(rows: list[Row]) -> list[tuple[list[Condition], str]]:
    groups: list[tuple[list[Condition], str]] = []
    for row in rows:
        if not row["subject"]:
            continue
        try:
            subject = dict(zip(_SUBJECT, json.loads(row["subject"]), strict=True))
        except (ValueError, TypeError, RecursionError):
            raise Refused(_("Choose what each condition tests.")) from None
        fields = {name: row[name].strip() for name in ("op", "choice", "value")}
        condition = Condition.model_validate(subject | fields | {"match_case": bool(row["match_case"])})
        if row["join"] == "or" or not groups:
            groups.append(([], row["to"]))
        groups[-1][0].append(condition)
    return groups


def logic_from(rows: list[Row]) -> Logic | None:
    logic = [group for group, _to in _groups(rows)]
    return [] if logic == [[NEVER]] else logic or None


def skips_from(rows: list[Row]) -> list[Skip]:
    return [Skip(when=[group], to=to) for group, to in _groups(rows)]


def subjects_of(survey: Survey, in_use: list[Condition]) -> list[Row]:
    """All that a condition can test, each with the choices that it offers."""
    questions = questions_by_id(survey)
    tests: list[Row] = []
    for question in survey.questions:
        if question.type != "text":
            tests += [
                {"name": question.id, "row": row} for row in [each.id for each in question.rows] or [""]
            ]
        if question.takes_several and not question.rows:
            tests.append({"name": question.id, "measure": "count"})
    tests += [{"on": "field", "name": node.name} for node in survey.nodes if isinstance(node, SetField)]
    repeats = [block.repeat for block in survey.blocks if block.repeat]
    columns = sorted({column for repeat in repeats for each in repeat.rounds for column in each.values})
    tests += [{"on": "loop", "name": column} for column in columns]
    if any(repeat.over == "papers" for repeat in repeats):
        tests += [{"on": "item", "name": name} for name in ("key", "kind")] + [
            {"on": "earlier", "name": "probability"}
        ]
    subjects = {}
    for condition in [*(Condition(op=Op.EQ, **test) for test in tests), *in_use]:
        label, choices = subject_in_words(condition, questions), []
        if condition.on == "answer":
            question = questions[condition.name]
            label += f": {question_text(question)[:60]}"
            choices = [[each.id, label_text(question, each)[:80]] for each in question.choices]
        subjects[_subject(condition)] = {"value": _subject(condition), "label": label, "choices": choices}
    return list(subjects.values())
