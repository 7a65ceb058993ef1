"""Markets that close before their event, and events that close on a date."""

import math
from datetime import timedelta

import pytest
from django.utils import timezone

from markets.audit import audit_event
from markets.models import StandingOrder
from markets.resolving import resolve, revealed
from markets.stream.snapshots import read_snapshots
from markets.ticking import run_tick
from studies.errors import Refused
from tests.building import client_for, make_open_event, make_seat, market_of, order, owner_of, tick, wallet_of
from tests.markets.test_standing import stand
from tests.questions import make_number_question, make_question, open_event_on

pytestmark = pytest.mark.django_db


def second_of(moment):
    return math.ceil(moment.timestamp())


def test_resolving_early_closes_the_market_first_and_shows_no_outcome():
    event, [seat, _] = open_event_on(make_question, also=[make_question], allows_standing_orders=True)
    stand(seat, 0.9)
    tick(event, 2)
    waiting = order(seat)
    resolve(event.questions[0], 1, by=None)
    with pytest.raises(Refused, match="market has closed"):
        order(seat)
    order(seat, position=1)
    tick(event)
    waiting.refresh_from_db()
    assert (waiting.state, waiting.reason, StandingOrder.objects.get().state) == (
        "refused",
        "closed",
        "closed",
    )
    assert (wallet_of(seat).holdings, wallet_of(seat, 1).holdings) == ({"1": 2}, {"1": 1})
    assert set(event.markets.values_list("position", "closed_tick")) == {(0, 2), (1, None)}
    assert [each.get("closed") for each in read_snapshots([seat])[0]["markets"]] == [True, None]
    assert not revealed(event.questions)
    audit_event(event)

    resolve(event.questions[1], None, by=None)
    tick(event)
    assert event.state == "closed"


def test_a_claim_keeps_trading_unless_told_and_then_its_bots_stop_too():
    event, [seat, _] = make_open_event(bots_share=0.8)
    resolve(event.questions[0], 1, by=None)
    tick(event, 5)
    assert market_of(seat).closed_tick is None
    resolve(event.questions[0], 1, by=None, keeps_trading=False)
    tick(event, 30)
    assert max(market_of(seat).trades.values_list("tick", flat=True)) <= market_of(seat).closed_tick == 5
    assert market_of(seat, 1).trades.filter(tick__gt=5).exists()
    audit_event(event)


def test_staff_record_a_number_and_choose_whether_trading_goes_on():
    event, [seat] = open_event_on(make_number_question, 1)
    [question], staff = event.questions, client_for(owner_of(event.study))
    url = f"/studies/{event.study_id}/questions/{question.pk}/resolve/"
    for bad in ({"value": ""}, {"value": "warm"}, {"value": "3", "is_annulled": "on"}):
        assert staff.post(url, bad).context["form"].errors
    staff.post(url, {"value": "12,5", "keeps_trading": "on"})
    assert (question.resolution.outcome, market_of(seat).closed_tick) == (13, None)
    staff.post(url, {"is_annulled": "on"})
    question.refresh_from_db()
    assert (str(question.resolution), market_of(seat).closed_tick) == ("Annulled", 0)


def test_a_market_closes_on_its_questions_date_unless_that_came_before_the_event():
    date = timezone.now() + timedelta(days=30)
    past = [lambda study: make_question(study, closes_at=timezone.now() - timedelta(days=1))]
    event, [seat] = open_event_on(make_question, 1, also=past, question={"closes_at": date})
    for second in (second_of(date) - 1, second_of(date)):
        order(seat)
        order(seat, position=1)
        run_tick(event.pk, second)
    assert (wallet_of(seat).holdings, wallet_of(seat, 1).holdings) == ({"1": 1}, {"1": 2})
    event.refresh_from_db()
    audit_event(event)


@pytest.mark.parametrize(("lateness", "ending"), [(0, "filled"), (600, "refused")])
def test_an_event_of_months_takes_latecomers_and_closes_on_its_date(lateness, ending):
    date = timezone.now() + timedelta(days=90)
    event, _ = open_event_on(make_question, 1, closes_at=date)
    run_tick(event.pk, second_of(date) - 80 * 86400)
    event.refresh_from_db()
    latecomer = make_seat(event)
    order(latecomer)
    run_tick(event.pk, second_of(date) - 1)
    last = order(latecomer)
    run_tick(event.pk, second_of(date) + lateness)
    event.refresh_from_db()
    last.refresh_from_db()
    assert (event.state, last.state) == ("closed", ending)
    audit_event(event)
