"""The wide table, with one row for each person, and its codebook."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from django.db.models import QuerySet

from studies.exporting import Column, Privacy
from surveys.cells import Cell, cell_key, rounds_of
from surveys.definition import Block, Group, Kind, Question, SetField
from surveys.describing import logic_in_words, questions_by_id
from surveys.models import Administration, Response
from surveys.reading import cells_in
from surveys.tables.records import ANSWERED, MEANINGS, NOT_SHOWN, Record, Row, records_of
from surveys.wording import PIPE


@dataclass
class Variable:
    name: str
    description: str
    kind: str
    read: Callable[[Record], Any]
    values: str = ""
    cell: Cell | None = None
    privacy: Privacy = Privacy.RESEARCH


def _fact(name: str, description: str, kind: str) -> Variable:
    return Variable(name, description, kind, lambda record: record.facts[name])


def response_variables() -> list[Variable]:
    return [
        Variable(
            "participant",
            "The pseudonym's number",
            "number",
            lambda record: record.number,
            privacy=Privacy.PARTICIPANT,
        ),
        Variable("state", "started, finished, declined or withdrawn", "text", lambda record: record.state),
        Variable("seconds", "From opening the first page to finishing the last", "number", Record.seconds),
        _fact("pages_done", "How many pages were finished", "number"),
        _fact("failed_checks", "How many attention checks were failed", "number"),
    ]


def _cell_variables(cell: Cell) -> Iterator[Variable]:
    question, key = cell.question, cell.key
    wording = f"{cell.wording} ({cell.round_title})" if cell.round else cell.wording

    def variable(
        suffix: str, convert: Callable[[Any, Record], Any], values: str = "", note: str = ""
    ) -> Variable:
        def read(record: Record) -> Any:
            value = record.answers.get(key)
            return record.why_missing(cell) if value is None else convert(value, record)

        name = "_".join(filter(None, (question.column, cell.part, suffix, cell.round)))
        return Variable(
            name, f"{wording} [{note}]" if note else wording, question.type.value, read, values, cell
        )

    if cell.holds_words:
        # Someone may write "skipped", and an archive may leave the words out; so the status has its own column.
        words = variable("", lambda value, record: value)
        words.read, words.privacy = lambda record: cell.words(record.answers.get(key)), Privacy.FREE_TEXT
        yield words
        yield variable("status", lambda value, record: ANSWERED, "answered", "whether it was answered")
    elif question.takes_one:
        codes = question.codes()
        values = "; ".join(f"{code} = {cell.labels[choice]}" for choice, code in codes.items())
        yield variable("", lambda value, record: codes[value], values)
    elif question.choices:
        values = "1 = chosen; 0 = not chosen" if question.takes_several else "The place given; 1 = first"
        for choice, label in cell.labels.items():
            yield variable(choice, _choice_reader(cell, choice), values, label)
    else:
        units = {Kind.PROBABILITY: "From 0 to 1", Kind.TIMER: "Seconds on the page"}
        yield variable("", lambda value, record: value, units.get(question.type, ""))


def _choice_reader(cell: Cell, choice: str) -> Callable[[list[str], Record], Any]:
    order_key, is_ranking = f"choices:{cell.question_key}", cell.question.type == Kind.RANKING

    def read(value: list[str], record: Record) -> Any:
        if choice in value:
            return value.index(choice) + 1 if is_ranking else 1
        return 0 if order_key not in record.orders or choice in record.orders[order_key] else NOT_SHOWN

    return read


def _order_keys(administration: Administration) -> Iterator[tuple[str, str]]:
    """Each order that can be recorded, and what it is an order of."""
    for node in administration.survey.nodes:
        if isinstance(node, Group) and node.shuffle:
            parts = "; ".join(f"{each.id} = {getattr(each, 'title', '') or each.type}" for each in node.flow)
            yield f"flow:{node.id}", f"the parts of a randomiser ({parts})"
        if not isinstance(node, Block):
            continue
        if node.repeat and node.repeat.shuffle:
            yield f"rounds:{node.id}", f"the rounds of {node.title or node.id}"
        for round in rounds_of(node, administration.items):
            if node.shuffle:
                yield (
                    f"questions:{cell_key(node.id, round=round)}",
                    f"the questions of {node.title or node.id}",
                )
            for question in node.questions:
                for name in _varying_lists(question):
                    yield f"{name}:{cell_key(question.id, round=round)}", f"the {name} of {question.column}"


def _varying_lists(question: Question) -> Iterator[str]:
    for name, options, shuffle in (
        ("rows", question.rows, question.shuffle_rows),
        ("choices", question.choices, question.shuffle_choices),
    ):
        if shuffle or any(each.show_if is not None for each in options):
            yield name


def _order_variable(key: str, what: str) -> Variable:
    def read(record: Record) -> str:
        return "|".join(record.orders.get(key, ()))

    return Variable(f"order_{key}", f"The ids of {what}, in the order shown", "order", read)


def _field_variable(name: str, privacy: Privacy) -> Variable:
    def read(record: Record) -> str | None:
        return record.fields.get(name)

    return Variable(
        f"field_{name}", f"The field {name}, set by the survey's flow", "field", read, privacy=privacy
    )


def _field_variables(administration: Administration) -> list[Variable]:
    settings = [node for node in administration.survey.nodes if isinstance(node, SetField)]
    # A field that copies anything but a random number might hold what a person wrote.
    copies = {
        node.name for node in settings if any(source != "random" for source, _ in PIPE.findall(node.value))
    }
    return [
        _field_variable(name, Privacy.FREE_TEXT if name in copies else Privacy.RESEARCH)
        for name in dict.fromkeys(node.name for node in settings)
    ]


def wide_variables(administration: Administration) -> list[Variable]:
    variables = [
        *response_variables(),
        *(variable for cell in cells_in(administration) for variable in _cell_variables(cell)),
        *_field_variables(administration),
        *(_order_variable(key, what) for key, what in _order_keys(administration)),
    ]
    taken: set[str] = set()
    for variable in variables:
        name = stem = re.sub(r"\W+", "_", variable.name)
        copy = 1
        while name.casefold() in taken:
            copy += 1
            name = f"{stem}_{copy}"
        taken.add(name.casefold())
        variable.name = name
    return variables


def wide_rows(variables: Sequence[Variable], responses: QuerySet[Response]) -> Iterator[Row]:
    readers = [variable.read for variable in variables]
    return (tuple([read(record) for read in readers]) for record in records_of(responses))


CODEBOOK_COLUMNS = [
    Column("survey", "The use of the instrument"),
    Column("version", "The version of the instrument"),
    Column("variable", "The column of the wide table; or a word that stands for a missing answer"),
    Column("question", "As in the long table"),
    Column("part", "As in the long table"),
    Column("item", "As in the long table"),
    Column("type", "The kind of question; missing for a word that stands for a missing answer"),
    Column("wording", "What was asked, or what the variable means"),
    Column("values", "What each code means"),
    Column("shown_if", "The question's own display logic"),
    Column("choice_ids", "The ids of the choices, as the orders and the column names give them"),
]


def codebook_rows(administration: Administration) -> Iterator[Row]:
    which, questions = (administration.name, administration.version), questions_by_id(administration.survey)
    for variable in wide_variables(administration):
        cell, logic, ids = variable.cell, "", ""
        if cell:
            logic = "" if cell.question.show_if is None else logic_in_words(cell.question.show_if, questions)
            ids = "; ".join(f"{key} = {label}" for key, label in cell.labels.items())
        where = (cell.question.column, cell.part, cell.round) if cell else ("", "", "")
        yield *which, variable.name, *where, variable.kind, variable.description, variable.values, logic, ids
    for status, meaning in MEANINGS.items():
        yield *which, status.value, "", "", "", "missing", meaning, "", "", ""
