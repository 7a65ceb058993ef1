from datetime import UTC, datetime, timedelta

import pytest
from django.db import OperationalError, connection
from django.utils import timezone

from markets import floor
from markets.audit import audit_event
from markets.forms.events import ScheduleForm
from markets.heartbeat import beat
from markets.lifecycle import schedule_event
from markets.models import Arm, EventState, Trade
from markets.ticking import run_tick
from tests.building import at_once, make_event, make_open_event, make_study, order, tick

pytestmark = pytest.mark.django_db


def bot_trades(event, arm):
    trades = Trade.objects.filter(market__event=event, market__arm=arm, by_bot=True)
    return list(trades.order_by("market__position", "number").values_list("tick", "bot", "cost_micros"))


def test_7200_ticks_close_the_event_once_and_the_countdown_stops_at_zero():
    event, _ = make_open_event(duration_ticks=7200, has_fast_clock=True)
    assert sum(run_tick(event.pk, second) for second in range(1, 7210)) == 7200
    event.refresh_from_db()
    assert (event.state, event.tick, event.ticks_left) == (EventState.CLOSED, 7200, 0)
    assert event.study.audit_trail.filter(action="event closed").count() == 1


@pytest.mark.django_db(transaction=True)
def test_two_schedulers_at_once_make_one_tick():
    event, _ = make_open_event(bots_share=0.5)
    for second in range(1, 6):
        assert sorted(at_once(*[lambda second=second: run_tick(event.pk, second)] * 2)) == [False, True]
    event.refresh_from_db()
    assert event.tick == 5
    audit_event(event)


def test_a_ten_minute_stall_gives_the_bots_no_burst_and_is_recorded():
    stalled, steady = (make_open_event(12, bots_share=0.5, seed=1)[0] for _ in range(2))
    for second in (1, 2, 603):
        run_tick(stalled.pk, second)
    tick(steady, 3)
    assert bot_trades(stalled, Arm.HYBRID) == bot_trades(steady, Arm.HYBRID) != []
    assert list(stalled.gaps.values_list("after_tick", "seconds")) == [(2, 600)]


def test_the_twin_matches_the_hybrid_market_until_a_person_trades():
    event, seats = make_open_event(12, bots_share=0.5, seed=1)
    tick(event, 30)
    assert bot_trades(event, Arm.HYBRID) == bot_trades(event, Arm.BOTS) != []
    for seat in seats:
        order(seat, contract="no")
    tick(event, 30)
    assert bot_trades(event, Arm.HYBRID) != bot_trades(event, Arm.BOTS)


def test_workers_that_take_turns_reach_the_same_trades_as_one(monkeypatch):
    shared, alone = (make_open_event(12, bots_share=0.5, seed=3)[0] for _ in range(2))
    tick(alone, 30)
    memories = [{}, {}, {}]
    for second in range(1, 31):
        monkeypatch.setattr(floor, "_kept", memories[second % 3])
        run_tick(shared.pk, second)
    assert bot_trades(shared, Arm.HYBRID) == bot_trades(alone, Arm.HYBRID)


def test_a_quiet_tick_reads_twice_and_writes_once(django_assert_num_queries):
    event, _ = make_open_event()
    tick(event)
    with django_assert_num_queries(3 + 2):  # and a savepoint, set and released
        run_tick(event.pk, 2)


@pytest.mark.django_db(transaction=True)
def test_ticks_resume_after_the_database_drops_in_the_middle_of_one():
    event, [seat, _] = make_open_event(bots_share=0.5)
    beat(1)
    placed = order(seat)

    def drop(execute, sql, *rest):
        if 'UPDATE "markets_wallet"' in sql:
            connection.close()
            raise OperationalError("the connection was lost")
        return execute(sql, *rest)

    with connection.execute_wrapper(drop):
        beat(2)
    beat(5)
    event.refresh_from_db()
    placed.refresh_from_db()
    assert (event.tick, placed.state, placed.ended_tick) == (2, "filled", 2)
    assert list(event.gaps.values_list("after_tick", "seconds")) == [(1, 3)]
    audit_event(event)


def test_beat_opens_an_event_when_its_time_comes():
    due, later = make_event(), make_event()
    schedule_event(due, timezone.now(), by=None)
    schedule_event(later, timezone.now() + timedelta(minutes=1), by=None)
    beat(1)
    for event in (due, later):
        event.refresh_from_db()
    assert (due.state, due.tick, later.state) == (EventState.OPEN, 1, EventState.SCHEDULED)


def test_an_event_across_the_night_the_clocks_go_back_has_the_same_ticks():
    event, _ = make_open_event(study=make_study(time_zone="America/New_York"), duration_ticks=60)
    change = int(datetime(2090, 11, 5, 6, tzinfo=UTC).timestamp())
    with timezone.override("America/New_York"):
        assert sum(run_tick(event.pk, second) for second in range(change - 30, change + 40)) == 60
    assert not event.gaps.exists()


def test_a_start_time_that_happens_twice_or_never_is_queried():
    event = make_event(make_study(time_zone="America/New_York"))
    with timezone.override("America/New_York"):
        assert "happens twice" in str(ScheduleForm({"starts_at": "2090-11-05T01:30"}, event).errors)
        assert "does not exist" in str(ScheduleForm({"starts_at": "2090-03-12T02:30"}, event).errors)
        answered = ScheduleForm({"starts_at": "2090-11-05T01:30", "occurrence": "1"}, event)
        assert answered.is_valid()
    assert answered.cleaned_data["starts_at"] == datetime(2090, 11, 5, 6, 30, tzinfo=UTC)


def test_the_health_check_fails_while_ticks_are_late(client):
    now = int(timezone.now().timestamp())
    make_open_event()
    beat(now - 60)
    assert client.get("/healthz").status_code == 503
    beat(now)
    assert client.get("/healthz").status_code == 200
