"""Inviting people by personal link."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Q
from django.utils.translation import gettext as _

from markets.admission.letters import mail_invitations
from markets.admission.models import Application, ApplicationState
from markets.admission.places import require_joinable
from markets.locks import lock_event
from markets.models import Event
from participants.accounts import issue_links
from participants.enrolment import enrol_without_accounts
from participants.mail import mail_is_configured
from participants.models import Identity, Route
from studies.errors import Refused
from studies.forms import known_zones
from studies.links import absolute_url
from studies.models import User
from studies.staffing import lock_study
from studies.tables.reader import Table
from studies.trail import record

MAX_INVITATIONS = 1000
# An apostrophe may be in an address or a name, but Outlook also puts a pair round either.
_ADDRESS = re.compile(r"""'?(?:mailto:)?([^\s<>,;:"()\[\]@]{1,64}@[^\s<>,;:"'()\[\]@]{1,255})'?""")


@dataclass(frozen=True)
class Invitation:
    identity: Identity
    link: str = ""
    skipped_because: str = ""

    @property
    def is_mailed(self) -> bool:
        return bool(self.link and self.identity.email) and mail_is_configured()


def _address(text: str) -> str:
    address = text.strip().lower().removeprefix("mailto:")
    try:
        validate_email(address)
    except ValidationError:
        raise ValueError(_("is not an e-mail address")) from None
    if len(address) > 254:
        raise ValueError(_("is too long"))
    return address


def _zone(text: str) -> str:
    if (zone := text.replace(" ", "_")) not in known_zones():
        raise ValueError(_("is not a time zone such as Europe/Paris"))
    return zone


def people_in_text(text: str) -> list[Identity]:
    """Addresses as pasted from a mail program or a spreadsheet. A line with just one may also hold a name."""
    people = []
    for number, line in enumerate(text.splitlines(), 1):
        found = _ADDRESS.findall(line)
        name = " ".join(re.sub(r'[<>;"()]', " ", _ADDRESS.sub("", line)).split()).strip(", ")
        name = re.sub(r"^'(.*)'$", r"\1", name)
        try:
            if line.strip() and len(found) != max(1, line.count("@")):
                raise ValueError(_("is not an e-mail address"))
            people += [Identity(email=_address(each), name=name[:200] * (len(found) == 1)) for each in found]
        except ValueError as error:
            cause = _("Line %(number)d: “%(line)s” %(fault)s. Nobody was invited.")
            raise Refused(cause % {"number": number, "line": line.strip()[:60], "fault": error}) from None
    return people


def people_in_table(table: Table) -> list[Identity]:
    return [
        Identity(
            email=row.get("email", _address) or row.refuse(_("the e-mail address is missing")),
            name=" ".join(row.text("name").split())[:200],
            time_zone=row.get("time_zone", _zone) or "",
        )
        for row in table.rows
    ]


@transaction.atomic
def invite(event: Event, people: Sequence[Identity], by: User) -> list[Invitation]:
    """`people` are unsaved identities. Someone who is already in the study keeps their pseudonym."""
    if not 1 <= len(people) <= MAX_INVITATIONS:
        raise Refused(_("Invite between 1 and %d people at a time.") % MAX_INVITATIONS)
    study = event.study
    lock_study(study)
    lock_event(event)
    require_joinable(event)
    invited, skipped = _sort_out(event, people)
    enrol_without_accounts(study, Route.INVITATION, [each for each in invited if each.pk is None])
    Application.objects.bulk_create(
        Application(
            event=event, participant=each.participant, state=ApplicationState.INVITED, is_approved=True
        )
        for each in invited
    )
    by_link = [
        each.participant for each in invited if not (user := each.participant.user) or user.is_for_link
    ]
    links = dict(zip(by_link, issue_links(by_link, event.join_url), strict=True))
    join_link = absolute_url(event.join_url)
    readers = [(each, links.get(each.participant, join_link)) for each in invited]
    mailed = mail_invitations(event, readers)
    record(study, by, "people invited", event=event.pk, people=len(invited), mailed=mailed)
    return [*(Invitation(identity, link) for identity, link in readers), *skipped]


def _sort_out(event: Event, people: Sequence[Identity]) -> tuple[list[Identity], list[Invitation]]:
    # Anyone can type an address at sign-up, so only a vouched-for one is taken to be the same person.
    vouched_for = Q(participant__route=Route.INVITATION) | Q(participant__applications__is_approved=True)
    identities = (
        event.study.identities.filter(vouched_for).exclude(email="").select_related("participant__user")
    )
    known = {identity.email.lower(): identity for identity in identities}
    in_event = {*event.applications.values_list("participant", flat=True)}
    staff = {*event.study.staff.values_list("user__email", flat=True)}
    invited, skipped, seen = [], [], set()
    for person in people:
        identity = known.get(person.email, person)
        if person.email and person.email in seen:
            continue
        seen.add(person.email)
        if person.email in staff:
            cause = _("Works on this study")
        elif identity.pk and identity.participant.withdrawn_at:
            cause = _("Has withdrawn")
        elif identity.pk and identity.participant_id in in_event:
            cause = _("Already invited or signed up")
        else:
            invited.append(identity)
            continue
        skipped.append(Invitation(person, skipped_because=cause))
    return invited, skipped
