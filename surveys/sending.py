"""Who a survey is for: sending one by itself, and reminding those who have not finished."""

import secrets
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import Q, QuerySet
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from participants.consent import current_form
from participants.mail import letter_to, mail_is_configured, post
from participants.models import Identity, Participant, ParticipantKind
from studies.declarations import declared
from studies.errors import Refused
from studies.links import absolute_url
from studies.models import User
from studies.trail import record
from surveys.administering import Item, administer
from surveys.checking import uses_closing_price
from surveys.models import Administration, Instrument

BETWEEN_REMINDERS = timedelta(hours=1)


@dataclass(frozen=True)
class Reach:
    """Who is asked, and where. A higher layer that gives a survey lists `function(administration) -> Reach |
    None` under REACHES in its `survey_reach.py`."""

    people: QuerySet[Participant]
    path: str
    is_open: bool
    partner_id: int | None = None
    """The administration that this one is naturally compared with."""
    scores_url: str = ""


def reach_of(administration: Administration) -> Reach:
    if administration.slug:
        people = Participant.objects.filter(
            study=administration.instrument.study_id, kind=ParticipantKind.PERSON, consents__isnull=False
        )
        return Reach(people, reverse("take_survey", args=[administration.slug]), administration.is_open)
    found = (reach for find in declared("survey_reach", "REACHES") if (reach := find(administration)))
    return next(found, Reach(Participant.objects.none(), "", False))


@transaction.atomic
def send_alone(
    instrument: Instrument, name: str, audience: str, items: list[Item], by: User | None
) -> Administration:
    """Give the survey a link of its own, outside any event."""
    if current_form(instrument.study) is None:
        raise Refused(_("Write the study's consent form first: nobody can answer without signing it."))
    if not any(block.questions for block in instrument.survey.blocks if items or not block.is_per_paper):
        raise Refused(_("This survey would have no questions to ask."))
    if items and uses_closing_price(instrument.survey):
        raise Refused(
            _("This survey pipes in a closing price, which only the survey after an event's trading has.")
        )
    # A paper's page belongs to its event, and opens only for that event's people.
    unlinked = [item | {"link": ""} for item in items]
    sent = administer(
        instrument, name, unlinked, slug=secrets.token_urlsafe(12), audience=audience, is_open=True
    )
    record(instrument.study, by, "survey sent", survey=sent.pk)
    return sent


@transaction.atomic
def set_open(administration: Administration, is_open: bool, by: User | None) -> None:
    if not administration.slug:
        raise Refused(_("An event's survey opens and closes with the event."))
    Administration.objects.filter(pk=administration.pk).update(is_open=is_open)
    record(
        administration.instrument.study,
        by,
        "survey opened" if is_open else "survey closed",
        survey=administration.pk,
    )


def roster(administration: Administration, reach: Reach) -> QuerySet[Participant]:
    """Everyone who is asked, or has answered."""
    is_asked = Q(pk__in=reach.people.filter(withdrawn_at=None).values("pk"))
    return Participant.objects.filter(is_asked | Q(pk__in=administration.responses.values("participant")))


def yet_to_finish(administration: Administration, reach: Reach) -> QuerySet[Participant]:
    ended = administration.responses.exclude(finished_at=None).values("participant")
    return Participant.objects.filter(pk__in=reach.people.values("pk"), withdrawn_at=None).exclude(
        pk__in=ended
    )


@transaction.atomic
def remind(administration: Administration, by: User | None) -> tuple[int, int]:
    """E-mail those who have not finished. Returns how many will get one, and how many have no address."""
    study, reach, now = administration.instrument.study, reach_of(administration), timezone.now()
    if not mail_is_configured():
        raise Refused(_("No mail server is set up, so nothing was sent. Pass the link on yourself."))
    if not reach.is_open:
        raise Refused(_("This survey cannot be answered now, so nothing was sent."))
    row = Administration.objects.filter(pk=administration.pk)
    if not row.exclude(reminded_at__gt=now - BETWEEN_REMINDERS).update(reminded_at=now):
        raise Refused(_("E-mails about this survey went out less than an hour ago, so no more were sent."))
    words = {"survey": administration.name, "study": study.name, "link": absolute_url(reach.path)}
    body = (
        _(
            "The study “%(study)s” has a survey for you: “%(survey)s”.\n\n%(link)s\n\n"
            "If you have begun it, you will carry on where you stopped. If you joined by a personal link, "
            "open that link first to sign in. Taking part is voluntary.\n"
        )
        % words
    )
    waiting = yet_to_finish(administration, reach)
    subject = _("A survey is waiting for you: %(survey)s") % words
    sent = post(
        [letter_to(each, subject, body) for each in Identity.objects.filter(participant__in=waiting)], study
    )
    record(study, by, "survey reminders sent", survey=administration.pk, count=sent)
    return sent, waiting.count() - sent
