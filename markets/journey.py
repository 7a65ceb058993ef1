"""Which step of an event a participant is on. Pages, the socket and the API all ask here."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from markets.models import EventState, Seat
from participants.consent import has_consented
from participants.models import ParticipantKind
from surveys.administering import has_finished


class Step(models.TextChoices):
    CONSENT = "consent", _("Consent")
    PRE_SURVEY = "before", _("First survey")
    LOBBY = "lobby", _("Lobby")
    TRADING = "trade", _("Trading")
    POST_SURVEY = "after", _("Last survey")
    PAYOUT = "payout", _("Payout")
    OUT = "out", _("Not taking part")


# Beliefs are asked for before any price is shown, and surprise before any outcome.
SEES_QUESTIONS = (Step.PRE_SURVEY, Step.LOBBY, Step.TRADING, Step.POST_SURVEY, Step.PAYOUT)
SEES_PRICES = (Step.LOBBY, Step.TRADING, Step.POST_SURVEY, Step.PAYOUT)
SEES_OUTCOMES = (Step.PAYOUT,)


def current_step(seat: Seat) -> Step:
    event, participant = seat.event, seat.participant
    is_person = participant.kind == ParticipantKind.PERSON

    def owes(survey_id: int | None) -> bool:
        return is_person and survey_id is not None and not has_finished(survey_id, participant)

    if event.has_ended and seat.arrived_at:
        return Step.POST_SURVEY if seat.is_active and owes(event.post_survey_id) else Step.PAYOUT
    if event.has_ended or not seat.is_active:
        return Step.OUT
    if is_person and not has_consented(participant):
        return Step.CONSENT
    if not seat.arrived_at and owes(event.pre_survey_id):
        return Step.PRE_SURVEY
    return Step.LOBBY if event.state == EventState.SCHEDULED else Step.TRADING
