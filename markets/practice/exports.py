from markets.models import Practice
from studies.exporting import Column, ExportTable, participant_column

TABLES = [
    ExportTable(
        "practice",
        "How each participant did in the practice markets and the quiz.",
        [
            participant_column("seat__participant"),
            Column("event", "The event's id", "seat__event"),
            Column("quiz_attempts", "Times that the quiz was handed in; 0 if it was skipped"),
            Column("first_mistakes", "The items missed at the first attempt, as JSON"),
            Column("passed_at", "When the quiz was passed"),
        ],
        lambda study: Practice.objects.filter(seat__event__study=study),
        "seat__participant",
    )
]
