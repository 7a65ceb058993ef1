"""Which step of an event a participant is on. Pages, the socket and the API all ask here."""

from collections.abc import Callable, Sequence
from functools import cache

from django.db import models
from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext_lazy as _

from markets.models import Event, EventState, Seat
from participants.consent import consenting
from participants.models import ParticipantKind
from surveys.models import Response


class Step(models.TextChoices):
    CONSENT = "consent", _("Consent")
    PRE_SURVEY = "before", _("First survey")
    PRACTICE = "practice", _("Practice")
    LOBBY = "lobby", _("Lobby")
    TRADING = "trade", _("Trading")
    POST_SURVEY = "after", _("Last survey")
    DEBRIEF = "debrief", _("Debriefing")
    PAYOUT = "payout", _("Payout")
    OUT = "out", _("Not taking part")


# Beliefs are asked for before any price is shown, and surprise before any outcome.
SEES_PRICES = (Step.LOBBY, Step.TRADING, Step.POST_SURVEY, Step.DEBRIEF, Step.PAYOUT)
SEES_QUESTIONS = (Step.PRE_SURVEY, Step.PRACTICE, *SEES_PRICES)
SEES_OUTCOMES = (Step.PAYOUT,)


def current_step(seat: Seat) -> Step:
    return current_steps(seat.event, [seat])[0][1]


def current_steps(event: Event, seats: Sequence[Seat] | None = None) -> list[tuple[Seat, Step]]:
    """For `seats`, whose participants are loaded, or else for all. The number of queries does not grow."""
    among = {} if seats is None else {"pk__in": [seat.pk for seat in seats]}
    if seats is None:
        seats = list(event.seats.select_related("participant").order_by("participant__number"))

    @cache
    def behind(step: Step) -> set[int]:
        return set(_yet_to_do(event, step).filter(**among).values_list("pk", flat=True))

    return [(seat, _step(event, seat, behind)) for seat in seats]


def _step(event: Event, seat: Seat, behind: Callable[[Step], set[int]]) -> Step:
    if event.has_ended and seat.arrived_at:
        tasks = [Step.POST_SURVEY, Step.DEBRIEF] if seat.is_active else [Step.DEBRIEF]
        then = Step.PAYOUT
    elif event.has_ended or not seat.is_active:
        return Step.OUT
    else:
        tasks = [Step.CONSENT] if seat.arrived_at else [Step.CONSENT, Step.PRE_SURVEY, Step.PRACTICE]
        then = Step.LOBBY if event.state == EventState.SCHEDULED else Step.TRADING
    if seat.participant.kind != ParticipantKind.PERSON:
        return then
    return next((task for task in tasks if seat.pk in behind(task)), then)


def _yet_to_do(event: Event, step: Step) -> QuerySet[Seat]:
    seats = Seat.objects.filter(event=event)
    if step == Step.CONSENT:
        return seats.exclude(Exists(consenting(event.study_id).filter(pk=OuterRef("participant"))))
    if step == Step.PRACTICE:
        return seats.filter(practice__passed_at=None) if event.requires_practice else seats.none()
    if step == Step.DEBRIEF:
        return seats.filter(debriefing=None, event__study__protocol__debriefing__gt="")
    survey_id = event.pre_survey_id if step == Step.PRE_SURVEY else event.post_survey_id
    if survey_id is None:
        return seats.none()
    finished = Response.objects.filter(administration=survey_id, finished_at__isnull=False)
    return seats.exclude(Exists(finished.filter(participant=OuterRef("participant"))))
