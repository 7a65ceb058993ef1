"""A whole event with scripted participants, through the real tick and settlement, on a fast clock."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from django.db.models import Sum

from console.practice import stage_event
from console.scripted import Script
from markets.claims import Claim, ClaimsTable
from markets.lifecycle import open_event
from markets.models import Arm, Event
from markets.settlement import draw_paying_market, settle_event
from markets.ticking import run_tick
from studies.commands import Progress, ignore_progress
from studies.errors import Refused
from studies.models import Study
from studies.money import to_amount


def choose_claims(table: ClaimsTable, count: int, seed: int) -> list[tuple[Claim, int]]:
    """The table's first claims. Where it gives no outcome, one is drawn from the seed."""
    if count > len(table.claims):
        raise Refused(f"{table.source.name} has {len(table.claims)} claims, too few for {count} markets.")
    chances = [0.5 if outcome is None else outcome for outcome in table.outcomes[:count]]
    outcomes = np.random.default_rng([seed, 2]).random(count) < chances
    return list(zip(table.claims, map(int, outcomes), strict=False))


def rehearse(
    claims: Sequence[tuple[Claim, int]],
    traders: int,
    ticks: int,
    seed: int,
    progress: Progress = ignore_progress,
) -> Event:
    study = Study.objects.create(name="Rehearsal", is_practice=True)
    event = Event(study=study, name="Rehearsal", duration_ticks=ticks, seed=seed, has_fast_clock=True)
    stage_event(event, claims, traders, secret=hashlib.sha256(f"rehearsal {seed}".encode()).hexdigest())
    open_event(event, by=None)
    script = Script(event)
    for tick in range(1, ticks + 1):
        script.act(tick)
        run_tick(event.pk, second=tick)
        progress(tick / ticks)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    return event


def summarise(event: Event) -> dict[str, Any]:
    markets = list(event.markets.select_related("question").order_by("position"))
    twins = {market.question_id: market for market in markets if market.arm == Arm.BOTS}
    paid = event.study.participants.annotate(total=Sum("pay_lines__amount_micros")).order_by("number")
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
        "payouts": [{"participant": str(each), "total": float(to_amount(each.total))} for each in paid],
    }
