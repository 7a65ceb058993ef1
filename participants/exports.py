from django.db.models import Q, QuerySet

from participants.models import Consent, Participant, ParticipantKind, PayLine, Permission, Reason
from studies.exporting import Column, ExportTable, Privacy, participant_column
from studies.models import Study


def _taking_part(study: Study) -> QuerySet[Participant]:
    has_signed = Q(pk__in=Consent.objects.values("participant"))
    return Participant.objects.filter(has_signed | ~Q(kind=ParticipantKind.PERSON), study=study)


TABLES = [
    ExportTable(
        "participants",
        "Everyone who signed the consent form, and the scripts and API bots.",
        [
            Column("participant", "The pseudonym's number", "number", Privacy.PARTICIPANT),
            Column("kind", "person, scripted, or bot (a researcher's program)"),
            Column("route", "How they came: sign-up, invitation or prolific"),
            Column("withdrawn_at", "When they withdrew"),
            Column("erased_at", "When their answers were erased"),
            Column("name", "The name signed with", "identity__name", Privacy.IDENTITY),
            Column("email", "E-mail address", "identity__email", Privacy.IDENTITY),
            Column("payment_address", "Where pay goes", "identity__payment_address", Privacy.IDENTITY),
            Column("prolific_id", "Prolific id", "identity__prolific_id", Privacy.IDENTITY),
            Column(
                "time_zone", "The zone of the times in their mail", "identity__time_zone", Privacy.IDENTITY
            ),
        ],
        _taking_part,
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
        "opt_ins",
        "What each person allows now.",
        [participant_column("participant"), Column("opt_in", "interview, recording, quoting or sharing")],
        lambda study: Permission.objects.filter(participant__study=study),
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
            Column("reason", "Why staff made an adjustment", "reason__text", Privacy.IDENTITY),
        ],
        lambda study: PayLine.objects.filter(participant__study=study),
        "participant",
    ),
]


def erase_choices_and_reasons(participant: Participant) -> None:
    """The identity goes last, once nothing is owed; see participants.retention."""
    participant.permissions.all().delete()
    Reason.objects.filter(line__participant=participant).delete()


ERASERS = [erase_choices_and_reasons]
