"""A participant's own practice markets: the real engine, with nobody else in them and no real money."""

from typing import Any

from django.db import transaction
from django.utils.translation import gettext as _

from markets.bins import even_edges
from markets.engine.contracts import parse_contract
from markets.engine.lmsr import Book
from markets.engine.matching import Fill, Pit, Purse
from markets.models import Event, EventState, Market, OrderState, Practice, Question, QuestionKind, Seat
from markets.specs import QuestionSpec
from markets.stream import messages
from markets.trading import check_size, order_request
from studies.errors import Refused

LIQUIDITY = 20.0
MAX_FILLS = 200


def _specs() -> list[QuestionSpec]:
    bag = _("A bag holds 7 green marbles, 2 red and 1 blue. One is drawn without looking.")
    return [
        QuestionSpec("marble", title=_("Will the marble be green?"), background=bag),
        QuestionSpec(
            "colour",
            QuestionKind.CATEGORY,
            _("Which colour will the marble be?"),
            background=bag,
            categories=[_("Green"), _("Red"), _("Blue")],
        ),
        QuestionSpec(
            "coins",
            QuestionKind.NUMBER,
            _("How many heads in 100 tosses of a coin?"),
            background=_("The coin is fair. Nineteen times in twenty, the count is between 40 and 60."),
            bin_edges=even_edges(30, 70, 20, is_log=False),
        ),
    ]


def practice_markets(event: Event) -> list[Market]:
    """A yes/no market, and one of each other kind that the event has. They are never saved."""
    kinds = {QuestionKind.YES_NO.value, *event.markets.values_list("question__kind", flat=True)}
    markets = []
    for number, spec in enumerate(_specs(), 1):
        if spec.kind in kinds:
            question = Question()
            question.set_spec(spec)
            markets.append(Market(pk=number, event=event, question=question, shares=[0] * spec.outcome_count))
    return markets


def has_bought_and_sold(practice: Practice) -> bool:
    return any(shares < 0 for *_, shares in practice.orders) or len(practice.orders) >= MAX_FILLS


class PracticeFloor:
    """The markets as a participant's practice fills have left them."""

    def __init__(self, event: Event, practice: Practice) -> None:
        self.practice = practice
        self.pits = {
            market.pk: Pit(Book(market.shares, LIQUIDITY, event.share_micros))
            for market in practice_markets(event)
        }
        self.purses = {pk: Purse(pk, event.endowment_micros) for pk in self.pits}
        self.fills = {
            key: (market, self.pits[market].fill(self.purses[market], contract, shares))
            for market, key, contract, shares in practice.orders
        }

    def news(self, *orders: dict[str, Any]) -> dict[str, Any]:
        """In the form of the socket's updates, so that the real trading page shows it."""
        count = len(self.practice.orders)
        return {
            "type": "update",
            **messages.clock(count, EventState.OPEN, count, 0),
            "markets": [messages.market(pk, pit.book) for pk, pit in self.pits.items()],
            "wallets": [messages.wallet(pk, purse) for pk, purse in self.purses.items()],
            "orders": list(orders),
            "is_practised": has_bought_and_sold(self.practice),
        }


@transaction.atomic
def trade_for_practice(seat: Seat, fields: dict[str, Any]) -> dict[str, Any]:
    """Fill an order at once, and return the news."""
    request = order_request(seat, fields)
    practice, _created = Practice.objects.select_for_update().get_or_create(seat=seat)
    floor = PracticeFloor(seat.event, practice)
    if request.key in floor.fills:
        market, fill = floor.fills[request.key]
        terms = (market, request.key, fill.contract, fill.shares)
        return floor.news(messages.order(*terms, OrderState.FILLED, "", fill.cost_micros))
    if request.market_id not in floor.pits:
        raise Refused(_("You cannot trade in that market."))
    if len(practice.orders) >= MAX_FILLS:
        raise Refused(_("That is plenty of practice. Go on to the quiz."))
    check_size(request.shares, seat.event.max_order_shares)
    pit = floor.pits[request.market_id]
    contract = parse_contract(request.contract, len(pit.book.shares))
    terms = (request.market_id, request.key, contract, request.shares)
    result = pit.fill_order(floor.purses[request.market_id], contract, request.shares, request.limit_micros)
    if not isinstance(result, Fill):
        return floor.news(messages.order(*terms, OrderState.REFUSED, result, None))
    practice.orders.append(terms)
    practice.save(update_fields=["orders"])
    return floor.news(messages.order(*terms, OrderState.FILLED, "", result.cost_micros))
