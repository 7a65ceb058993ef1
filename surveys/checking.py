"""Whether a definition can be run, and what in it is probably a slip."""

from collections import Counter
from collections.abc import Iterable, Iterator
from html import unescape

from django.utils.translation import gettext as _
from pydantic import ValidationError

from studies.errors import Refused
from surveys.definition import (
    END_OF_BLOCK,
    END_OF_SURVEY,
    WITH_CHOICES,
    WITH_ROWS,
    Block,
    Condition,
    End,
    Group,
    Kind,
    Logic,
    Node,
    Question,
    SameBlock,
    SetField,
    Survey,
)
from surveys.describing import Questions, node_title, questions_by_id
from surveys.entries import limits_of
from surveys.knowledge import ITEM_PIPES
from surveys.wording import PIPE

MAX_QUESTIONS = 5000
MAX_CELLS = 100_000
MAX_DEPTH = 30


def parse_survey(definition: object) -> Survey:
    """The survey that this JSON defines, if it can be run."""
    try:
        survey = Survey.model_validate(definition)
    except ValidationError as error:
        raise Refused(explain(error)) from error
    check(survey)
    return survey


def explain(error: ValidationError) -> str:
    first = error.errors(include_input=False)[0]
    where = " > ".join(str(step + 1 if isinstance(step, int) else step) for step in first["loc"][-8:])
    return f"{where or error.title}: {first['msg']}."


def check(survey: Survey) -> None:
    if fault := next(_faults(survey), None):
        raise Refused(fault)


def _depth(flow: list[Node]) -> int:
    return max((1 + _depth(node.flow) for node in flow if isinstance(node, Group)), default=0)


def _repeated(names: list[str]) -> list[str]:
    return [name for name, count in Counter(names).items() if count > 1]


def _faults(survey: Survey) -> Iterator[str]:
    questions = survey.questions
    cells = sum(
        max(1, len(question.rows)) * max(1, len(block.repeat.rounds) if block.repeat else 1)
        for block in survey.blocks
        for question in block.questions
    )
    if len(questions) > MAX_QUESTIONS or cells > MAX_CELLS or _depth(survey.flow) > MAX_DEPTH:
        yield _(
            "A survey may have up to %(questions)d questions, %(cells)d answers counting rows and rounds, "
            "and %(depth)d levels of branches."
        ) % {"questions": MAX_QUESTIONS, "cells": MAX_CELLS, "depth": MAX_DEPTH}
    ids = [part.id for part in (*survey.nodes, *questions)] + [END_OF_BLOCK, END_OF_SURVEY]
    for name in _repeated(ids + [each.name for each in questions if each.name not in ("", each.id)]):
        yield _("Two parts of the survey are called “%s”. Give each a name of its own.") % name
    blocks, by_id = {block.id for block in survey.blocks}, questions_by_id(survey)
    for node in survey.nodes:
        if isinstance(node, SameBlock) and node.block not in blocks:
            yield _("The flow uses the block %s in another place too. Remove that use first.") % node.block
        if isinstance(node, Block):
            for name in _repeated([each.id for each in node.repeat.rounds] if node.repeat else []):
                yield _("Two rounds of %(block)s have the id %(id)s.") % {"block": node.id, "id": name}
            yield from _skip_faults(node)
            yield from _option_logic_faults(node)
    for question in questions:
        yield from (f"{question.column}: {fault}" for fault in question_faults(question))
    for owner, condition in _conditions(survey):
        if fault := _condition_fault(condition, by_id):
            yield f"{owner}: {fault}"


def _skip_faults(block: Block) -> Iterator[str]:
    later = {END_OF_BLOCK, END_OF_SURVEY}
    for question in reversed(block.questions):
        if any(skip.to not in later for skip in question.skips):
            yield (
                _("%s can skip only to a later question of its own block. Change its skip logic first.")
                % question.column
            )
        later.add(question.id)


def options_depend_on(question: Question, others: Iterable[Question]) -> bool:
    tests = conditions_in(*(option.show_if for option in (*question.choices, *question.rows)))
    return bool(tests) and not {each.name for each in tests if each.on == "answer"}.isdisjoint(
        each.id for each in others
    )


def _option_logic_faults(block: Block) -> Iterator[str]:
    """A page reveals whole questions as it is answered, but never single choices."""
    for together in [block.questions] if block.shuffle else [page.questions for page in block.pages]:
        for position, question in enumerate(together):
            if options_depend_on(question, together if block.shuffle else together[:position]):
                yield (
                    _("The choices of %s depend on an answer, so it must come on a later page than that.")
                    % question.column
                )


