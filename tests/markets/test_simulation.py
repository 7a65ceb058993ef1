"""Seeded events with random orders, retries, crashes in mid-transaction, stalls and changes of worker."""

import random
from contextlib import suppress

import pytest
from django.db import OperationalError, connection

from markets import floor
from markets.audit import audit_event
from markets.models import Event, Trade, Wallet
from markets.resolving import resolve
from markets.settlement import draw_paying_market, settle_event
from markets.ticking import run_tick
from markets.trading import cancel_order
from studies.errors import Refused
from tests.building import make_open_event, order

TICKS = 25


def despite_crashes(dice, action):
    """Try until it gets through. The database may fail at any write, and the answer may be lost after it."""

    def flaky(execute, sql, *rest):
        if sql.lstrip().startswith(("INSERT", "UPDATE", "WITH")) and dice.random() < 0.08:
            raise OperationalError("simulated crash")
        return execute(sql, *rest)

    while True:
        with suppress(OperationalError), connection.execute_wrapper(flaky):
            result = action()
            if dice.random() < 0.8:
                return result


@pytest.mark.parametrize("seed", range(3))
def test_the_promises_hold(db, monkeypatch, seed):
    dice, memories, acknowledged, second = random.Random(seed), [{}, {}], set(), 0
    event, seats = make_open_event(
        4, duration_ticks=TICKS, endowment_micros=3_000_000, bots_share=0.7, seed=seed
    )
    for _ in range(TICKS):
        for _ in range(dice.randrange(4)):
            terms = (
                dice.choice(seats),
                dice.choice(["buy", "buy", "sell"]),
                dice.choice(["yes", "no"]),
                dice.randrange(2),
            )
            key = str(dice.random())
            placed = despite_crashes(dice, lambda terms=terms, key=key: order(*terms, key=key))
            acknowledged.add(key)
            if dice.random() < 0.1:
                despite_crashes(dice, lambda placed=placed: cancel_order(placed))
        monkeypatch.setattr(floor, "_kept", dice.choice(memories))
        second += dice.choice([1, 1, 1, 600])
        despite_crashes(dice, lambda second=second: run_tick(event.pk, second))
    with pytest.raises(Refused):
        order(seats[0])
    for question in event.questions:
        resolve(question, dice.randrange(2), by=None)
    for step in (draw_paying_market, settle_event):
        despite_crashes(dice, lambda step=step: step(Event(pk=event.pk), by=None))

    event.refresh_from_db()
    assert (event.tick, event.state) == (TICKS, "settled")
    assert sorted(event.orders.exclude(state="queued").values_list("key", flat=True)) == sorted(acknowledged)
    assert Trade.objects.filter(bot=None).count() == event.orders.filter(state="filled").count() > 0
    assert not Wallet.objects.filter(cash_micros__lt=0).exists()
    audit_event(event)
