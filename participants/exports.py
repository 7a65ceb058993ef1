from participants.models import Consent, Identity, Participant, PayLine
from studies.exporting import Column, ExportTable, Privacy, participant_column

TABLES = [
    ExportTable(
        "participants",
        "Everyone who joined the study.",
        [
            Column("participant", "The pseudonym's number", "number", Privacy.PARTICIPANT),
            Column("kind", "person, scripted, or bot (a researcher's program)"),
            Column("name", "The name signed with", "identity__name", Privacy.IDENTITY),
            Column("email", "E-mail address", "identity__email", Privacy.IDENTITY),
        ],
        lambda study: Participant.objects.filter(study=study),
        "pk",
    ),
    ExportTable(
        "consents",
        "Each signature.",
        [
            participant_column("participant"),
            Column("version", "The version of the form", "form__version"),
            Column("signed_at", "When it was signed"),
        ],
        lambda study: Consent.objects.filter(participant__study=study),
        "participant",
    ),
    ExportTable(
        "pay_lines",
        "Each item of money owed.",
        [
            participant_column("participant"),
            Column("source", "What earned it"),
            Column("kind", "What it is for"),
            Column("amount_micros", "Millionths of the study's currency"),
        ],
        lambda study: PayLine.objects.filter(participant__study=study),
        "participant",
    ),
]


def erase_identity(participant: Participant) -> None:
    Identity.objects.filter(participant=participant).delete()


ERASERS = [erase_identity]
