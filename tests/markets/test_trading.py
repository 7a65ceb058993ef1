import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from markets.audit import audit_event
from markets.lifecycle import close_event
from markets.models import Event, Order, Trade
from markets.resolving import resolve
from markets.settlement import draw_paying_market, settle_event
from markets.ticking import run_tick
from markets.trading import cancel_order
from participants.models import PayLine
from studies.errors import Refused
from tests.building import at_once, make_event, make_open_event, make_seat, market_of, order, tick, wallet_of

pytestmark = pytest.mark.django_db


def endings(event):
    return list(event.orders.order_by("pk").values_list("state", "reason"))


def test_an_order_sent_twice_fills_once():
    event, [seat, _] = make_open_event()
    for _ in range(2):
        order(seat, key="same")
        order(seat, key="same")
        tick(event)
    assert wallet_of(seat).holdings == {"1": 1}
    with pytest.raises(Refused, match="different order"):
        order(seat, contract="no", key="same")


@pytest.mark.django_db(transaction=True)
def test_the_same_order_posted_twice_at_once_is_one_row():
    _, [seat, _] = make_open_event()
    first, second = at_once(*[lambda: order(seat, key="same")] * 2)
    assert first == second == Order.objects.get()


@pytest.mark.django_db(transaction=True)
def test_a_wallet_has_at_most_five_orders_waiting_however_they_arrive():
    event, [seat, _] = make_open_event()
    results = at_once(*[lambda: order(seat)] * 8)
    assert sum(isinstance(result, Refused) for result in results) == 3
    order(seat, position=1)
    tick(event)
    assert order(seat).state == "queued"


def test_orders_fill_first_in_first_out():
    event, [first, second] = make_open_event()
    order(second)
    order(first)
    tick(event)
    assert wallet_of(second).cash_micros > wallet_of(first).cash_micros


def test_an_order_whose_owner_has_since_spent_the_cash_is_refused_with_the_reason():
    event, [seat, _] = make_open_event(endowment_micros=1_000_000)
    order(seat)
    order(seat)
    order(seat, "sell", "no")
    order(seat, contract="no", limit_micros=1)
    tick(event)
    assert endings(event) == [
        ("filled", ""),
        ("refused", "cash"),
        ("refused", "shares"),
        ("refused", "limit"),
    ]


def test_an_order_can_be_cancelled_until_its_tick():
    event, [seat, _] = make_open_event()
    cancel_order(order(seat))
    filled = order(seat)
    tick(event)
    with pytest.raises(Refused, match="Too late"):
        cancel_order(filled)
    assert endings(event) == [("cancelled", ""), ("filled", "")]


def test_nobody_trades_before_the_opening_in_the_twin_or_in_another_event():
    with pytest.raises(Refused, match="not open"):
        order(make_seat(make_event()))
    (event, [seat, _]), (_, [stranger, _]) = make_open_event(), make_open_event()
    for market in (event.markets.filter(arm="bots").first(), market_of(stranger)):
        with pytest.raises(Refused, match="cannot trade in that market"):
            order(seat, market=market.pk)


@pytest.mark.parametrize("early", [False, True])
@pytest.mark.django_db(transaction=True)
def test_thirty_traders_order_as_the_market_closes(early):
    event, seats = make_open_event(30, duration_ticks=2, min_trades=1)
    tick(event)
    order(seats[0])
    closing = (lambda: close_event(Event(pk=event.pk), None)) if early else (lambda: run_tick(event.pk, 2))
    placing = [lambda seat=seat: order(seat) for seat in seats]
    results = at_once(*placing[:15], closing, *placing[15:])
    del results[15]
    assert all(isinstance(result, Order | Refused) for result in results)
    assert event.orders.count() == 1 + sum(isinstance(result, Order) for result in results)
    assert set(endings(event)) == {("refused", "closed") if early else ("filled", "")}
    for question in event.questions:
        resolve(question, 1, by=None)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    audit_event(event)


ACTIONS = st.one_of(
    st.none(),
    st.tuples(st.integers(0, 1), st.sampled_from(["buy", "buy", "sell"]), st.sampled_from(["yes", "no"])),
)


@settings(max_examples=15)
@given(st.lists(ACTIONS, min_size=8, max_size=25), st.integers(0, 1))
def test_money_is_conserved_and_every_order_ends_once_whatever_people_do(actions, outcome):
    event, seats = make_open_event(bots_share=0.8, endowment_micros=2_000_000, min_trades=0)
    for action in actions:
        if action is None or event.orders.filter(state="queued").count() == 5:
            tick(event)
        else:
            order(seats[action[0]], *action[1:])
    close_event(event, by=None)
    for question in event.questions:
        resolve(question, outcome, by=None)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)

    audit_event(event)
    assert Trade.objects.filter(order__event=event).count() == event.orders.filter(state="filled").count()
    assert not event.orders.filter(state="queued").exists()
    for seat in seats:
        trades = Trade.objects.filter(wallet__seat=seat, market__question=event.paying_question)
        earned = sum(
            10**6 * each.shares * (each.contract == str(outcome)) - each.cost_micros for each in trades
        )
        paid = sum(
            PayLine.objects.filter(participant=seat.participant).values_list("amount_micros", flat=True)
        )
        assert paid % 10_000 == 0 and 0 <= paid - (22_000_000 + earned) < 10_000
