"""Markets on numbers and categories, and orders of many shares."""

import base64
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from markets.api_tokens import seat_token
from markets.audit import audit_event
from markets.bins import Bins, even_edges
from markets.engine.contracts import complement, outcomes_in, parse_contract, winning_shares
from markets.engine.lmsr import Book
from markets.engine.matching import Fill, Pit, Purse
from markets.history import prices_at
from markets.lifecycle import close_event
from markets.models import PricePoint
from markets.resolving import resolve
from markets.settlement import draw_paying_market, settle_event
from markets.specs import QuestionSpec
from markets.stream import messages
from markets.survey_items import survey_items
from markets.trading import OrderRequest, place_orders
from participants.models import PayLine
from studies.errors import Refused
from tests.building import client_for, make_questions, market_of, order, tick, wallet_of
from tests.markets.test_api import api
from tests.questions import make_category_question, make_number_question, make_question, open_event_on

RANGES = st.lists(st.integers(0, 6), min_size=2, max_size=2).map(lambda ends: f"{min(ends)}-{max(ends)}")


def test_bins_have_open_ends_and_hold_their_lower_edge():
    bins = Bins(even_edges(0, 1, 10, is_log=False))
    assert [bins.index_of(value) for value in (-5, 0, 0.3, 0.39, 0.999, 1)] == [0, 1, 4, 4, 10, 11]
    assert (bins.between(0.3, 0.5), bins.between(None, 0), bins.between(1, None)) == (
        (4, 5),
        (0, 0),
        (11, 11),
    )
    assert even_edges(1, 1000, 3, is_log=True) == [1, 10, 100, 1000]


def test_even_bins_can_have_an_edge_at_zero():
    assert even_edges(-0.2, 1, 12, is_log=False) == [tenths / 10 for tenths in range(-2, 11)]


@given(st.floats(1e-3, 1e6), st.floats(1.01, 1e4), st.integers(1, 1000), st.booleans())
def test_rounded_edges_still_rise_and_keep_their_ends(low, ratio, count, is_log):
    edges = even_edges(low, low * ratio, count, is_log)
    Bins(edges, is_log).check()
    assert (edges[0], edges[-1], len(edges)) == (low, low * ratio, count + 1)


def test_an_interval_as_a_prior_holds_about_nine_tenths_and_nothing_opens_near_zero():
    edges = even_edges(0, 40, 40, is_log=False)
    prior = QuestionSpec("q", "number", bin_edges=edges, prior_text="10 to 20").prior
    assert sum(prior[11:21]) == pytest.approx(0.9, abs=0.012)
    assert min(prior) > 0.019 / 42 and sum(prior) == pytest.approx(1)


@given(st.lists(st.tuples(RANGES, st.sampled_from([1, 2, 5, -1, -1, -3])), max_size=40))
def test_any_range_that_is_held_can_be_sold_and_no_other(orders):
    pit, purse, held = Pit(Book([0] * 8, 30)), Purse(1, 10**9), np.zeros(8, dtype=int)
    for text, shares in orders:
        contract = parse_contract(text, 8)
        is_covered = (held[outcomes_in(contract)] + shares >= 0).all()
        assert isinstance(pit.fill_order(purse, contract, shares), Fill) == is_covered
        held[outcomes_in(contract)] += shares * is_covered
        assert [winning_shares(purse.holdings, outcome) for outcome in range(8)] == held.tolist()


def test_a_contract_and_its_complement_cover_each_outcome_once():
    assert [complement(each, 10) for each in ("0", "3-5", "0-1,4,9")] == ["1-9", "0-2,6-9", "2-3,5-8"]


def test_a_range_opens_at_its_prior_and_is_paid_on_the_true_value(db):
    event, [seat, other] = open_event_on(
        make_number_question,
        question={"low": 0, "high": 2, "bins": 2, "prior_text": "1; 2; 3; 4"},
        max_order_shares=10,
        min_trades=1,
    )
    order(seat, contract="1-2", shares=10)
    order(other, contract="3", shares=4)
    tick(event)
    b = event.liquidity
    cost = 1e6 * b * math.log(0.5 + 0.5 * math.exp(10 / b))
    assert 25e6 - wallet_of(seat).cash_micros == pytest.approx(cost, abs=1)
    order(seat, "sell", "2", shares=3)
    tick(event)
    assert wallet_of(seat).holdings == {"1": 10, "2": 7}
    weights = np.array([1, 2, 3, 4]) * np.exp(np.array([0, 10, 10, 4]) / b)
    at_one, at_opening = prices_at(market_of(seat), [1, 0])
    assert (at_one, at_opening) == (
        pytest.approx(weights / weights.sum()),
        pytest.approx([0.1, 0.2, 0.3, 0.4]),
    )

    close_event(event, by=None)
    resolve(event.questions[0], None, by=None, value=1.0)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    audit_event(event)
    paid = PayLine.objects.filter(kind="shares").values_list("participant", "amount_micros")
    assert dict(paid) == {seat.participant_id: 7_000_000, other.participant_id: 0}
    assert "1 °C (1 to under 2 °C)" in client_for(seat.participant.user).get(event.join_url, follow=True).text


