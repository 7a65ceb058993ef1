"""Money owed. Markets and interviews add lines; nothing ever changes one."""

from collections.abc import Iterable

from participants.models import ParticipantKind, PayLine


def owe(lines: Iterable[PayLine]) -> None:
    """Add the lines that are not there yet. A bot is never owed anything."""
    payable = [line for line in lines if line.participant.kind != ParticipantKind.BOT]
    PayLine.objects.bulk_create(payable, ignore_conflicts=True)
