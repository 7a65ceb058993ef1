from participants.models import Participant
from studies.exporting import Column, ExportTable, Privacy, participant_column
from surveys.models import Answer

TABLES = [
    ExportTable(
        "answers",
        "Each answer to a survey question.",
        [
            participant_column("response__participant"),
            Column("survey", "The use of the instrument", "response__administration__name"),
            Column("question", "The question's id"),
            Column("item", "What a repeated question was about"),
            Column("value", "The answer", privacy=Privacy.FREE_TEXT),
        ],
        lambda study: Answer.objects.filter(response__participant__study=study),
        "response__participant",
    )
]


def erase_answers(participant: Participant) -> None:
    participant.responses.all().delete()


ERASERS = [erase_answers]
