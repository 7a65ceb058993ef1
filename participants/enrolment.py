"""Giving someone a pseudonym in a study."""

from collections.abc import Sequence

from django.db import transaction
from django.db.models import Max
from django.utils.translation import gettext as _

from participants.models import Identity, Participant, ParticipantKind, Route
from participants.protocol import require_approval
from studies.errors import Refused
from studies.models import Study, User
from studies.staffing import lock_study


def require_taking_part(participant: Participant) -> None:
    if participant.withdrawn_at:
        raise Refused(_("You have withdrawn from this study."))


def _next_number(study: Study) -> int:
    return (study.participants.aggregate(last=Max("number"))["last"] or 0) + 1


@transaction.atomic
def enrol(study: Study, user: User | None, kind: str = ParticipantKind.PERSON) -> Participant:
    """The account's participant in this study, made if need be. Bots and scripts have no account."""
    lock_study(study)
    if user and (known := study.participants.filter(user=user).first()):
        require_taking_part(known)
        return known
    if kind == ParticipantKind.PERSON:
        require_approval(study)
    if user and user.is_for_link:
        raise Refused(_("You are signed in with a personal link to another study. Sign out, then sign up."))
    if user and not study.is_practice and study.staff.filter(user=user).exists():
        raise Refused(_("You work on this study and can see its outcomes, so you cannot take part in it."))
    if kind == ParticipantKind.SCRIPTED and not study.is_practice:
        raise Refused(_("Scripted participants cannot join a real study."))
    participant = Participant.objects.create(study=study, number=_next_number(study), kind=kind, user=user)
    if user:
        Identity.objects.create(study=study, participant=participant, email=user.email or "")
    return participant


@transaction.atomic
def enrol_without_accounts(study: Study, route: Route, identities: Sequence[Identity]) -> None:
    """Save these new identities, each with a new participant, who will come in by a personal link."""
    lock_study(study)
    require_approval(study)
    first = _next_number(study)
    participants = Participant.objects.bulk_create(
        Participant(study=study, number=first + offset, route=route) for offset in range(len(identities))
    )
    for identity, participant in zip(identities, participants, strict=True):
        identity.study, identity.participant = study, participant
    Identity.objects.bulk_create(identities)
