"""Presets, the event form, random assignment and copies."""

import hashlib
from collections import Counter
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st

from markets.event_day.assignment import assignment
from markets.event_day.copying import copy_event
from markets.lifecycle import open_event
from markets.models import Briefing, Event, Wallet
from markets.seating import join_event
from markets.stream.snapshots import read_snapshots
from surveys.ready_made import pilot_surveys
from tests.building import (
    client_for,
    make_event,
    make_open_event,
    make_participant,
    make_questions,
    make_seat,
    make_study,
    order,
    owner_of,
    tick,
)

ARMS = ["hybrid", "humans"]


def submit(study, preset="pilot", **changes):
    """Post the new-event form as a browser would, with these fields changed."""
    client, url = client_for(owner_of(study)), f"{reverse('new_event', args=[study.pk])}?preset={preset}"
    values = {field.name: field.value() for field in client.get(url).context["form"]} | {"name": "Round one"}
    return client.post(url, {k: v for k, v in (values | changes).items() if v is not None and v is not False})


@pytest.fixture
def study(db):
    study = make_study(time_zone="America/New_York")
    make_questions(study, 4)
    return study


@pytest.mark.parametrize(
    ("preset", "ticks", "fee", "markets", "has_surveys"),
    [("pilot", 7200, 20, 8, True), ("three-arm", 7200, 20, 12, True), ("classroom", 900, 0, 8, False)],
)
def test_a_preset_needs_only_a_name(study, preset, ticks, fee, markets, has_surveys):
    submit(study, preset)
    event = study.events.get()
    assert (event.duration_ticks, event.fee_micros, event.markets.count()) == (ticks, fee * 10**6, markets)
    assert bool(event.pre_instrument and event.post_instrument) == has_surveys


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"minutes": ""}, "Give the length of trading"),
        ({"questions": []}, "Choose at least one question"),
        ({"briefings": []}, "Tick at least one"),
        ({"max_order_shares": 0}, "greater than or equal to 1"),
        ({"closes_at": "2020-01-01T10:00"}, "That time has passed"),
        ({"closes_at": "2999-01-01T10:00"}, "two years at most"),
        ({"closes_at": "soon"}, "Enter a date and a time"),
    ],
)
def test_a_bad_setting_is_explained_and_saves_nothing(study, changes, message):
    assert message in submit(study, **changes).text
    assert not study.events.exists()


def test_a_survey_that_shows_closing_prices_cannot_come_first(study):
    assert "only come after trading" in submit(study, pre_instrument=pilot_surveys(study)[1].pk).text


def test_a_closing_date_is_read_in_the_studys_zone_and_sets_the_length(study):
    year = timezone.now().year + 1
    submit(study, minutes="", closes_at=f"{year}-01-15T10:00", max_order_shares=50)
    event = study.events.get()
    assert (event.closes_at.isoformat(), event.max_order_shares) == (f"{year}-01-15T15:00:00+00:00", 50)
    assert event.duration_ticks == pytest.approx((event.closes_at - timezone.now()).total_seconds(), abs=30)


@given(st.integers(0, 2**48), st.integers(1, 2), st.integers(1, 3), st.integers(1, 40))
def test_assignment_is_balanced_wherever_arrivals_stop(seed, arm_count, briefing_count, people):
    arms, briefings = ARMS[:arm_count], Briefing.values[:briefing_count]
    cells = Counter(assignment(seed, arms, briefings, number) for number in range(people))
    sizes = [[cells[arm, briefing] for briefing in briefings] for arm in arms]
    for counts in [*sizes, [sum(each) for each in sizes]]:
        assert max(counts) - min(counts) <= 1


def test_assignment_follows_the_documented_hashes_and_favours_no_arm():
    firsts = [assignment(seed, ARMS, ["presence"], 0)[0] for seed in range(400)]
    for seed, arm in enumerate(firsts):
        assert arm == min(ARMS, key=lambda arm: hashlib.sha256(f"{seed}|arm|0|{arm}".encode()).hexdigest())
    assert 160 < firsts.count("hybrid") < 240


def test_people_who_never_reach_the_lobby_upset_no_block(db):
    event = make_event(has_humans_arm=True, briefings=["consent", "detail"])
    seats = []
    for _ in range(4):
        join_event(event, make_participant(event.study))
        seats.append(make_seat(event))
    assert {(seat.arm, seat.briefing) for seat in seats} == {(a, b) for a in ARMS for b in event.briefings}


def test_an_arm_sees_only_its_own_prices_and_the_humans_arm_has_no_bots(db):
    event, seats = make_open_event(has_humans_arm=True, bots_share=0.5)
    hybrid, humans = sorted(seats, key=lambda seat: ARMS.index(seat.arm))
    order(hybrid)
    tick(event, 20)
    own = set(event.markets.filter(arm="humans").values_list("pk", flat=True))
    assert {
        market["id"]: market["level"] for market in read_snapshots([humans])[0]["markets"]
    } == dict.fromkeys(own, 0.5)
    assert not Wallet.objects.filter(market__in=own, seat=None).exists()
    assert event.markets.get(arm="hybrid", position=0).human_trades == 1


def test_markets_are_sized_for_the_people_in_one_arm(db):
    (one_arm, _), (two_arms, _) = make_open_event(3), make_open_event(6, has_humans_arm=True)
    awaited = make_event(expected_people=3)
    open_event(awaited, by=None)
    assert one_arm.liquidity == two_arms.liquidity == awaited.liquidity != make_open_event(6)[0].liquidity


@pytest.mark.parametrize(
    ("briefing", "hears_of_bots", "hears_detail"),
    [("consent", False, False), ("presence", True, False), ("detail", True, True)],
)
def test_a_person_is_told_what_their_briefing_allows(db, briefing, hears_of_bots, hears_detail):
    event = make_event(has_humans_arm=True, briefings=[briefing], bots_share=0.5)
    seats = {seat.arm: seat for seat in (make_seat(event), make_seat(event))}

    def page(arm):
        return client_for(seats[arm].participant.user).get(event.join_url, follow=True).text

    for _ in ("lobby", "trading"):
        hybrid, humans = page("hybrid"), page("humans")
        assert ("Bots trade in your markets" in hybrid, "never sell" in hybrid) == (
            hears_of_bots,
            hears_detail,
        )
        assert "Bots trade in" not in humans and ("Only people trade" in humans) == hears_of_bots
        if not event.opened_at:
            open_event(event, by=None)


def test_a_copy_has_every_setting_but_no_people_trades_or_secrets(db):
    settings = {"has_humans_arm": True, "briefings": ["detail"], "max_order_shares": 7, "fee_micros": 10**6}
    event, seats = make_open_event(closes_at=timezone.now() + timedelta(days=3), **settings)
    order(seats[0])
    tick(event)
    copy = Event.objects.get(pk=copy_event(event, owner_of(event.study)).pk)
    assert {name: getattr(copy, name) for name in settings} == settings
    assert (copy.state, copy.tick, copy.draw_secret, copy.closes_at) == ("draft", 0, "", event.closes_at)
    assert copy.questions == event.questions and copy.seed != event.seed and not copy.seats.exists()
    assert all(market.shares == [0, 0] for market in copy.markets.all())
