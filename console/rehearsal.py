"""A whole event with scripted participants, through the real tick and settlement, on a fast clock."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db import transaction
from django.db.models import Sum
from django.utils.translation import gettext as _

from console.models import Skill
from console.pacing import REST_BESIDE_A_SERVER, in_slices
from console.practice import seat_scripted_people, stage_event
from console.practice_copy import practice_copy, tidy_later
from console.scripted import Script
from console.scripted_surveys import answer_first_survey
from markets.claims import Claim, ClaimsTable
from markets.lifecycle import open_event
from markets.models import Arm, Event
from markets.settlement import draw_paying_market, settle_event
from markets.ticking import run_tick
from studies.errors import Refused
from studies.jobs import load_before_writing, start_job, unfinished_jobs
from studies.models import Job, Study, User
from studies.money import to_amount
from studies.progress import Progress, ignore_progress
from studies.trail import record

MAX_TICKS = 7200
"""A longer event is rehearsed at this length; the bots' pace follows from it."""
MAX_PEOPLE = 500
MAX_WALLETS = 4000


def choose_claims(table: ClaimsTable, count: int, seed: int) -> list[tuple[Claim, int]]:
    """The table's first claims. Where it gives no outcome, one is drawn from the seed."""
    if count > len(table.claims):
        raise Refused(f"{table.source.name} has {len(table.claims)} claims, too few for {count} markets.")
    chances = [0.5 if outcome is None else outcome for outcome in table.outcomes[:count]]
    outcomes = np.random.default_rng([seed, 2]).random(count) < chances
    return list(zip(table.claims, map(int, outcomes), strict=False))


def _secret_of(seed: int) -> str:
    return hashlib.sha256(f"rehearsal {seed}".encode()).hexdigest()


def rehearse(
    claims: Sequence[tuple[Claim, int]],
    traders: int,
    ticks: int,
    seed: int,
    progress: Progress = ignore_progress,
    skill: str = Skill.GUESSING,
) -> Event:
    """In a new study, with the pilot study's settings."""
    load_before_writing()
    with transaction.atomic():
        study = Study.objects.create(name="Rehearsal", is_practice=True)
        event = Event(study=study, name="Rehearsal", duration_ticks=ticks, seed=seed, has_fast_clock=True)
        stage_event(event, claims, _secret_of(seed))
    _play(event, traders, skill, progress, least_rest=0)
    return event


def _play(event: Event, people: int, skill: str, progress: Progress, least_rest: float) -> None:
    seat_scripted_people(event, people, least_rest)
    open_event(event, by=None)
    script = Script(event, skill)
    answer_first_survey(script, least_rest)
    run_fast(script, event.duration_ticks, progress, least_rest)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)


def run_fast(script: Script, ticks: int, progress: Progress, least_rest: float) -> None:
    """Run the next ticks of an open event whose clock is fast."""
    event = script.event
    tick_before, second_before = event.tick, event.last_second or 0

    def run(count: int) -> None:
        script.act(tick_before + count)
        run_tick(event.pk, second_before + count)
        progress(count / ticks)

    in_slices(range(1, ticks + 1), run, least_rest)


def running_job(source: Event, by: User) -> Job | None:
    return (
        unfinished_jobs(rehearse_copy, source.study)
        .filter(started_by=by, arguments__event_id=source.pk)
        .first()
    )


@transaction.atomic
def start_rehearsal(
    source: Event, by: User, people: int, skill: str, seed: int, uses_recorded_outcomes: bool
) -> Job:
    """Queue a rehearsal of this event, unless this person's last one is still to finish."""
    if people * len(source.questions) > MAX_WALLETS:
        most = MAX_WALLETS // len(source.questions)
        raise Refused(_("With this many questions, a rehearsal can have at most %d people.") % most)
    if job := running_job(source, by):
        return job
    record(source.study, by, "rehearsal started", event=source.pk)
    choices = {"people": people, "skill": skill, "uses_recorded_outcomes": uses_recorded_outcomes}
    title = _("Rehearsing “%s”") % source.name
    return start_job(rehearse_copy, title, source.study, by, event_id=source.pk, seed=seed, **choices)


def rehearse_copy(
    job: Job, event_id: int, people: int, skill: str, seed: int, uses_recorded_outcomes: bool
) -> str:
    source = Event.objects.filter(pk=event_id).first()
    if source is None:
        raise Refused(_("The event was deleted before its rehearsal began."))
    clock = {
        "has_fast_clock": True,
        "closes_at": None,
        "duration_ticks": min(source.duration_ticks, MAX_TICKS),
    }
    with transaction.atomic():
        copy = practice_copy(source, seed, uses_recorded_outcomes, _secret_of(seed), **clock)
        rehearsal = source.rehearsals.create(
            copy=copy, people=people, skill=skill, uses_recorded_outcomes=uses_recorded_outcomes
        )
    _play(copy, people, skill, job.report, REST_BESIDE_A_SERVER)
    tidy_later(source, job.started_by)
    return rehearsal.get_absolute_url()


def totals_paid(event: Event) -> list[tuple[str, int]]:
    """Each participant of a practice study with one event, and all that they would be paid, in millionths."""
    paid = event.study.participants.annotate(total=Sum("pay_lines__amount_micros", default=0))
    return [(str(each), each.total) for each in paid.order_by("number")]


def summarise(event: Event) -> dict[str, Any]:
    markets = list(event.markets.select_related("question").order_by("position"))
    twins = {market.question_id: market for market in markets if market.arm == Arm.BOTS}
    return {
        "markets": [
            {
                "id": market.question.key,
                "hybrid_price": market.forecast,
                "bots_price": twins[market.question_id].forecast,
                "bot_trades": market.bot_trades,
                "human_trades": market.human_trades,
            }
            for market in markets
            if market.arm == Arm.HYBRID
        ],
        "paying_market": event.paying_question and event.paying_question.key,
        "payouts": [
            {"participant": who, "total": float(to_amount(total))} for who, total in totals_paid(event)
        ],
    }