def question_faults(question: Question) -> Iterator[str]:
    choices, rows = [each.id for each in question.choices], [each.id for each in question.rows]
    least, most = limits_of(question)
    if bool(choices) != (question.type in WITH_CHOICES):
        yield _("this kind of question has no choices.") if choices else _("it needs at least one choice.")
    if rows and question.type not in WITH_ROWS:
        yield _("this kind of question has no rows.")
    if not rows and (question.type == Kind.MATRIX or question.total is not None):
        yield _("it needs at least one row.")
    if _repeated(choices) or _repeated(rows):
        yield _("two of its choices or rows have the same id.")
    if least is not None and most is not None and least > most:
        yield _("its least is above its most, so nobody could answer it.")
    if question.type == Kind.PROBABILITY and not 0 <= (least or 0) <= (most or 0) <= 100:
        yield _("a probability lies between 0 and 100.")
    if question.type not in (Kind.NUMBER, Kind.SLIDER) and (min(least or 0, most or 0) < 0):
        yield _("its limits cannot be below zero.")
    if question.takes_several and most == 0:
        yield _("it must allow at least one choice.")
    if question.total is not None and (
        question.type not in (Kind.NUMBER, Kind.SLIDER)
        or (least is not None and least * len(rows) > question.total)
        or (most is not None and most * len(rows) < question.total)
    ):
        yield _("its rows cannot add up to its total.")
    if not set(question.knew_result + (question.expected if choices else [])) <= set(choices):
        yield _("an answer that is marked as right, or as knowing the result, is not among its choices.")
    if question.expected and question.expected_row not in (rows or [""]):
        yield _("say which row is the attention check.")


def _logics(node: Node) -> Iterator[tuple[str, Logic | None]]:
    if isinstance(node, Group):
        yield node.title or _("A branch"), node.show_if
    if isinstance(node, Block):
        yield from (
            (node.title or node.id, each.show_if) for each in (node.repeat.rounds if node.repeat else ())
        )
        for question in node.questions:
            yield from ((question.column, logic) for logic in _logics_of(question))


def _logics_of(question: Question) -> list[Logic | None]:
    options = (*question.choices, *question.rows)
    return [question.show_if, *(skip.when for skip in question.skips), *(each.show_if for each in options)]


def conditions_in(*logics: Logic | None) -> list[Condition]:
    return [condition for logic in logics for group in logic or () for condition in group]


def _conditions(survey: Survey) -> Iterator[tuple[str, Condition]]:
    return (
        (owner, each)
        for node in survey.nodes
        for owner, logic in _logics(node)
        for each in conditions_in(logic)
    )


def _condition_fault(condition: Condition, questions: Questions) -> str:
    if condition.on != "answer":
        return ""
    question = questions.get(condition.name)
    if question is None:
        return _("its logic needs the question %s. Change that logic first.") % condition.name
    for wanted, options in ((condition.row, question.rows), (condition.choice, question.choices)):
        if wanted and wanted not in [option.id for option in options]:
            return (
                _("its logic needs a choice or row that %s would not have. Change that logic first.")
                % question.column
            )
    return ""


def pipes_in(question: Question) -> list[tuple[str, str]]:
    texts = [question.text, *question.labels, *(each.label for each in (*question.choices, *question.rows))]
    return [(source, unescape(name)) for text in texts for source, name in PIPE.findall(text)]


def uses_closing_price(survey: Survey) -> bool:
    return any(("closing_price", "") in pipes_in(question) for question in survey.questions)


def warnings_about(survey: Survey) -> list[str]:
    """Things that will run, but probably not as meant."""
    found = [
        _("%s asks for an e-mail address, which only managers see, on each person's own results page.")
        % each.column
        for each in survey.questions
        if each.is_email
    ]
    if any(isinstance(node, End) for node in survey.flow[:-1]):
        found.append(
            _("The survey ends for everyone part-way through its flow, so nobody is shown the rest.")
        )
    fields = {node.name for node in survey.nodes if isinstance(node, SetField)}
    names = {question.id: question.column for question in survey.questions}
    asked: set[str] = set()
    for node in survey.nodes:
        uses = (
            [(node_title(node, survey), conditions_in(node.show_if), set(asked))]
            if isinstance(node, Group)
            else []
        )
        for question in node.questions if isinstance(node, Block) else ():
            assert isinstance(node, Block)
            uses.append((question.column, conditions_in(question.show_if), set(asked)))
            found += [f"{question.column}: {slip}" for slip in _pipe_slips(question, node, asked, fields)]
            asked |= {question.id, question.column}
        for owner, conditions, earlier in uses:
            for each in conditions:
                if each.on == "answer" and each.name not in earlier:
                    found.append(
                        f"{owner}: "
                        + _("its logic tests %s, which has not been asked by then.") % names[each.name]
                    )
                if each.on == "field" and each.name not in fields:
                    found.append(
                        f"{owner}: " + _("its logic tests the field %s, which nothing sets.") % each.name
                    )
    return list(dict.fromkeys(found))


def _pipe_slips(question: Question, block: Block, asked: set[str], fields: set[str]) -> Iterator[str]:
    for source, name in pipes_in(question):
        written, cell = "{" + ".".join(filter(None, (source, name))) + "}", name.partition("@")[0]
        if source in (*ITEM_PIPES, "item") and not block.is_per_paper:
            yield _("%s needs a block that repeats for each paper.") % written
        if source == "loop" and block.repeat is None:
            yield _("%s needs a block that repeats.") % written
        if source == "field" and name not in fields:
            yield _("nothing sets %s, so it will be empty.") % written
        if source == "answer" and not asked & {cell, cell.rpartition(".")[0]}:
            yield _("%s names no question that comes before it.") % written
