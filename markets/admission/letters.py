"""Invitations, confirmations and reminders, each with the event as a calendar file."""

from collections.abc import Collection, Iterable
from datetime import timedelta

from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.models import Event, EventState
from participants.mail import calendar_file, letter_to, mail_is_configured, post, time_for
from participants.models import Identity, Letter
from studies.jobs import start_job
from studies.links import absolute_url
from studies.models import Job
from studies.trail import record

REMINDER_HOURS = (1, 24)


def event_calendar(event: Event) -> bytes | None:
    if event.starts_at is None:
        return None
    end = event.closes_at or event.starts_at + timedelta(seconds=event.duration_ticks)
    return calendar_file(
        f"event-{event.slug}", event.name, event.starts_at, end, absolute_url(event.join_url)
    )


def letter_text(event: Event, kind: str, identity: Identity | None, link: str) -> str:
    """`kind` is "invitation", "place" or "reminder"."""
    starts = event.starts_at and time_for(identity, event.study, event.starts_at)
    context = {"event": event, "kind": kind, "starts": starts, "link": link}
    context["is_personal"] = link != absolute_url(event.join_url)
    return render_to_string("markets/admission/letter.txt", context).strip() + "\n"


def _letters(event: Event, kind: str, subject: str, readers: Iterable[tuple[Identity, str]]) -> list[Letter]:
    if not mail_is_configured():
        return []
    calendar, join_link = event_calendar(event), absolute_url(event.join_url)
    # The database is held meanwhile, so the text is written once for each zone and given each person's link.
    models: dict[tuple[str, bool], tuple[str, str]] = {}
    letters = []
    for identity, link in readers:
        if (sort := (identity.time_zone, link == join_link)) not in models:
            models[sort] = letter_text(event, kind, identity, link), link
        text, its_link = models[sort]
        letters.append(letter_to(identity, subject % event.name, text.replace(its_link, link), calendar))
    return letters


def mail_invitations(event: Event, readers: Iterable[tuple[Identity, str]]) -> int:
    return post(_letters(event, "invitation", _("Invitation: %s"), readers), event.study)


def _with_join_link(event: Event, **filters: object) -> Iterable[tuple[Identity, str]]:
    for identity in Identity.objects.filter(**filters).exclude(email=""):
        yield identity, absolute_url(event.join_url)


def mail_places(event: Event, participant_ids: Collection[int]) -> None:
    readers = _with_join_link(event, participant__in=participant_ids)
    post(_letters(event, "place", _("You have a place: %s"), readers), event.study)


def mail_reminders(job: Job, event_id: int) -> None:
    event = Event.objects.get(pk=event_id)
    # A job that runs again must not remind everyone twice.
    if not event.study.audit_trail.filter(action="reminders queued", details__job=job.pk).exists():
        readers = _with_join_link(event, participant__seats__event=event, participant__seats__is_active=True)
        letters = _letters(event, "reminder", _("Reminder: %s"), readers)
        with transaction.atomic():
            count = post(letters, event.study)
            record(event.study, None, "reminders queued", event=event.pk, people=count, job=job.pk)


def queue_due_reminders() -> None:
    """A day and an hour before the start. An event that is set up later than that gets the nearer one only."""
    if not mail_is_configured():
        return
    now = timezone.now()
    soon = {"starts_at__gt": now, "starts_at__lte": now + timedelta(hours=max(REMINDER_HOURS))}
    for event in Event.objects.filter(state=EventState.SCHEDULED, study__is_practice=False, **soon):
        assert event.starts_at is not None
        hours = min(each for each in REMINDER_HOURS if event.starts_at <= now + timedelta(hours=each))
        with transaction.atomic():
            if event.reminders.get_or_create(starts_at=event.starts_at, hours_before=hours)[1]:
                start_job(mail_reminders, _("Reminders"), event.study, None, event_id=event.pk)
