import json
from contextlib import ExitStack

import pytest
from django.contrib.sessions.models import Session
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from markets.models import Seat
from markets.seating import join_event
from participants.enrolment import enrol
from tests.building import client_for, make_open_event, make_user, market_of, order, tick


def socket_for(server, event, user, origin=None):
    cookie = {"Cookie": f"sessionid={client_for(user).session.session_key}"} if user else {}
    address = f"ws{server.url.removeprefix('http')}/ws/e/{event.slug}/"
    return connect(address, origin=origin or server.url, additional_headers=cookie, proxy=None)


def until(socket, wanted):
    heard = [json.loads(socket.recv(10))]
    while not wanted(heard[-1]):
        heard.append(json.loads(socket.recv(10)))
    return heard


def test_the_socket_from_joining_mid_event_to_a_fill(server):
    event, [seat, other] = make_open_event(duration_ticks=600, bots_share=0.5)
    order(seat, contract="no")
    tick(event)
    market = market_of(seat)

    unsigned = join_event(event, enrol(event.study, make_user())).participant.user
    for user, origin in (
        (None, None),
        (make_user(), None),
        (unsigned, None),
        (seat.participant.user, "http://x.test"),
    ):
        with pytest.raises(InvalidStatus, match="403"):
            socket_for(server, event, user, origin).__enter__()

    with (
        socket_for(server, event, seat.participant.user) as mine,
        socket_for(server, event, other.participant.user) as theirs,
    ):
        first = json.loads(mine.recv(10))
        assert first["type"] == "snapshot" and 0 < first["ticks_left"] < 600
        assert first["wallets"][0]["holdings"] == {"0": 1}
        assert 0 < first["markets"][0]["level"] < 1

        for bad in ("{", "[]", json.dumps({"type": "order", "key": "bad", "market": "x"})):
            mine.send(bad)
        request = {"type": "order", "key": "a", "market": market.pk, "contract": "yes", "side": "buy"}
        mine.send(json.dumps(request))
        heard = until(mine, lambda message: message["type"] == "accepted")
        assert event.orders.filter(key="a").exists()
        assert [each["type"] for each in heard if each["type"] != "update"] == [
            "error",
            "error",
            "rejected",
            "accepted",
        ]
        if not any("orders" in each for each in heard):
            heard += until(mine, lambda message: "orders" in message)
        [fill] = [each for each in heard if "orders" in each]
        assert (fill["orders"][0]["state"], fill["wallets"][0]["holdings"]) == ("filled", {"0": 1, "1": 1})

        overheard = until(theirs, lambda message: message["revision"] >= fill["revision"])[1:]
        assert not any("orders" in each or "wallets" in each for each in overheard)
        hybrid = set(event.markets.filter(arm="hybrid").values_list("pk", flat=True))
        assert {quotes["id"] for each in heard + overheard for quotes in each.get("markets", [])} <= hybrid


def test_signing_out_being_removed_and_flooding_each_close_the_socket(server):
    event, seats = make_open_event(traders=4, duration_ticks=600)
    with ExitStack() as stack:
        signed_out = stack.enter_context(socket_for(server, event, seats[0].participant.user))
        Session.objects.all().delete()
        removed, flooding, good = (
            stack.enter_context(socket_for(server, event, seat.participant.user)) for seat in seats[1:]
        )
        Seat.objects.filter(pk=seats[1].pk).update(is_active=False)
        for socket, code in ((signed_out, 4403), (removed, 4403), (flooding, 4429)):
            with pytest.raises(ConnectionClosed, match=str(code)):
                for _ in range(150 if socket is flooding else 0):
                    socket.send('{"type": "ping"}')
                until(socket, lambda message: message.get("tick", 0) > 30)
        good.send('{"type": "ping"}')
        assert until(good, lambda message: message["type"] == "pong")
