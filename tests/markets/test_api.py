import subprocess
import sys

import pytest
from django.core.management import call_command
from django.test import Client

from markets.api_tokens import add_api_bot, seat_token, staff_token
from markets.lifecycle import close_event, open_event
from markets.models import Event, Trade
from markets.resolving import resolve
from markets.seating import join_event
from markets.settlement import draw_paying_market, settle_event
from participants.models import PayLine
from studies.errors import Refused
from tests.building import (
    client_for,
    make_event,
    make_open_event,
    make_participant,
    make_staff,
    market_of,
    order,
    owner_of,
    tick,
)
from tests.requirements import ROOT

pytestmark = pytest.mark.django_db


def api(token):
    return Client(headers={"Authorization": f"Bearer {token}"})


def listed(client, resource):
    return client.get(f"/api/{resource}/").json()["results"]


def post_order(client, market, **fields):
    body = {"market": market.pk, "key": "a", "contract": "yes", "side": "buy", **fields}
    return client.post("/api/orders/", body, content_type="application/json")


def test_a_participant_trades_and_sees_only_their_own_arm_and_records():
    event, [seat, other] = make_open_event(allows_api=True)
    client, market = api(seat_token(seat)), market_of(seat)
    theirs = order(other)
    placed = post_order(client, market)
    assert (placed.status_code, placed.json()["state"]) == (202, "queued")
    cancelled = post_order(client, market, key="b").json()
    assert client.delete(f"/api/orders/{cancelled['id']}/").json()["state"] == "cancelled"
    tick(event)

    assert post_order(client, market).json()["state"] == "filled"
    assert [each["state"] for each in listed(client, "orders")] == ["filled", "cancelled"]
    assert [wallet["holdings"] for wallet in listed(client, "wallets")] == [{"1": 1}, {}]
    assert [trade["number"] for trade in listed(client, "trades")] == [2]
    assert [(each["arm"], each["forecast"]) for each in listed(client, "markets")] == [
        ("hybrid", pytest.approx(0.549834)),
        ("hybrid", None),
    ]
    assert listed(client, f"markets/{market.pk}/history") == [{"tick": 1, "price": pytest.approx(0.549834)}]
    twin = event.markets.filter(arm="bots").first()
    for hidden in (f"orders/{theirs.pk}", f"markets/{twin.pk}", f"markets/{twin.pk}/history"):
        assert client.get(f"/api/{hidden}/").status_code == 404
    assert client.get(f"/api/events/{event.pk}/statistics/").status_code == 403


@pytest.mark.parametrize("page", ["history", "token"])
def test_skipping_the_lobby_does_not_show_the_other_arm(page):
    event = make_event(has_humans_arm=True, allows_api=True)
    arms = set()
    for _ in range(2):
        seat = join_event(event, make_participant(event.study))
        client = client_for(seat.participant.user)
        if page == "history":
            seen = client.get(f"/e/{event.slug}/history/").json()["paths"]
        else:
            token = client.post(f"/e/{event.slug}/token/").context["token"]
            seen = [market["id"] for market in listed(api(token), "markets")]
        client.get(f"/e/{event.slug}/lobby/")
        assert set(map(int, seen)) == set(seat.wallets.values_list("market", flat=True))
        arms.add(event.seats.get(pk=seat.pk).arm)
    assert arms == {"hybrid", "humans"}


def test_a_participant_gets_a_token_only_while_the_event_allows():
    with pytest.raises(Refused, match="does not allow"):
        seat_token(make_open_event()[1][0])
    token = seat_token(make_open_event(allows_api=True)[1][0])
    Event.objects.update(allows_api=False)
    assert api(token).get("/api/events/").status_code == Client().get("/api/events/").status_code == 401


def test_an_outcome_appears_only_after_the_draw():
    event, [seat, _] = make_open_event(allows_api=True)
    client = api(seat_token(seat))
    resolve(event.questions[0], 1, by=None)
    assert listed(client, "markets")[0]["outcome"] is None
    close_event(event, by=None)
    draw_paying_market(event, by=None)
    assert listed(client, "markets")[0]["outcome"] == 1


def test_staff_read_their_own_study_for_as_long_as_they_hold_the_role():
    (event, [seat, _]), _ = make_open_event(min_trades=1), make_open_event()
    analyst = make_staff(event.study, "analyst")
    client = api(staff_token(event.study, analyst))
    order(seat)
    tick(event)
    assert [each["id"] for each in listed(client, "events")] == [event.pk]
    statistics = client.get(f"/api/events/{event.pk}/statistics/").json()
    assert (statistics["traders"], statistics["traders_at_minimum"], len(statistics["markets"])) == (2, 1, 4)
    assert post_order(client, market_of(seat)).status_code == 403
    analyst.staff_roles.all().delete()
    assert client.get("/api/events/").status_code == 401


@pytest.mark.parametrize(
    ("fields", "status"), [({"side": "hold"}, 400), ({"limit_micros": -1}, 400), ({"contract": "7"}, 409)]
)
def test_a_bad_order_is_refused_with_its_cause(fields, status):
    event, [seat, _] = make_open_event(allows_api=True)
    assert post_order(api(seat_token(seat)), market_of(seat), **fields).status_code == status
    assert not event.orders.exists()


def test_the_schema_is_served_and_valid(client, tmp_path):
    assert "/api/orders/" in client.get("/api/schema/").json()["paths"]
    call_command("spectacular", validate=True, fail_on_warn=True, file=tmp_path / "schema.yaml")


def test_the_example_bot_trades_is_marked_as_a_bot_and_is_never_paid(server):
    event = make_event(duration_ticks=8, min_trades=0)
    example = ROOT / "docs" / "example_bot.py"
    token = add_api_bot(event, by=owner_of(event.study))
    open_event(event, by=None)
    subprocess.run([sys.executable, example, server.url, token], check=True, timeout=60, capture_output=True)
    for question in event.questions:
        resolve(question, 1, by=None)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    assert set(Trade.objects.values_list("by_bot", "contract")) == {(True, "1")}
    assert not PayLine.objects.exists()
    assert len(example.read_text().splitlines()) <= 20
