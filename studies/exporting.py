"""How an app declares its data. Its `exports.py` may list:

- TABLES. Those with a `participant_lookup` go into that person's own download, at any step.
- OWN_DOCUMENTS: functions of a participant, for (title, text) pairs that go into that download too.
- WITHHELD_COLUMNS: functions of a participant, for the names of columns that this download must not hold yet.
- ERASERS, ON_WITHDRAWAL and ON_REVOKING (of their access): functions of a participant.
- ON_CLOSING: functions of a study, which drop whatever ties a name to a pseudonym.
- AWAITING_PAY and CLOSING_OBSTACLES: functions of a study, for the ids of participants who may yet earn money
  and for the reasons why it cannot close.
- DOCUMENTS: functions of a study, for (title, Markdown) pairs that go into the IRB packet.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from enum import Enum
from typing import Any

from django.db.models import QuerySet

from studies.declarations import declared
from studies.models import Study


class Privacy(Enum):
    RESEARCH = "research"
    PARTICIPANT = "participant"
    """A participant's number, which an archive renumbers."""
    FREE_TEXT = "free text"
    """A person's own words, which may give them away."""
    IDENTITY = "identity"


@dataclass(frozen=True)
class Column:
    name: str
    description: str
    lookup: str = ""
    """The ORM path to the value, if it is not the name."""
    privacy: Privacy = Privacy.RESEARCH


@dataclass(frozen=True)
class ExportTable:
    name: str
    description: str
    columns: list[Column]
    query: Callable[[Study], QuerySet[Any]]
    participant_lookup: str = ""
    """The ORM path to the participant whose row it is, if it is someone's."""

    def rows(self, study: Study, columns: list[Column], **filters: Any) -> Iterator[tuple[Any, ...]]:
        lookups = [column.lookup or column.name for column in columns]
        return self.query(study).filter(**filters).order_by("pk").values_list(*lookups).iterator(5000)


def participant_column(path: str) -> Column:
    return Column("participant", "The pseudonym's number", f"{path}__number", Privacy.PARTICIPANT)


def export_tables() -> tuple[ExportTable, ...]:
    return declared("exports", "TABLES")


def erasers() -> tuple[Callable[[Any], None], ...]:
    return declared("exports", "ERASERS")
