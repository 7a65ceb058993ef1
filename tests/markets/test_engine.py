import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from markets.engine.contracts import NO, YES, outcomes_in, parse_contract, winning_shares
from markets.engine.lmsr import Book
from markets.engine.matching import Fill, Pit, Purse, Refusal
from markets.engine.sampling import Sampler
from studies.errors import Refused

LIQUIDITY = st.floats(1, 5000)
CONTRACTS = st.sampled_from(["0", "1", "4", "0-2", "1,3", "2-4"])


def test_the_first_share_costs_what_the_formula_says():
    assert Book([0, 0], 100).quote(YES, 1) == pytest.approx(
        1e6 * 100 * math.log((math.exp(0.01) + 1) / 2), abs=1
    )


def test_a_set_of_outcomes_is_priced_as_their_sum():
    book = Book([0, 0, 0], 10, prior=[0.2, 0.3, 0.5])
    assert book.price("0,2") == pytest.approx(0.7)


@given(LIQUIDITY, st.lists(st.tuples(CONTRACTS, st.integers(1, 50)), max_size=30), st.randoms())
def test_buying_then_selling_in_any_order_costs_exactly_nothing(liquidity, purchases, random):
    book = Book([0] * 5, liquidity)
    paid = sum(book.trade(contract, shares) for contract, shares in purchases)
    random.shuffle(purchases)
    assert paid + sum(book.trade(contract, -shares) for contract, shares in purchases) == 0


@given(
    LIQUIDITY, st.lists(st.tuples(st.integers(0, 2), CONTRACTS, st.sampled_from([1, 1, 3, -1])), max_size=80)
)
def test_no_wallet_goes_below_zero_and_the_market_makers_loss_is_bounded(liquidity, orders):
    pit, purses = Pit(Book([0] * 5, liquidity)), [Purse(number, 3_000_000) for number in range(3)]
    for trader, contract, shares in orders:
        quoted = pit.book.quote(contract, shares)
        result = pit.fill_order(purses[trader], contract, shares)
        assert not isinstance(result, Fill) or result.cost_micros == quoted
        assert purses[trader].cash_micros >= 0 and min(purses[trader].holdings.values(), default=1) > 0
    assert sum(pit.book.prices) == pytest.approx(1)
    for outcome in range(5):
        paid_out = sum(
            purse.cash_micros + 10**6 * winning_shares(purse.holdings, outcome) for purse in purses
        )
        assert paid_out - 9_000_000 <= 1e6 * liquidity * math.log(5) + 1


def test_prices_stay_finite_when_one_side_is_bought_far_past_overflow():
    book = Book([0, 0], 1)
    paid = sum(book.trade(YES, 1) for _ in range(900))
    assert book.prices == [0, 1]
    assert paid + sum(book.trade(YES, -1) for _ in range(900)) == 0


def test_a_limit_holds_for_buying_and_for_selling():
    pit, purse = Pit(Book([0, 0], 100)), Purse(1, 10**7, {NO: 1})
    assert pit.fill_order(purse, YES, 1, 500_000) == Refusal.LIMIT
    assert pit.fill_order(purse, NO, -1, 500_000) == Refusal.LIMIT
    assert pit.fill_order(purse, NO, -1, 490_000).shares == -1


@given(st.sets(st.integers(0, 19), min_size=1, max_size=19), st.randoms())
def test_a_contract_has_one_spelling(outcomes, random):
    listed = random.sample(sorted(outcomes), len(outcomes))
    contract = parse_contract(",".join(map(str, listed)), 20)
    assert outcomes_in(contract).tolist() == sorted(outcomes)
    assert parse_contract(contract, 20) == contract


@pytest.mark.parametrize("text", ["", "maybe", "2", "1-0", "0,1", "-1", "١"])
def test_a_contract_that_makes_no_sense_is_refused(text):
    with pytest.raises(Refused):
        parse_contract(text, 2)


def test_sampling_depends_on_the_seed_and_tick_alone():
    in_order = Sampler(7, 200, 0.05)
    picks = [in_order.at(tick) for tick in range(2000)]
    assert [Sampler(7, 200, 0.05).at(tick) for tick in (1999, 3, 700)] == [picks[1999], picks[3], picks[700]]
    assert picks[3] != Sampler(8, 200, 0.05).at(3)
    assert sum(map(len, picks)) / 2000 == pytest.approx(10, rel=0.03)
