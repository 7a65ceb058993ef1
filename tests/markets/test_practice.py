import pytest

from markets.journey import Step, current_step
from markets.models import Order, Practice, Trade
from markets.seating import join_event
from tests.building import client_for, make_event, make_participant

pytestmark = pytest.mark.django_db

RIGHT = {"payoff": 1, "direction": 1, "draw": 2, "minimum": 0}


@pytest.fixture
def seat():
    event = make_event(requires_practice=True)
    return join_event(event, make_participant(event.study))


def trade(client, seat, side, key, **fields):
    body = {"market": 1, "key": key, "contract": "1", "side": side, **fields}
    return client.post(f"{seat.event.join_url}practice/orders/", body, content_type="application/json").json()


def test_real_money_comes_after_a_purchase_a_sale_and_the_quiz(seat):
    client, base = client_for(seat.participant.user), seat.event.join_url
    assert "How trading works" in client.get(f"{base}lobby/", follow=True).text
    assert client.post(f"{base}practice/quiz/", RIGHT).url == f"{base}practice/market/"
    trade(client, seat, "buy", "a")
    assert trade(client, seat, "buy", "a")["wallets"][0]["holdings"] == {"1": 1}
    assert trade(client, seat, "sell", "b")["wallets"][0]["cash_micros"] == 25_000_000

    reply = client.post(f"{base}practice/quiz/", RIGHT | {"draw": 0})
    assert "One market is drawn at random" in reply.text and current_step(seat) == Step.PRACTICE
    assert client.post(f"{base}practice/quiz/", RIGHT).url == f"{base}lobby/"
    assert list(Practice.objects.values_list("quiz_attempts", "first_mistakes")) == [(2, ["draw"])]
    assert not Order.objects.exists() and not Trade.objects.exists()


def test_practice_refuses_what_the_real_market_would(seat):
    client = client_for(seat.participant.user)
    assert trade(client, seat, "sell", "a")["orders"][0]["reason"] == "shares"
    for bad in ({"shares": 2}, {"market": 3}, {"contract": "7"}, {"key": None}):
        assert trade(client, seat, **{"side": "buy", "key": "b", **bad})["type"] == "rejected"
