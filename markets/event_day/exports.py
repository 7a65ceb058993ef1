from markets.event_day.log import entries_in
from markets.event_day.models import Announcement, HelpRequest
from markets.models import Seat
from participants.models import Participant
from studies.exporting import Column, ExportTable, Privacy, participant_column

_EVENT = Column("event", "The event's id")

TABLES = [
    ExportTable(
        "assignments",
        "The arm and the briefing that each person was given, at random, on reaching the lobby.",
        [
            participant_column("participant"),
            _EVENT,
            Column("assignment_number", "Their place in the event's sequence of assignments, from 0"),
            Column("arm", "hybrid or humans"),
            Column("briefing", "What they were told about the bots: consent, presence or detail"),
        ],
        lambda study: Seat.objects.filter(event__study=study, assignment_number__isnull=False),
        "participant",
    ),
    ExportTable(
        "event_log",
        "What staff and the clock did to each event: opening, pauses, extensions, admissions and so on.",
        [
            Column("event", "The event's id", "details__event"),
            Column("action", "What was done"),
            Column("at", "When"),
            Column("tick", "The last tick before it, where it was recorded", "details__tick"),
            Column("seconds", "For an extension, the time added", "details__seconds"),
        ],
        entries_in,
    ),
    ExportTable(
        "announcements",
        "What staff told everyone in an event.",
        [
            _EVENT,
            Column("tick", "The last tick before it"),
            Column("at", "When"),
            Column("text", "The words", privacy=Privacy.FREE_TEXT),
        ],
        lambda study: Announcement.objects.filter(event__study=study),
    ),
    ExportTable(
        "help_requests",
        "Participants' questions to the staff, and the answers.",
        [
            participant_column("seat__participant"),
            Column("event", "The event's id", "seat__event"),
            Column("asked_at", "When it was asked"),
            Column("text", "The question", privacy=Privacy.FREE_TEXT),
            Column("answered_at", "When it was answered or set aside"),
            Column("answer", "The answer", privacy=Privacy.FREE_TEXT),
        ],
        lambda study: HelpRequest.objects.filter(seat__event__study=study),
        "seat__participant",
    ),
]


def erase_help_requests(participant: Participant) -> None:
    HelpRequest.objects.filter(seat__participant=participant).delete()


ERASERS = [erase_help_requests]
