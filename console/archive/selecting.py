"""Which rows and columns of each app's tables go into an archive, and under which numbers."""

import json
import re
import secrets
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from datetime import date
from typing import Any

from django.db import models

from console.archive.package import Field, Row
from markets.exports import TABLES as MARKET_TABLES
from markets.exports import LedgerTable
from markets.models import Event, Market, Seat, Wallet
from markets.models.events import ENDED
from participants.consent import opted_in
from participants.models import OptIn
from studies.declarations import declared
from studies.exporting import Column, ExportTable, Privacy, export_tables
from studies.models import Study

_PEOPLE_AT_ONCE = 100
_NEEDED_TO_REPLAY = {"participants", "pay_lines", *(table.name for table in MARKET_TABLES)}
_ARRIVAL_ORDER = Seat._meta.get_field("assignment_number")
_PSEUDONYM = re.compile(r"\b(participant |API bot )(\d+)\b", re.IGNORECASE)
_EVENT_OF: dict[Any, str] = {Event: "", Market: "event__", Wallet: "market__event__"}
_TYPES: list[tuple[Any, str]] = [
    (models.BooleanField, "boolean"),
    (models.IntegerField, "integer"),
    (models.FloatField, "number"),
    (models.DateTimeField, "datetime"),
    (models.DateField, "date"),
    (models.CharField | models.TextField, "string"),
]
_JSON_TYPES = dict.fromkeys(("facts", "bot_spec", "holdings"), "object") | dict.fromkeys(
    ("categories", "bin_edges", "prior", "shares", "briefings"), "array"
)


@dataclass(frozen=True)
class Choices:
    for_team: bool = False
    """Keep the study's own pseudonyms, their times, and the people who did not agree to sharing."""
    with_free_text: bool = False


class _Source:
    """What the database knows of a column. It knows nothing of one that its table works out in Python."""

    def __init__(self, table: ExportTable, query: models.QuerySet[Any], column: Column) -> None:
        self.lookup = column.lookup or column.name
        self.field: Any = None
        if type(table).rows in (ExportTable.rows, LedgerTable.rows):
            expression: Any = query.all().query.resolve_ref(self.lookup)
            self.field = getattr(expression, "target", None) or expression.output_field
        self.id_of: Any = None
        if self.field and (self.field.is_relation or self.field.primary_key):
            self.id_of = self.field.related_model or self.field.model
        stored_as = getattr(self.field, "target_field", self.field)
        self.type = "integer" if column.privacy == Privacy.PARTICIPANT else "any"
        if isinstance(self.field, models.JSONField) and table in MARKET_TABLES:
            self.type = _JSON_TYPES.get(column.name, "any")
        self.type = next((name for kind, name in _TYPES if isinstance(stored_as, kind)), self.type)


