"""E-mail to participants. It is sent by a slow job, and only if there is a mail server."""

import smtplib
from collections.abc import Iterable
from datetime import UTC, datetime
from urllib.parse import urlsplit
from zoneinfo import ZoneInfo

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.db import transaction
from django.utils import formats, timezone
from django.utils.translation import gettext as _

from participants.models import Identity, Letter, Participant
from studies.errors import Refused
from studies.jobs import start_job
from studies.models import Job, Study


def mail_is_configured() -> bool:
    return bool(settings.EMAIL_URL)


def send_to(participant: Participant, subject: str, body: str, calendar: bytes | str | None = None) -> bool:
    """Queue one e-mail. False if it cannot go, for want of a mail server or an address: then say so."""
    identity = Identity.objects.filter(participant=participant).first()
    return bool(identity and post([letter_to(identity, subject, body, calendar)], participant.study))


def letter_to(identity: Identity, subject: str, body: str, calendar: bytes | str | None = None) -> Letter:
    return Letter(
        participant_id=identity.participant_id,
        address=identity.email,
        subject=" ".join(subject.split())[:250],
        body=body,
        calendar=calendar.decode() if isinstance(calendar, bytes) else calendar or "",
    )


@transaction.atomic
def post(letters: Iterable[Letter], study: Study | None) -> int:
    """Queue the letters that have an address, as one job. Returns how many; none without a mail server."""
    if not mail_is_configured():
        return 0
    queued = Letter.objects.bulk_create(letter for letter in letters if letter.address)
    if queued:
        start_job(deliver, _("Sending e-mail"), study, None, letter_ids=[letter.pk for letter in queued])
    return len(queued)


@transaction.atomic
def retry_failed(study: Study) -> int:
    failed = Letter.objects.filter(participant__study=study, sent_at=None).exclude(error="")
    ids = list(failed.select_for_update(of=["self"]).values_list("pk", flat=True))
    if ids:
        failed.update(error="")
        start_job(deliver, _("Sending e-mail"), study, None, letter_ids=ids)
    return len(ids)


def deliver(job: Job, letter_ids: list[int]) -> None:
    unsent = Letter.objects.filter(pk__in=letter_ids, sent_at=None, error="")
    try:
        with get_connection() as connection:
            for done, letter in enumerate(unsent.order_by("pk")):
                row = Letter.objects.filter(pk=letter.pk)
                try:
                    connection.send_messages([_message(letter)])
                except (smtplib.SMTPRecipientsRefused, smtplib.SMTPDataError, ValueError):
                    row.update(error=_("The mail server refused this address or message."))
                else:
                    row.update(sent_at=timezone.now(), address="", body="", calendar="")
                job.report(done / len(letter_ids))
    except OSError as error:
        # The server's own words can quote an address, and a job's error is never erased.
        cause = _("The mail server could not be used (%s). Check EMAIL_URL.") % type(error).__name__
        unsent.update(error=cause)
        raise Refused(cause) from error
    finally:
        Letter.objects.filter(pk__in=letter_ids, participant=None).delete()


def _message(letter: Letter) -> EmailMessage:
    message = EmailMessage(letter.subject, letter.body, to=[letter.address])
    if letter.calendar:
        message.attach("event.ics", letter.calendar, "text/calendar")
    return message


def time_for(identity: Identity | None, study: Study, moment: datetime) -> str:
    """A time in the reader's zone if their browser has told us it, else in the study's; the zone is named."""
    zone = (identity and identity.time_zone) or study.time_zone
    shown = formats.date_format(moment.astimezone(ZoneInfo(zone)), "l j F Y, H:i")
    return f"{shown} ({zone.replace('_', ' ')})"


def calendar_file(key: str, title: str, start: datetime, end: datetime, url: str = "") -> bytes:
    """One appointment. A later file with the same `key` replaces it in the reader's calendar."""
    import icalendar

    now = timezone.now()
    event = icalendar.Event()
    event.add("uid", f"{key}@{urlsplit(settings.SITE_URL).hostname}")
    event.add("sequence", int(now.timestamp()) // 60)
    event.add("dtstamp", now)
    event.add("summary", title)
    event.add("dtstart", start.astimezone(UTC))
    event.add("dtend", end.astimezone(UTC))
    if url:
        event.add("url", url)
        event.add("description", url)
    calendar = icalendar.Calendar()
    calendar.add("prodid", "-//Hybrid Market//EN")
    calendar.add("version", "2.0")
    calendar.add("method", "PUBLISH")
    calendar.add_component(event)
    return calendar.to_ical()
