"""The long table, with one row for each person and cell."""

import csv
from collections.abc import Callable, Iterator
from functools import lru_cache
from types import SimpleNamespace
from typing import Any

from django.db.models import QuerySet

from studies.exporting import Column, Privacy
from studies.tables.writer import spreadsheet_cell
from surveys.cells import Cell
from surveys.models import Administration, Response
from surveys.reading import cells_in
from surveys.tables.records import ANSWERED, Row, records_of

LONG_COLUMNS = [
    Column("survey", "The use of the instrument"),
    Column("participant", "The pseudonym's number", privacy=Privacy.PARTICIPANT),
    Column("question", "The question's name"),
    Column("part", "The row's id; with _text, the words beside that choice or row"),
    Column("item", "The paper, or the round, that a repeated question was about"),
    Column("status", "answered, skipped, not_shown, withdrawn, declined or not_reached"),
    Column(
        "value", "The number, or the choices' codes; for a ranking, first to last; probabilities from 0 to 1"
    ),
    Column("label", "The choices' labels"),
    Column("text", "The person's own words", privacy=Privacy.FREE_TEXT),
]


def _ending_of(cell: Cell) -> Callable[[Any], Row]:
    """Turns an answer into its row, from the column `question` on."""
    what, codes = (cell.question.column, cell.part, cell.round, ANSWERED), cell.question.codes()
    if cell.holds_words:
        return lambda value: (*what, None, None, cell.words(value))
    if not codes:
        return lambda value: (*what, value, None, None)
    if cell.question.takes_one:
        return {key: (*what, code, cell.labels[key], None) for key, code in codes.items()}.__getitem__

    @lru_cache(maxsize=256)
    def of_several(*picked: str) -> Row:
        return *what, ";".join(str(codes[each]) for each in picked), cell.readable(picked), None

    return lambda value: of_several(*value)


def _by_person(
    administration: Administration, responses: QuerySet[Response]
) -> Iterator[tuple[Row, list[Row]]]:
    """The columns that a person's rows share, and the rest of each row."""
    cells = [
        (cell, cell.key, (cell.question.column, cell.part, cell.round), _ending_of(cell))
        for cell in cells_in(administration)
    ]
    for record in records_of(responses):
        answers = record.answers
        endings = [
            (*what, record.why_missing(cell), None, None, None)
            if (value := answers.get(key)) is None
            else ending(value)
            for cell, key, what, ending in cells
        ]
        yield (administration.name, record.number), endings


def long_rows(administration: Administration, responses: QuerySet[Response]) -> Iterator[Row]:
    return (who + ending for who, endings in _by_person(administration, responses) for ending in endings)


def long_csv(administration: Administration) -> Iterator[bytes]:
    """The rows as CSV. Most endings recur from person to person, so each is written out only once."""
    writer = csv.writer(SimpleNamespace(write=str), lineterminator="\n")

    @lru_cache(maxsize=50_000)
    def line(cells: Row) -> str:
        return writer.writerow(map(spreadsheet_cell, cells))

    yield line(tuple(column.name for column in LONG_COLUMNS)).encode("utf-8-sig")
    for who, endings in _by_person(administration, administration.responses.all()):
        start = line(who).removesuffix("\n") + ","
        yield start.join(["", *map(line, endings)]).encode()