class Selection:
    """Read it within one snapshot of the database."""

    def __init__(self, study: Study, choices: Choices) -> None:
        self.study, self.choices = study, choices
        of_this_study = [table for tables in declared("exports", "STUDY_TABLES") for table in tables(study)]
        self.tables: list[ExportTable] = [*export_tables(), *of_this_study]
        people = list(study.participants.order_by("number").values_list("pk", "number"))
        if not choices.for_team:
            # From the system's randomness, and kept nowhere, so that nobody can undo it.
            secrets.SystemRandom().shuffle(people)
        self.people: dict[int, int] = dict(people)
        """The study's number by participant id, in the archive's order."""
        self.numbers = {old: old if choices.for_team else new for new, (_, old) in enumerate(people, 1)}
        """The archive's number by the study's."""
        self.sharers = set(opted_in(study, OptIn.SHARING).values_list("number", flat=True))
        asked = study.participants.values_list("number", "consents__form__opt_ins")
        declined = {number for number, offered in asked if OptIn.SHARING in (offered or ())} - self.sharers
        self.withheld: set[int] = set() if choices.for_team else declined
        self.has_unclosed_events = study.events.exclude(state__in=ENDED).exists()
        self._renumberings: dict[Any, Callable[[Any], int | None] | None] = {}

    def _renumbering(self, model: Any) -> Callable[[Any], int | None] | None:
        """Ids count up as people arrive. Only those of what is nobody's own, such as markets, are kept."""
        if model in self._renumberings:
            return self._renumberings[model]
        queries = [
            (table, query) for table in self.tables if (query := table.query(self.study)).model is model
        ]
        owners = {
            pk: self.numbers[self.people[person]] if person else 0
            for table, query in queries
            if self._is_regrouped(table)
            for pk, person in query.values_list("pk", table.participant_lookup)
        }
        new_ids = {pk: new for new, pk in enumerate(sorted(owners, key=lambda pk: (owners[pk], pk)), 1)}

        def by_first_mention(pk: int | None) -> int | None:
            return None if pk is None else new_ids.setdefault(pk, len(new_ids) + 1)

        self._renumberings[model] = new_ids.get if owners else None if queries else by_first_mention
        return self._renumberings[model]

    def _is_regrouped(self, table: ExportTable) -> bool:
        return (
            bool(table.participant_lookup)
            and not isinstance(table, LedgerTable)
            and not self.choices.for_team
        )

    def _keeps(self, table: ExportTable, column: Column, source: _Source) -> bool:
        if column.privacy == Privacy.FREE_TEXT:
            # Words that are nobody's own, such as a coder's memo, may quote anyone.
            may_quote_all = self.choices.for_team or self.sharers == set(self.numbers)
            return self.choices.with_free_text and (bool(table.participant_lookup) or may_quote_all)
        # Pseudonyms are given out in order of joining, so when someone did a thing could tell which is theirs.
        tells_order = source.type in ("datetime", "date") or source.field is _ARRIVAL_ORDER
        return column.privacy != Privacy.IDENTITY and not (tells_order and self._is_regrouped(table))

    def read(self, table: ExportTable) -> tuple[list[Field], Iterator[Row]]:
        query = table.query(self.study)
        sources = [(column, _Source(table, query, column)) for column in table.columns]
        kept = [(column, source) for column, source in sources if self._keeps(table, column, source)]
        columns = [column for column, _ in kept]
        filters = self._closed_only([source for _, source in sources])
        if table.participant_lookup and not isinstance(table, LedgerTable):
            rows = self._by_person(table, columns, filters)
        else:
            rows = table.rows(self.study, columns, **filters)
        changes = [(at, change) for at, each in enumerate(kept) if (change := self._change(table, *each))]
        fields = [Field(column.name, source.type, str(column.description)) for column, source in kept]
        return fields, _changed(rows, changes) if changes else rows

    def _closed_only(self, sources: list[_Source]) -> dict[str, Any]:
        """An event that is still to close must not show its orders, prices or seeds."""
        for source in sources if self.has_unclosed_events else ():
            if source.id_of in _EVENT_OF and not source.field.null:
                path = _EVENT_OF[source.id_of]
                closed = source.id_of.objects.filter(
                    **{f"{path}study": self.study, f"{path}state__in": ENDED}
                )
                return {f"{source.lookup}__in": closed.values("pk")}
        return {}

    def _by_person(self, table: ExportTable, columns: list[Column], filters: dict[str, Any]) -> Iterator[Row]:
        """Rows that are nobody's, then each person's in turn. Only those who agreed keep their words."""
        lookup = table.participant_lookup
        is_words = [column.privacy == Privacy.FREE_TEXT for column in columns]
        naming = [at for at, column in enumerate(columns) if column.privacy == Privacy.PARTICIPANT]

        def rows_where(condition: str, value: object) -> Iterator[Row]:
            return table.rows(self.study, columns, **(filters | {f"{lookup}__{condition}": value}))

        def without_words(row: Row) -> Row:
            return [None if hidden else cell for cell, hidden in zip(row, is_words, strict=True)]

        yield from map(without_words, rows_where("isnull", True))
        withheld = () if table.name in _NEEDED_TO_REPLAY else self.withheld
        people = [pk for pk, number in self.people.items() if number not in withheld]
        step = _PEOPLE_AT_ONCE if len(naming) == 1 else 1
        for some in (people[first : first + step] for first in range(0, len(people), step)):
            by_number = defaultdict(list)
            for row in rows_where("in", some):
                by_number[row[naming[0]] if step > 1 else self.people[some[0]]].append(row)
            for number in map(self.people.__getitem__, some):
                is_whole = number in self.sharers or not any(is_words)
                yield from by_number[number] if is_whole else map(without_words, by_number[number])

    def _change(self, table: ExportTable, column: Column, source: _Source) -> Callable[[Any], Any] | None:
        if self.choices.for_team:
            return None
        if column.privacy == Privacy.PARTICIPANT:
            return self.numbers.get
        if source.id_of:
            return self._renumbering(source.id_of) if source.type == "integer" else None
        return self._disguised if source.type in ("string", "any") and table not in MARKET_TABLES else None

    def _disguised(self, cell: Any) -> Any:
        """A transcript may name its speakers by pseudonym, and a worked-out column may hold a time."""
        if isinstance(cell, dict | list):
            cell = json.dumps(cell, ensure_ascii=False)
        if isinstance(cell, str) and " " in cell:
            return _PSEUDONYM.sub(lambda found: f"{found[1]}{self.numbers.get(int(found[2][:9]), '?')}", cell)
        return None if isinstance(cell, date) else cell


def _changed(rows: Iterator[Row], changes: list[tuple[int, Callable[[Any], Any]]]) -> Iterator[Row]:
    for row in map(list, rows):
        for at, change in changes:
            row[at] = change(row[at])
        yield row
