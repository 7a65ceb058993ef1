from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from operator import itemgetter
from typing import Any

from django.db.models import QuerySet
from django.utils import timezone
from django.utils.text import slugify

from participants.models import Participant
from studies.exporting import Column, ExportTable, participant_column
from studies.models import Study
from surveys.cells import ADDRESS_WITHHELD
from surveys.models import Administration, Response, ResponseState
from surveys.reading import cells_in, instrument_as_markdown
from surveys.tables.long import LONG_COLUMNS, long_rows
from surveys.tables.records import Row
from surveys.tables.wide import CODEBOOK_COLUMNS, codebook_rows, wide_rows, wide_variables


@dataclass(frozen=True, kw_only=True)
class ComputedTable(ExportTable):
    """A table whose rows are worked out from its query's, since a response keeps its answers together."""

    compute: Callable[[QuerySet[Any]], Iterable[Row]]

    def rows(self, study: Study, columns: list[Column], **filters: Any) -> Iterator[Row]:
        rows = iter(self.compute(self.query(study).filter(**filters)))
        if columns == self.columns:
            return rows
        places = [self.columns.index(column) for column in columns]
        return (
            map(itemgetter(*places), rows)
            if len(places) > 1
            else (tuple(row[at] for at in places) for row in rows)
        )


def _responses(study: Study) -> QuerySet[Response]:
    return Response.objects.filter(participant__study=study)


def _administrations(study: Study) -> QuerySet[Administration]:
    return Administration.objects.filter(instrument__study=study).order_by("pk")


def _all_long_rows(responses: QuerySet[Response]) -> Iterator[Row]:
    for each in Administration.objects.filter(pk__in=responses.values("administration")).order_by("pk"):
        yield from long_rows(each, responses.filter(administration=each))


def wide_table(administration: Administration) -> ExportTable:
    variables = wide_variables(administration)
    return ComputedTable(
        f"survey_wide_{administration.pk}_{slugify(administration.name)[:40]}".replace("-", "_"),
        f"“{administration.name}”, with one row for each person. survey_codebook explains the codes.",
        [Column(each.name, each.description, privacy=each.privacy) for each in variables],
        lambda study: _responses(study).filter(administration=administration),
        "participant",
        compute=lambda responses: wide_rows(variables, responses),
    )


def wide_tables(study: Study) -> list[ExportTable]:
    return [wide_table(administration) for administration in _administrations(study)]


def instrument_documents(study: Study) -> list[tuple[str, str]]:
    return [(each.name, instrument_as_markdown(each)) for each in study.instruments.order_by("pk")]


def erase_answers(participant: Participant) -> None:
    """The emptied row stays, so that tables can say "withdrawn"."""
    empty: dict[str, Any] = {"answers": {}, "passed_over": [], "orders": {}, "fields": {}, "progress": {}}
    participant.responses.update(
        state=ResponseState.ERASED, finished_at=timezone.now(), pages_done=0, failed_checks=0, **empty
    )


def withhold_addresses(study: Study) -> None:
    """At closing: an answer that is an e-mail address would still tie a person to their pseudonym."""
    for administration in _administrations(study):
        keys = {cell.key for cell in cells_in(administration) if cell.question.is_email}
        for response in administration.responses.all() if keys else ():
            response.answers |= {key: ADDRESS_WITHHELD for key in keys if response.answers.get(key)}
            for key in keys:
                response.progress.get("entered", {}).pop(key, None)
            response.save(update_fields=["answers", "progress"])


LONG = ComputedTable(
    "survey_answers",
    "Each survey question that each person could be asked, with the answer or why there is none.",
    LONG_COLUMNS,
    _responses,
    "participant",
    compute=_all_long_rows,
)
CODEBOOK = ComputedTable(
    "survey_codebook",
    "Each variable of each survey, and the words that stand for a missing answer.",
    CODEBOOK_COLUMNS,
    _administrations,
    compute=lambda administrations: (row for each in administrations for row in codebook_rows(each)),
)
TABLES = [
    ExportTable(
        "survey_responses",
        "Each person's response to each survey.",
        [
            participant_column("participant"),
            Column("survey", "The use of the instrument", "administration__name"),
            Column("version", "The version of the instrument", "administration__version"),
            Column("state", "started, finished, declined (skipped the rest) or erased"),
            Column("started_at", "When the first page was opened"),
            Column("finished_at", "When the response ended"),
            Column("failed_checks", "How many attention checks were failed"),
        ],
        _responses,
        "participant",
    ),
    LONG,
    CODEBOOK,
]
STUDY_TABLES = [wide_tables]
DOCUMENTS = [instrument_documents]
ERASERS = [erase_answers]
ON_CLOSING = [withhold_addresses]
