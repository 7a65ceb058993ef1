"""Seeing any step of an event as a participant would, in a practice copy with scripted company."""

from datetime import timedelta
from itertools import count

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from console.models import Rehearsal
from console.pacing import REST_BESIDE_A_SERVER
from console.practice import seat_scripted_people
from console.practice_copy import practice_copy, tidy_later
from console.rehearsal import run_fast
from console.scripted import Script
from markets.admission.models import Debriefing
from markets.engine.contracts import YES
from markets.event_day.assignment import assignment
from markets.journey import Step, current_step
from markets.lifecycle import close_event, open_event
from markets.models import Event, Seat
from markets.models.events import new_seed
from markets.practice.progress import skip_practice
from markets.seating import arrive, join_event
from markets.settlement import draw_paying_market, settle_event
from markets.trading import MAX_WAITING_ORDERS, OrderRequest, place_orders
from participants.consent import current_form, sign
from participants.enrolment import enrol
from participants.protocol import protocol_of
from studies.errors import Refused
from studies.models import User
from studies.progress import ignore_progress
from surveys.administering import decline_rest, response_of

JOINING = "join"
SCRIPTED_PEOPLE = 6
TICKS_BEFORE_SKIPPING = 20
LIFETIME = timedelta(hours=1)
TIDY_AFTER_COPIES = 10


def steps_to_preview(event: Event) -> list[tuple[str, str]]:
    """The pages that this event's participants meet, in order."""
    is_absent = {
        Step.PRE_SURVEY: not event.pre_instrument_id,
        Step.PRACTICE: not event.requires_practice,
        Step.POST_SURVEY: not event.post_instrument_id,
        Step.DEBRIEF: not protocol_of(event.study).debriefing,
        Step.OUT: True,
    }
    steps = [(step.value, str(step.label)) for step in Step if not is_absent.get(step)]
    return [(JOINING, _("Joining")), *steps]


def preview(source: Event, user: User, step: str, arm: str, briefing: str) -> Event:
    """A new copy, in which `user` stands at `step`. It replaces their last preview of this event."""
    for earlier in source.rehearsals.filter(previewer=user):
        end_preview(earlier)
    arms = [each.value for each in source.people_arms]
    # The previewer is assigned like anyone else, so the copy gets a seed that gives what they asked for.
    seeds = count(new_seed())
    seed = next(s for s in seeds if assignment(s, arms, source.briefings, SCRIPTED_PEOPLE) == (arm, briefing))
    is_date_ahead = source.closes_at is not None and source.closes_at > timezone.now() + LIFETIME
    with transaction.atomic():
        copy = practice_copy(source, seed, closes_at=source.closes_at if is_date_ahead else None)
        source.rehearsals.create(copy=copy, previewer=user, people=SCRIPTED_PEOPLE)
    seat_scripted_people(copy, SCRIPTED_PEOPLE)
    if step != JOINING:
        _skip_to(join_event(copy, enrol(copy.study, user)), Step(step))
    tidy_later(source, user, TIDY_AFTER_COPIES)
    return copy


def _skip_to(seat: Seat, wanted: Step) -> None:
    for step in Step:
        if step == wanted:
            return
        if step == current_step(seat):
            _skip(seat, step)
    raise Refused(_("This event has no such step."))


def _skip(seat: Seat, step: Step) -> None:
    event = seat.event
    if step == Step.CONSENT:
        form = current_form(event.study)
        assert form is not None
        sign(seat.participant, form.text, _("Preview"))
    elif step in (Step.PRE_SURVEY, Step.POST_SURVEY):
        survey = event.pre_survey if step == Step.PRE_SURVEY else event.post_survey
        assert survey is not None
        decline_rest(response_of(survey, seat.participant))
    elif step == Step.PRACTICE:
        skip_practice(seat)
    elif step == Step.LOBBY:
        arrive(seat)
        open_event(event, by=None)
    elif step == Step.TRADING:
        _trade_and_settle(seat)
    elif step == Step.DEBRIEF:
        Debriefing.objects.create(seat=seat)


def _trade_and_settle(seat: Seat) -> None:
    """A little trading, by the previewer too, so that the later pages have prices and pay to show."""
    event = seat.event
    Event.objects.filter(pk=event.pk).update(has_fast_clock=True)
    event.refresh_from_db()
    markets = seat.wallets.values_list("market", flat=True)
    each = range(min(max(event.min_trades, 1), MAX_WAITING_ORDERS))
    place_orders([OrderRequest(event.pk, seat.pk, m, f"preview-{n}", YES, 1) for m in markets for n in each])
    run_fast(Script(event), TICKS_BEFORE_SKIPPING, ignore_progress, REST_BESIDE_A_SERVER)
    event.refresh_from_db()
    if not event.has_ended:
        close_event(event, by=None)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)


@transaction.atomic
def end_preview(rehearsal: Rehearsal) -> None:
    """Stop its clock, and leave it to be thrown away.

    It is not closed: its page would hear of that and move on, in place of going where the previewer asked.
    """
    Rehearsal.objects.filter(pk=rehearsal.pk).update(source=None)
    Event.objects.filter(pk=rehearsal.copy_id).update(has_fast_clock=True)


def end_forgotten_previews() -> None:
    forgotten = Rehearsal.objects.filter(previewer__isnull=False, created_at__lt=timezone.now() - LIFETIME)
    for rehearsal in forgotten.filter(copy__closed_at=None).select_related("copy"):
        close_event(rehearsal.copy, by=None)
