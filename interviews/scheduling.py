"""From an invitation to a completed, paid interview."""

from collections.abc import Collection
from datetime import UTC, datetime, timedelta

from django.conf import settings
from django.db import transaction
from django.db.models import Q, QuerySet
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from interviews.models import Guide, Interview, InterviewState, Slot
from interviews.models.scheduling import PENDING
from participants.consent import opted_in
from participants.mail import calendar_file, letter_to, post, send_to, time_for
from participants.models import Identity, OptIn, Participant, PayKind, PayLine
from participants.pay import owe
from studies.errors import Refused
from studies.models import Study, User
from studies.money import format_money, round_up
from studies.staffing import lock_study
from studies.trail import record


def ready_made_guide(study: Study) -> Guide:
    topics = render_to_string("interviews/pilot_guide.md")
    return Guide(study=study, name=_("Interview after trading"), topics=topics)


def may_be_contacted(participant: Participant) -> bool:
    return opted_in(participant.study, OptIn.INTERVIEW).filter(pk=participant.pk).exists()


def invitable(guide: Guide) -> QuerySet[Participant]:
    """Someone who declined is not asked again."""
    asked = guide.interviews.exclude(state=InterviewState.CANCELLED).values("participant")
    return opted_in(guide.study, OptIn.INTERVIEW).exclude(pk__in=asked).order_by("number")


def booking_url(interview: Interview) -> str:
    return settings.SITE_URL + reverse("my_interview", args=[interview.pk])


@transaction.atomic
def invite(guide: Guide, participant_ids: Collection[int], by: User | None) -> tuple[int, int]:
    """How many were invited, and how many of them will get an e-mail. Only those who opted in are."""
    study = guide.study
    lock_study(study)
    people = list(invitable(guide).filter(pk__in=participant_ids))
    if not people:
        raise Refused(_("Choose at least one person who agreed to be asked for an interview."))
    fee = round_up(guide.fee_micros, study.currency)
    Interview.objects.bulk_create(
        [Interview(guide=guide, participant=person, fee_micros=fee) for person in people],
        update_conflicts=True,
        unique_fields=["guide", "participant"],
        update_fields=["state", "fee_micros", "invited_at"],
    )
    interviews = {each.participant_id: each for each in guide.interviews.filter(participant__in=people)}
    terms = {"study": study.name, "minutes": guide.minutes, "fee": format_money(fee, study.currency)}
    body = _(
        "You agreed that we could ask you for an interview for the study “%(study)s”. It takes about "
        "%(minutes)d minutes and pays %(fee)s.\n\nPick a time, or say no, here:\n%(url)s\n"
    )
    subject = _("An interview for “%s”") % study.name
    letters = [
        letter_to(
            identity, subject, body % (terms | {"url": booking_url(interviews[identity.participant_id])})
        )
        for identity in Identity.objects.filter(participant__in=people)
        if identity.participant_id
    ]
    record(study, by, "invited to interview", guide=guide.pk, people=len(people))
    return len(people), post(letters, study)


@transaction.atomic
def add_slots(
    guide: Guide, interviewer: User, first: datetime, count: int, gap_minutes: int = 0, meeting_url: str = ""
) -> list[Slot]:
    lock_study(guide.study)
    if first <= timezone.now():
        raise Refused(_("That time has passed."))
    length = timedelta(minutes=guide.minutes)
    starts = [first.astimezone(UTC) + n * (length + timedelta(minutes=gap_minutes)) for n in range(count)]
    others = Slot.objects.filter(interviewer=interviewer, guide__study=guide.study, ends_at__gt=first)
    for other in others:
        if any(start < other.ends_at and other.starts_at < start + length for start in starts):
            clash = time_for(None, guide.study, other.starts_at)
            raise Refused(_("These times overlap the interviewer's slot on %s. None was added.") % clash)
    return Slot.objects.bulk_create(
        Slot(
            guide=guide,
            interviewer=interviewer,
            starts_at=start,
            ends_at=start + length,
            meeting_url=meeting_url,
        )
        for start in starts
    )


def free_slots(guide: Guide) -> QuerySet[Slot]:
    return guide.slots.filter(interview=None, starts_at__gt=timezone.now()).order_by("starts_at")


@transaction.atomic
def remove_slot(slot: Slot) -> None:
    lock_study(slot.guide.study)
    if Interview.objects.filter(slot=slot).exists():
        raise Refused(_("Someone has booked that time. Ask them to pick another first."))
    slot.delete()


