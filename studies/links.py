"""One-time links: for the first researcher, for invited staff, and to sign in to a demonstration."""

from datetime import timedelta
from typing import Any

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from studies.errors import Refused
from studies.models import AccessLink, Study, User
from studies.staffing import grant_role
from studies.tokens import hash_token, new_token
from studies.trail import record

LIFETIME = timedelta(days=7)


def absolute_url(path: str) -> str:
    return settings.SITE_URL + path


def usable_links() -> QuerySet[AccessLink]:
    return AccessLink.objects.filter(used_at=None, expires_at__gt=timezone.now())


def _issue(**fields: Any) -> str:
    token = new_token()
    AccessLink.objects.create(token_hash=hash_token(token), expires_at=timezone.now() + LIFETIME, **fields)
    return absolute_url(reverse("access_link", args=[token]))


def first_researcher_link() -> str | None:
    """A link while there is no researcher. It replaces any printed before."""
    if User.objects.filter(is_researcher=True).exists():
        return None
    AccessLink.objects.filter(makes_researcher=True, study=None).delete()
    return _issue(makes_researcher=True)


def sign_in_link(user: User, next_url: str) -> str:
    return _issue(user=user, next_url=next_url)


def invite_staff(study: Study, role: str, by: User, makes_researcher: bool = False) -> str:
    if makes_researcher and not by.is_researcher:
        raise Refused(_("Only someone who may create studies can pass that right on."))
    record(study, by, "staff invited", role=role, may_create_studies=makes_researcher)
    return _issue(
        study=study, role=role, makes_researcher=makes_researcher, next_url=study.get_absolute_url()
    )


@transaction.atomic
def use_link(link: AccessLink, user: User) -> None:
    if not usable_links().filter(pk=link.pk).update(used_at=timezone.now()):
        raise Refused(_("This link has already been used."))
    if link.makes_researcher:
        user.is_researcher = True
        user.save(update_fields=["is_researcher"])
    if link.study:
        if not link.study.is_practice and user.participations.filter(study=link.study).exists():
            raise Refused(_("You take part in this study, so you cannot also work on it."))
        grant_role(link.study, user, link.role, by=user)
