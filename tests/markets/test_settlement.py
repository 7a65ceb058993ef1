import hashlib
from datetime import timedelta

import pytest
from django.utils import timezone

from markets import settlement
from markets.lifecycle import close_event
from markets.models import Event, Resolution
from markets.resolving import ranking, resolve
from markets.settlement import draw_paying_market, settle_event
from participants.models import PayLine
from studies.errors import Refused
from tests.building import at_once, client_for, make_event, make_open_event, make_study, order, tick

pytestmark = pytest.mark.django_db

# With two traders the liquidity is 10, so three shares cost 10·ln(e^0.3 + 1) − 10·ln(2) = 8.543552 − 6.931472.
CASH_AFTER_THREE_SHARES = 25_000_000 - 1_612_080


def lines_of(seat):
    return dict(seat.participant.pay_lines.values_list("kind", "amount_micros"))


def drawn_event(**fields):
    """The first trader bought three "yes" shares in each market. The second made two trades."""
    event, [active, idle] = make_open_event(**fields)
    for position in (0, 0, 0, 1, 1, 1):
        order(active, position=position)
    order(idle)
    order(idle)
    tick(event)
    close_event(event, by=None)
    draw_paying_market(event, by=None)
    return event, active, idle


def test_pay_is_the_fee_plus_the_drawn_market_rounded_up_once_and_below_the_minimum_the_fee_only():
    event, active, idle = drawn_event()
    assert lines_of(active) == {"fee": 20_000_000}
    resolve(ranking(event)[0], 1, by=None)
    settle_event(event, by=None)
    assert lines_of(active) == {"fee": 20e6, "cash": CASH_AFTER_THREE_SHARES, "shares": 3e6, "rounding": 2080}
    assert lines_of(idle) == {"fee": 20e6}


def test_yen_are_rounded_up_to_a_whole_yen():
    event, active, _ = drawn_event(study=make_study(currency="JPY"))
    resolve(ranking(event)[0], 0, by=None)
    settle_event(event, by=None)
    assert sum(lines_of(active).values()) == 44_000_000


def test_anyone_can_check_the_draw_against_the_hash_shown_before_trading():
    event, _, _ = drawn_event()
    keys = [question.key for question in event.questions]
    assert len(bytes.fromhex(event.draw_secret)) == 32
    assert hashlib.sha256("|".join([event.draw_secret, *keys]).encode()).hexdigest() == event.commitment
    assert make_event(seed=event.seed).draw_secret != event.draw_secret


def test_the_first_question_not_annulled_pays():
    event, _, _ = drawn_event()
    first, second = ranking(event)
    resolve(first, None, by=None)
    with pytest.raises(Refused, match="Record its outcome"):
        settle_event(event, by=None)
    resolve(second, 0, by=None)
    settle_event(event, by=None)
    assert event.paying_question == second
    for question in (first, second):
        with pytest.raises(Refused, match="cannot change"):
            resolve(question, 1, by=None)


def test_if_all_are_annulled_the_endowment_is_paid():
    event, active, _ = drawn_event()
    for question in event.questions:
        resolve(question, None, by=None)
    settle_event(event, by=None)
    assert lines_of(active) == {"fee": 20e6, "endowment": 25e6}


@pytest.mark.parametrize("obstacle", ["another event", "embargo"])
def test_neither_pay_nor_a_page_gives_away_an_outcome_too_soon(obstacle):
    event, active, _ = drawn_event()
    other = make_event(event.study, event.questions) if obstacle == "another event" else None
    for question in event.questions:
        resolve(question, 1, by=None, reveal_at=None if other else timezone.now() + timedelta(days=1))
    client = client_for(active.participant.user)
    with pytest.raises(Refused, match="give away"):
        settle_event(event, by=None)
    assert "Replicated" not in client.get(event.join_url, follow=True).text

    close_event(other, by=None) if other else Resolution.objects.update(reveal_at=timezone.now())
    settle_event(event, by=None)
    assert "Replicated" in client.get(event.join_url, follow=True).text


@pytest.mark.django_db(transaction=True)
def test_settlement_that_is_interrupted_and_then_posted_twice_at_once_pays_once(monkeypatch):
    event, _, _ = drawn_event()
    resolve(ranking(event)[0], 1, by=None)
    with monkeypatch.context() as patch, pytest.raises(ZeroDivisionError):
        patch.setattr(settlement, "record", lambda *_, **__: 1 / 0)
        settle_event(event, by=None)
    assert PayLine.objects.count() == 2
    assert at_once(*[lambda: settle_event(Event(pk=event.pk), by=None)] * 2) == [None, None]
    assert PayLine.objects.count() == 5
    assert event.study.audit_trail.filter(action="event settled").count() == 1
