"""Leaving a study, with or without one's data."""

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from participants.accounts import release_accounts
from participants.models import OptIn, Participant, ParticipantKind
from participants.retention import finish_erasures
from studies.declarations import declared
from studies.errors import Refused
from studies.exporting import erasers
from studies.models import User
from studies.staffing import lock_study
from studies.trail import record


@transaction.atomic
def withdraw(participant: Participant, erase: bool, by: User | None = None) -> None:
    """`by` is for staff who act on a request. Someone who left and kept their data may erase it later.

    Trades and pay lines stay. So does the identity of someone who is still to be paid, until they are.
    """
    study = participant.study
    lock_study(study)
    participant.refresh_from_db()
    if participant.kind != ParticipantKind.PERSON:
        raise Refused(_("Only a person can withdraw."))
    if not participant.withdrawn_at:
        participant.withdrawn_at = timezone.now()
        participant.save(update_fields=["withdrawn_at"])
        participant.permissions.filter(opt_in=OptIn.INTERVIEW).delete()
        participant.letters.filter(sent_at=None).delete()
        for leave in declared("exports", "ON_WITHDRAWAL"):
            leave(participant)
        record(study, by, "participant withdrew", participant=participant.number)
    if erase and not participant.erased_at:
        participant.erased_at = timezone.now()
        participant.save(update_fields=["erased_at"])
        for eraser in erasers():
            eraser(participant)
        release_accounts([participant.pk])
        finish_erasures(study)
        record(study, by, "participant erased", participant=participant.number)
