"""The accounts behind pseudonyms: personal links, and letting an account go."""

from collections.abc import Collection, Sequence

from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.sessions.models import Session
from django.db import transaction
from django.db.models import Exists, OuterRef
from django.urls import reverse
from django.utils.translation import gettext as _

from participants.models import Letter, Participant, PersonalLink
from studies.declarations import declared
from studies.errors import Refused
from studies.links import absolute_url
from studies.models import AuditEntry, User
from studies.staffing import lock_study
from studies.tokens import hash_token, new_token
from studies.trail import record


@transaction.atomic
def issue_links(participants: Sequence[Participant], next_url: str = "/") -> list[str]:
    """One more link each, for people who have a link account or no account."""
    new = [participant for participant in participants if participant.user_id is None]
    users = User.objects.bulk_create(User(password=make_password(None), is_for_link=True) for _each in new)
    for participant, user in zip(new, users, strict=True):
        participant.user = user
    # An upsert, because `bulk_update` is slower and the database is held meanwhile.
    Participant.objects.bulk_create(new, update_conflicts=True, unique_fields=["pk"], update_fields=["user"])
    tokens = [new_token() for _each in participants]
    PersonalLink.objects.bulk_create(
        PersonalLink(participant=participant, token_hash=hash_token(token), next_url=next_url)
        for participant, token in zip(participants, tokens, strict=True)
    )
    return [absolute_url(reverse("personal_link", args=[token])) for token in tokens]


@transaction.atomic
def revoke_access(participant: Participant, by: User) -> None:
    """Stop every link, browser and token that can act as this participant."""
    lock_study(participant.study)
    release_accounts([participant.pk])
    participant.user = None
    for revoke in declared("exports", "ON_REVOKING"):
        revoke(participant)
    record(participant.study, by, "access revoked", participant=participant.number)


@transaction.atomic
def reissue_link(participant: Participant, by: User) -> str:
    """A link to a new account, so that it never opens anything else that the old account could."""
    lock_study(participant.study)
    participant.refresh_from_db()
    if participant.erased_at or not hasattr(participant, "identity"):
        raise Refused(_("%s can no longer be given a link.") % participant)
    latest = participant.links.order_by("-pk").first()
    revoke_access(participant, by)
    record(participant.study, by, "personal link issued", participant=participant.number)
    return issue_links([participant], latest.next_url if latest else "/")[0]


def release_accounts(participant_ids: Collection[int]) -> None:
    """Part these pseudonyms from their accounts. An account with no other use goes, with its addresses."""
    participants = Participant.objects.filter(pk__in=participant_ids)
    user_ids = list(participants.exclude(user=None).values_list("user", flat=True))
    PersonalLink.objects.filter(participant__in=participants).delete()
    Letter.objects.filter(participant__in=participants).delete()
    participants.update(user=None)
    unused = User.objects.filter(
        ~Exists(AuditEntry.objects.filter(actor=OuterRef("pk"))),
        pk__in=user_ids,
        is_researcher=False,
        participations=None,
        staff_roles=None,
    )
    _end_sessions({str(pk) for pk in unused.values_list("pk", flat=True)})
    unused.delete()


def _end_sessions(user_ids: Collection[str]) -> None:
    """A session holds the address that it signed in with, so it is not enough that it stops working."""
    if user_ids:
        sessions = Session.objects.iterator()
        keys = [each.pk for each in sessions if each.get_decoded().get(SESSION_KEY) in user_ids]
        Session.objects.filter(pk__in=keys).delete()
