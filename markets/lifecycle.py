"""An event's way from draft to close."""

import math
import secrets
from collections.abc import Sequence
from datetime import datetime, timedelta

import numpy as np
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.automated import enlist_bots
from markets.closing import end_waiting_orders
from markets.engine import ENGINE_VERSION
from markets.engine.draw import commitment
from markets.engine.sizing import Sizing, size_market
from markets.locks import lock_event, lock_out_orders
from markets.models import Arm, Event, EventState, Market, Question
from markets.settlement import award_fees
from markets.stream.publishing import publish_state
from markets.survey_items import survey_items
from participants.consent import current_form
from studies.errors import Refused
from studies.models import User
from studies.trail import record
from surveys.administering import administer

MAX_QUESTIONS = 100
MAX_LENGTH = timedelta(days=2 * 366)


def require_state(event: Event, *states: EventState) -> None:
    if event.state not in states:
        raise Refused(_('That cannot be done now: the event is "%s".') % event.get_state_display())


@transaction.atomic
def save_draft(event: Event, questions: Sequence[Question], by: User | None) -> Event:
    """Save the settings, with a market for each question in each arm, the bots-only twin among them."""
    if event.pk:
        require_state(Event.objects.select_for_update().get(pk=event.pk), EventState.DRAFT)
    if not 1 <= len(questions) <= MAX_QUESTIONS:
        raise Refused(_("An event has between 1 and %d questions.") % MAX_QUESTIONS)
    event.save()
    event.markets.all().delete()
    Market.objects.bulk_create(
        Market(
            event=event,
            question=question,
            arm=arm,
            position=position,
            shares=[0] * question.outcome_count,
            prior=question.prior,
        )
        for arm in (*event.people_arms, Arm.BOTS)
        for position, question in enumerate(questions)
    )
    record(event.study, by, "event saved", event=event.pk)
    return event


@transaction.atomic
def delete_draft(event: Event, by: User) -> None:
    lock_out_orders(event)
    require_state(event, EventState.DRAFT)
    record(event.study, by, "event deleted", event=event.pk)
    event.delete()


@transaction.atomic
def publish_event(event: Event, by: User | None, rehearsal_secret: str = "") -> None:
    """Fix the questions, the surveys and the draw, and start taking sign-ups."""
    lock_event(event)
    require_state(event, EventState.DRAFT)
    if current_form(event.study) is None:
        raise Refused(_("Write the study's consent form first: nobody can join without signing it."))
    if rehearsal_secret and not event.study.is_practice:
        raise Refused(_("Only a rehearsal may choose the draw's secret."))
    _require_time_to_trade(event, timezone.now())
    questions = event.questions
    items = survey_items(event)
    if event.pre_instrument:
        event.pre_survey = administer(event.pre_instrument, _("%s: before") % event.name, items)
    if event.post_instrument:
        event.post_survey = administer(event.post_instrument, _("%s: after") % event.name, items)
    event.draw_secret = rehearsal_secret or secrets.token_hex(32)
    event.commitment = commitment(event.draw_secret, [question.key for question in questions])
    enter_state(event, EventState.SCHEDULED, by, "event published")


@transaction.atomic
def schedule_event(event: Event, starts_at: datetime | None, by: User | None) -> None:
    """Set when trading opens by itself; with None it waits to be opened."""
    lock_event(event)
    require_state(event, EventState.DRAFT, EventState.SCHEDULED)
    if starts_at:
        _require_time_to_trade(event, starts_at)
    event.starts_at = starts_at
    enter_state(event, EventState(event.state), by, "event scheduled")


def _require_time_to_trade(event: Event, start: datetime) -> None:
    if event.closes_at and event.closes_at <= start:
        raise Refused(_("Trading would open after this event's closing date. Move that date first."))


def _count_down_to_closing_date(event: Event) -> None:
    if event.closes_at:
        event.duration_ticks = event.tick + max(1, event.seconds_to_closing_date)


def sizing_for(event: Event, people: int) -> Sizing:
    """The depth of every market and the bots' money and pace, when `people` are shared among the arms."""
    in_each_arm = math.ceil(max(people, event.expected_people or 0) / len(event.people_arms))
    return size_market(
        in_each_arm, event.endowment_micros, event.share_micros, event.bots_share, event.duration_ticks
    )


@transaction.atomic
def open_event(event: Event, by: User | None) -> None:
    lock_event(event)
    require_state(event, EventState.SCHEDULED)
    if by:
        _require_time_to_trade(event, timezone.now())
    _count_down_to_closing_date(event)
    sizing = sizing_for(event, event.seats.filter(is_active=True).count())
    event.liquidity, event.bots_cash_micros = sizing.liquidity, sizing.bots_cash_micros
    event.bot_rate = sizing.bot_rate
    event.engine_version, event.numpy_version = ENGINE_VERSION, np.__version__
    event.opened_at = timezone.now()
    enlist_bots(event)
    enter_state(event, EventState.OPEN, by, "event opened")


@transaction.atomic
def pause_event(event: Event, by: User | None) -> None:
    """Stop the clock. Orders that are waiting keep their place, and their price limit."""
    lock_event(event)
    require_state(event, EventState.OPEN)
    enter_state(event, EventState.PAUSED, by, "event paused")


@transaction.atomic
def resume_event(event: Event, by: User | None) -> None:
    lock_event(event)
    require_state(event, EventState.PAUSED)
    # With no previous second to count from, the next tick does not take the pause for an outage.
    event.last_second = None
    _count_down_to_closing_date(event)
    enter_state(event, EventState.OPEN, by, "event resumed")


@transaction.atomic
def extend_event(event: Event, seconds: int, by: User | None) -> None:
    """Add trading time. The bots keep the money and the pace that they were given at opening."""
    lock_event(event)
    require_state(event, EventState.SCHEDULED, EventState.OPEN, EventState.PAUSED)
    if not 0 < seconds <= MAX_LENGTH.total_seconds() - event.duration_ticks:
        raise Refused(_("An event can only be made longer, up to two years in all."))
    event.duration_ticks += seconds
    if event.closes_at:
        event.closes_at = max(event.closes_at, timezone.now()) + timedelta(seconds=seconds)
        _count_down_to_closing_date(event)
    enter_state(event, EventState(event.state), by, "event extended", seconds=seconds)


@transaction.atomic
def close_event(event: Event, by: User | None) -> None:
    lock_out_orders(event)
    require_state(event, EventState.SCHEDULED, EventState.OPEN, EventState.PAUSED)
    end_waiting_orders(event)
    event.closed_at = timezone.now()
    award_fees(event)
    enter_state(event, EventState.CLOSED, by, "event closed")


def enter_state(event: Event, state: EventState, by: User | None, action: str, **details: int) -> None:
    """Save a locked event, record the action, and tell its traders after the commit."""
    event.state = state
    event.revision += 1
    event.save()
    record(event.study, by, action, event=event.pk, tick=event.tick, **details)
    publish_state(event)
