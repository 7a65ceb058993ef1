"""Announcements to everyone in an event, and each participant's questions to the staff."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.event_day.models import Announcement, HelpRequest
from markets.lifecycle import require_state
from markets.locks import lock_event
from markets.models import Event, EventState, Seat
from markets.stream import messages
from markets.stream.publishing import publish_on_commit, publish_state
from studies.errors import Refused
from studies.models import User
from studies.trail import record

MAX_LENGTH = 1000
MAX_UNANSWERED = 3


@dataclass(frozen=True)
class Notice:
    """One entry of a participant's messages."""

    key: str
    label: str
    text: str
    at: datetime
    is_from_staff: bool = True

    def as_news(self) -> dict[str, Any]:
        return {"notice": {"key": self.key, "label": self.label, "text": self.text}}


def _announced(announcement: Announcement) -> Notice:
    return Notice(f"announcement-{announcement.pk}", _("Announcement"), announcement.text, announcement.at)


def _answered(request: HelpRequest) -> Notice:
    assert request.answered_at is not None
    return Notice(f"answer-{request.pk}", _("Answer to your question"), request.answer, request.answered_at)


def notices_of(seat: Seat) -> list[Notice]:
    """Oldest first."""
    notices = [_announced(announcement) for announcement in seat.event.announcements.all()]
    for request in seat.help_requests.all():
        notices.append(
            Notice(f"question-{request.pk}", _("You asked"), request.text, request.asked_at, False)
        )
        if request.answer:
            notices.append(_answered(request))
    return sorted(notices, key=lambda notice: notice.at)


def _checked(text: str) -> str:
    text = text.replace("\r\n", "\n").replace("\0", "").strip()
    if not text:
        raise Refused(_("Write the message first."))
    if len(text) > MAX_LENGTH:
        raise Refused(_("A message can have at most %d characters.") % MAX_LENGTH)
    return text


def _send(event: Event, notice: Notice, seat_id: int | None = None) -> None:
    """The text travels in the message itself, so that a full room does not all ask the server for it."""
    event.revision += 1
    event.notice_count += 1
    event.save(update_fields=["revision", "notice_count"])
    if seat_id is None:
        publish_state(event, notice_count=event.notice_count, **notice.as_news())
    else:
        clock = messages.clock(event.revision, event.state, event.tick, event.ticks_left)
        clock["notice_count"] = event.notice_count
        publish_on_commit(messages.broadcast(event.pk, clock, {}, {seat_id: notice.as_news()}))


@transaction.atomic
def announce(event: Event, text: str, by: User) -> None:
    lock_event(event)
    require_state(event, *(state for state in EventState if state != EventState.DRAFT))
    announcement = event.announcements.create(text=_checked(text), tick=event.tick)
    record(event.study, by, "announcement made", event=event.pk, tick=event.tick, id=announcement.pk)
    _send(event, _announced(announcement))


@transaction.atomic
def ask_staff(seat: Seat, text: str) -> None:
    """Asking again what is still unanswered adds nothing, so a double click is harmless."""
    text = _checked(text)
    Seat.objects.select_for_update(no_key=True).get(pk=seat.pk)
    waiting = list(seat.help_requests.filter(answered_at=None).values_list("text", flat=True))
    if text in waiting:
        return
    if len(waiting) >= MAX_UNANSWERED:
        raise Refused(_("The researchers have your earlier questions. Please wait for their answer."))
    seat.help_requests.create(text=text)


@transaction.atomic
def answer_request(request: HelpRequest, text: str | None, by: User) -> None:
    """With no text, the question is marked as dealt with and nothing is sent."""
    event = request.seat.event
    lock_event(event)
    request.answer, request.answered_at = "" if text is None else _checked(text), timezone.now()
    unanswered = HelpRequest.objects.filter(pk=request.pk, answered_at=None)
    if not unanswered.update(answer=request.answer, answered_at=request.answered_at):
        raise Refused(_("That question has already been answered."))
    action = "question answered" if request.answer else "question set aside"
    record(
        event.study, by, action, event=event.pk, tick=event.tick, participant=request.seat.participant.number
    )
    if request.answer:
        _send(event, _answered(request), request.seat_id)
