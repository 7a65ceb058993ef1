"""Giving someone a pseudonym in a study."""

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from participants.models import Identity, Participant, ParticipantKind
from studies.errors import Refused
from studies.models import Study, User


@transaction.atomic
def enrol(study: Study, user: User | None, kind: str = ParticipantKind.PERSON) -> Participant:
    """The account's participant in this study, made if need be. Bots and scripts have no account."""
    Study.objects.select_for_update(no_key=True).get(pk=study.pk)
    if user and (known := study.participants.filter(user=user).first()):
        return known
    if user and not study.is_practice and study.staff.filter(user=user).exists():
        raise Refused(_("You work on this study and can see its outcomes, so you cannot take part in it."))
    if kind == ParticipantKind.SCRIPTED and not study.is_practice:
        raise Refused(_("Scripted participants cannot join a real study."))
    number = (study.participants.aggregate(last=Max("number"))["last"] or 0) + 1
    participant = Participant.objects.create(study=study, number=number, kind=kind, user=user)
    if user:
        Identity.objects.create(study=study, participant=participant, email=user.email or "")
    return participant