def _lock(interview: Interview, *states: str) -> None:
    lock_study(interview.guide.study)
    interview.refresh_from_db()
    if interview.state not in states:
        raise Refused(_("That cannot be done now. The interview is: %s.") % interview.get_state_display())


def _tell(interview: Interview, subject: str, news: str, calendar: bytes | None = None) -> None:
    if may_be_contacted(interview.participant):
        send_to(interview.participant, subject, f"{news}\n\n{booking_url(interview)}\n", calendar)


def appointment(interview: Interview, slot: Slot) -> bytes:
    title = _("Interview for “%s”") % interview.guide.study.name
    return calendar_file(f"interview-{interview.pk}", title, slot.starts_at, slot.ends_at, interview.link)


def _confirm(interview: Interview, slot: Slot) -> None:
    identity = Identity.objects.filter(participant=interview.participant).first()
    news = _("Your interview is on %s.") % time_for(identity, interview.guide.study, slot.starts_at)
    where = _("Join it at %s") % interview.link if interview.link else _("The meeting link will follow.")
    news = f"{news}\n{where}\n\n{_('To change the time, or to cancel:')}"
    _tell(interview, _("Your interview is booked"), news, appointment(interview, slot))


@transaction.atomic
def book(interview: Interview, slot_id: int) -> None:
    """Take a free slot, giving up the one held."""
    _lock(interview, *PENDING, InterviewState.DECLINED)
    if not may_be_contacted(interview.participant):
        raise Refused(_("An interview can be booked only by someone who agrees to be asked for one."))
    if interview.slot_id == slot_id:
        return
    if not (slot := free_slots(interview.guide).filter(pk=slot_id).first()):
        raise Refused(_("That time is no longer free. Please pick another."))
    interview.state, interview.slot, interview.meeting_url = InterviewState.BOOKED, slot, ""
    interview.save()
    _confirm(interview, slot)


@transaction.atomic
def decline(interview: Interview) -> None:
    _lock(interview, *PENDING, InterviewState.DECLINED)
    _release_slots(Interview.objects.filter(pk=interview.pk), InterviewState.DECLINED)


def _release_slots(interviews: QuerySet[Interview], state: str) -> None:
    interviews.update(state=state, slot=None, meeting_url="")


@transaction.atomic
def call_off(interview: Interview, by: User | None, may_rebook: bool) -> None:
    """Free the slot, as after a missed interview; without `may_rebook`, take back the invitation too."""
    _lock(interview, *PENDING)
    state = InterviewState.INVITED if may_rebook else InterviewState.CANCELLED
    if may_rebook:
        _tell(interview, _("Please pick another time"), _("Please pick another time for your interview:"))
    elif interview.slot:
        _tell(
            interview,
            _("Your interview is cancelled"),
            _("We are sorry: your interview will not take place."),
        )
    _release_slots(Interview.objects.filter(pk=interview.pk), state)
    record(interview.guide.study, by, "interview called off", interview=interview.pk, may_rebook=may_rebook)


@transaction.atomic
def save_details(interview: Interview, meeting_url: str, notes: str) -> None:
    _lock(interview, *InterviewState.values)
    old_link = interview.link
    interview.meeting_url, interview.notes = meeting_url, notes
    interview.save(update_fields=["meeting_url", "notes"])
    if interview.state == InterviewState.BOOKED and interview.slot and interview.link != old_link:
        _confirm(interview, interview.slot)


@transaction.atomic
def complete(interview: Interview, by: User | None) -> None:
    """Add the fee to what the person is owed. Doing it again changes nothing."""
    _lock(interview, *PENDING, InterviewState.COMPLETED)
    if interview.state == InterviewState.COMPLETED:
        return
    interview.state, interview.completed_at = InterviewState.COMPLETED, timezone.now()
    interview.save()
    if interview.fee_micros:
        source, kind = f"interview:{interview.pk}", PayKind.INTERVIEW
        owe(
            [
                PayLine(
                    participant=interview.participant,
                    source=source,
                    kind=kind,
                    amount_micros=interview.fee_micros,
                )
            ]
        )
    record(interview.guide.study, by, "interview completed", interview=interview.pk)


def cancel_pending(who: Q) -> None:
    _release_slots(Interview.objects.filter(who, state__in=PENDING), InterviewState.CANCELLED)