@pytest.mark.parametrize(
    ("shares", "cause"), [(11, "at most 10"), (0, "1 or more"), (1.5, "whole"), (10**30, "at most")]
)
def test_an_order_of_the_wrong_size_is_refused(db, shares, cause):
    _, [seat] = open_event_on(make_question, 1, max_order_shares=10)
    with pytest.raises(Refused, match=cause):
        order(seat, shares=shares)


def test_a_thousand_bins_cost_under_5_kb_and_one_stored_number_a_tick(db, monkeypatch):
    event, seats = open_event_on(make_number_question, 40, question={"bins": 1000}, max_order_shares=20)
    market, random, sent = market_of(seats[0]), np.random.default_rng(0), []
    monkeypatch.setattr("markets.ticking.publish_on_commit", sent.append)
    requests = [
        OrderRequest(event.pk, seat.pk, market.pk, f"order-{n}", f"{first}-{first + 80}", 20, 10**6)
        for seat in seats
        for n, first in enumerate(random.integers(0, 900, 5))
    ]
    assert place_orders(requests) == [None] * 200
    tick(event)
    market.refresh_from_db()
    assert market.human_trades == 200 and PricePoint.objects.count() == 1
    assert max(len(messages.part_for(sent[0], "hybrid", str(seat.pk))) for seat in seats) < 5000
    packed = base64.b64decode(messages.market(market.pk, market.book())["log_prices"])
    assert np.exp(np.frombuffer(packed, "<u2") / -2048) == pytest.approx(market.book().prices, rel=2.5e-4)
    audit_event(event)


def test_the_api_quotes_buys_and_sells_a_range_by_its_ends(db):
    event, [seat] = open_event_on(make_number_question, 1, allows_api=True, max_order_shares=10)
    client, market = api(seat_token(seat)), market_of(seat).pk

    def post(**fields):
        body = {"market": market, "key": str(fields), "side": "buy", **fields}
        return client.post("/api/orders/", body, content_type="application/json")

    quote = client.get(f"/api/markets/{market}/quote/?low=10&high=15&shares=10").json()
    assert (quote["contract"], quote["price"], quote["pays_micros"]) == (
        "11-15",
        pytest.approx(5 / 22),
        10**7,
    )
    assert post(low=10, high=15, shares=10).status_code == 202
    tick(event)
    assert client.get("/api/orders/").json()["results"][0]["cost_micros"] == quote["buy_micros"]
    post(low=12, high=15, shares=10, side="sell")
    post(low=19)
    tick(event)
    assert wallet_of(seat).holdings == {"11-12": 10, "20-21": 1}
    shown = client.get(f"/api/markets/{market}/").json()
    assert (shown["kind"], len(shown["bin_edges"]), shown["forecast"], shown["value"]) == (
        "number",
        21,
        None,
        None,
    )
    assert client.get(f"/api/markets/{market}/prices/?tick=9").json() == {
        "tick": 2,
        "prices": shown["prices"],
    }
    assert "the nearest is 10" in post(low=10.2).json()["detail"]
    assert [post(**bad).status_code for bad in ({}, {"low": 1, "contract": "1"}, {"low": 5, "high": 5})] == [
        409
    ] * 3


def test_the_bots_trade_claims_only_and_the_page_says_so(db):
    kinds = [make_question, make_category_question, make_number_question]
    event, [seat] = open_event_on(lambda study: make_questions(study, 1)[0], 1, also=kinds, bots_share=0.5)
    with_bots = event.markets.filter(wallets__bot_kind__gt="")
    assert set(with_bots.values_list("question__kind", flat=True)) == {"claim"}
    client = client_for(seat.participant.user)
    assert client.get(event.join_url, follow=True).text.count("stay out of this market") == 3
    event.seats.update(briefing="consent")
    assert "stay out" not in client.get(event.join_url, follow=True).text
    assert [item["proposition"] for item in survey_items(event)[1:]] == [
        "the answer will be yes",
        "the answer will be “Red”",
        "the value will be 10 °C or more",
    ]
    assert "replicat" not in client.get(f"{event.join_url}questions/3/").text
