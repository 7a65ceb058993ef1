import math

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from markets.api_tokens import seat_token
from markets.audit import audit_event
from markets.engine.replay import Difference
from markets.lifecycle import close_event
from markets.models import StandingOrder
from markets.seating import remove_seat
from markets.standing.placing import set_standing_order
from markets.stream import messages
from markets.stream.snapshots import read_snapshots
from markets.ticking import run_tick
from studies.errors import Refused
from tests.building import client_for, make_open_event, market_of, order, tick, wallet_of
from tests.markets.test_api import api
from tests.questions import make_number_question, open_event_on

pytestmark = pytest.mark.django_db


def stand(seat, probability, budget_micros=25_000_000, **fields):
    terms = {"market": market_of(seat).pk, "key": f"s{probability}", "contract": "yes", **fields}
    return set_standing_order(seat, {"probability": probability, "budget_micros": budget_micros, **terms})


def open_event(**fields):
    return make_open_event(allows_standing_orders=True, **fields)


@pytest.mark.parametrize(("probability", "contract"), [(0.7, "1"), (0.3, "0")])
def test_it_buys_one_share_a_tick_until_the_price_reaches_the_number(probability, contract):
    event, [seat, _] = open_event()
    stand(seat, probability)
    tick(event, 3)
    assert wallet_of(seat).holdings == {contract: 3}
    tick(event, 12)
    assert wallet_of(seat).holdings == {contract: round(event.liquidity * math.log(0.7 / 0.3))}
    assert StandingOrder.objects.get().state == "reached"
    audit_event(event)


def test_it_stops_within_its_spending_limit():
    event, [seat, _] = open_event()
    stand(seat, 0.95, budget_micros=2_000_000)
    tick(event, 6)
    ended = StandingOrder.objects.get()
    assert (ended.state, ended.shares, ended.ended_tick) == ("limit", 3, 4)
    assert 23_000_000 < wallet_of(seat).cash_micros == 25_000_000 - ended.spent_micros


def test_an_owner_who_has_since_spent_the_cash_stays_above_zero_and_is_told(monkeypatch):
    event, [seat, _] = open_event(endowment_micros=2_000_000, max_order_shares=5)
    sent = []
    monkeypatch.setattr("markets.ticking.publish_on_commit", sent.append)
    stand(seat, 0.95, budget_micros=2_000_000)
    tick(event)
    order(seat, shares=2)
    tick(event)
    assert wallet_of(seat).holdings == {"1": 3} and 0 <= wallet_of(seat).cash_micros < 500_000
    assert '"state":"cash"' in messages.part_for(sent[1], "hybrid", str(seat.pk))
    assert "standing" not in messages.part_for(sent[1], "hybrid", "0")
    assert [each["state"] for each in read_snapshots([seat])[0]["standing"]] == ["cash"]
    audit_event(event)


def test_a_new_one_replaces_the_old_and_a_retry_changes_nothing():
    event, [seat, other] = open_event()
    first = stand(seat, 0.7)
    stand(seat, 0.8)
    assert stand(seat, 0.7) == first
    with pytest.raises(Refused, match="different order"):
        stand(seat, 0.7, budget_micros=1)
    stand(other, 0.9)
    remove_seat(other)
    tick(event)
    close_event(event, by=None)
    endings = StandingOrder.objects.order_by("pk").values_list("state", "shares")
    assert list(endings) == [("cancelled", 0), ("closed", 1), ("cancelled", 0)]
    audit_event(event)


def test_it_needs_the_events_setting_and_sensible_terms():
    with pytest.raises(Refused, match="does not allow"):
        stand(make_open_event(1)[1][0], 0.7)
    _, [seat] = open_event(traders=1)
    for probability, budget in [(0, 1), (1, 1), (math.nan, 1), ("0.5", 1), (0.5, 0), (0.5, 1.5)]:
        with pytest.raises(Refused, match="Give a"):
            stand(seat, probability, budget)


def test_the_bots_replay_beside_it_and_the_audit_notices_a_changed_one():
    event, [seat, _] = open_event(bots_share=0.5)
    stand(seat, 0.99)
    tick(event, 20)
    assert market_of(seat).bot_trades and market_of(seat).human_trades
    audit_event(event)
    StandingOrder.objects.update(budget_micros=1)
    with pytest.raises(Difference, match="standing order"):
        audit_event(event)


def test_a_quiet_tick_is_still_three_queries():
    event, _ = open_event()
    tick(event)
    with CaptureQueriesContext(connection) as queries:
        run_tick(event.pk, 2)
    assert sum("SAVEPOINT" not in query["sql"] for query in queries) == 3


def test_the_page_starts_and_stops_one_and_gets_its_own_trades_only():
    event, [seat, other] = open_event()
    client, market = client_for(seat.participant.user), market_of(seat).pk
    fields = {"market": market, "key": "a", "contract": "1", "percent": "20", "budget_micros": "5"}
    assert client.post(f"{event.join_url}standing/", fields | {"percent": "x"}).status_code == 409
    started = client.post(f"{event.join_url}standing/", fields).json()
    assert (started["contract"], started["limit_micros"], started["budget_micros"]) == (
        "0",
        800_000,
        5_000_000,
    )
    order(other)
    tick(event)
    stop = f"{event.join_url}standing/stop/"
    assert client_for(other.participant.user).post(stop, {"market": market}).status_code == 404
    assert client.post(stop, {"market": market}).json()["state"] == "cancelled"
    assert client.get(f"{event.join_url}history/").json()["trades"] == {str(market): [[1, 0.5, "0", 1]]}


def test_the_api_sets_one_on_a_range():
    event, [seat] = open_event_on(make_number_question, 1, allows_api=True, allows_standing_orders=True)
    client = api(seat_token(seat))
    body = {
        "market": market_of(seat).pk,
        "key": "a",
        "low": 5,
        "high": 15,
        "probability": 0.1,
        "budget_micros": 10**7,
    }
    placed = client.post("/api/standing-orders/", body, content_type="application/json").json()
    tick(event, 2)
    stopped = client.delete(f"/api/standing-orders/{placed['id']}/").json()
    assert (stopped["state"], wallet_of(seat).holdings) == ("cancelled", {"0-5,16-21": 2})
