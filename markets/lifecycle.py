"""An event's way from draft to close."""

import secrets
from collections.abc import Sequence
from datetime import datetime

import numpy as np
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.automated import enlist_bots
from markets.engine import ENGINE_VERSION
from markets.engine.draw import commitment
from markets.engine.matching import Refusal
from markets.engine.sizing import size_market
from markets.locks import lock_event, lock_out_orders
from markets.models import Arm, Event, EventState, Market, OrderState, Question
from markets.settlement import award_fees
from markets.stream.publishing import publish_state
from participants.consent import current_form
from studies.errors import Refused
from studies.models import User
from studies.trail import record
from surveys.administering import Item, administer

MAX_QUESTIONS = 100


def require_state(event: Event, *states: EventState) -> None:
    if event.state not in states:
        raise Refused(_('That cannot be done now: the event is "%s".') % event.get_state_display())


@transaction.atomic
def save_draft(event: Event, questions: Sequence[Question], by: User | None) -> Event:
    """Save the settings, with a hybrid market and its bots-only twin for each question."""
    if event.pk:
        require_state(Event.objects.select_for_update().get(pk=event.pk), EventState.DRAFT)
    if not 1 <= len(questions) <= MAX_QUESTIONS:
        raise Refused(_("An event has between 1 and %d questions.") % MAX_QUESTIONS)
    event.save()
    event.markets.all().delete()
    Market.objects.bulk_create(
        Market(
            event=event, question=question, arm=arm, position=position, shares=[0] * question.outcome_count
        )
        for arm in (Arm.HYBRID, Arm.BOTS)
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
    questions = event.questions
    items = [
        Item(key=q.key, title=str(q), text=q.text, link=reverse("read_question", args=[event.slug, position]))
        for position, q in enumerate(questions)
    ]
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
    event.starts_at = starts_at
    enter_state(event, EventState(event.state), by, "event scheduled")


@transaction.atomic
def open_event(event: Event, by: User | None) -> None:
    lock_event(event)
    require_state(event, EventState.SCHEDULED)
    people = event.seats.filter(is_active=True, arm=Arm.HYBRID).count()
    sizing = size_market(people, event.endowment_micros, event.share_micros, event.bots_share)
    event.liquidity, event.bots_cash_micros = sizing.liquidity, sizing.bots_cash_micros
    event.bot_rate = sizing.bot_rate
    event.engine_version, event.numpy_version = ENGINE_VERSION, np.__version__
    event.opened_at = timezone.now()
    enlist_bots(event)
    enter_state(event, EventState.OPEN, by, "event opened")


@transaction.atomic
def close_event(event: Event, by: User | None) -> None:
    lock_out_orders(event)
    require_state(event, EventState.SCHEDULED, EventState.OPEN, EventState.PAUSED)
    event.orders.filter(state=OrderState.QUEUED).update(
        state=OrderState.REFUSED, reason=Refusal.CLOSED, ended_tick=event.tick
    )
    event.closed_at = timezone.now()
    award_fees(event)
    enter_state(event, EventState.CLOSED, by, "event closed")


def enter_state(event: Event, state: EventState, by: User | None, action: str) -> None:
    """Save a locked event, record the action, and tell its traders after the commit."""
    event.state = state
    event.revision += 1
    event.save()
    record(event.study, by, action, event=event.pk, tick=event.tick)
    publish_state(event)
