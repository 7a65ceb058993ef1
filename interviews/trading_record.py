"""A person's trades on each market's price path, for the interviewer to ask about."""

from collections import defaultdict
from dataclasses import dataclass
from itertools import groupby

from django.utils.text import Truncator
from django.utils.translation import gettext as _

from interviews.text.headings import clock_time
from markets.engine.contracts import NO, outcomes_in
from markets.history import price_paths
from markets.models import Market, Question, Resolution, Trade
from markets.models.questions import QuestionKind
from markets.resolving import revealed
from participants.models import Participant
from studies.money import Micros

WIDTH, HEIGHT = 400, 120


@dataclass(frozen=True)
class MarkedTrade:
    trade: Trade
    x: str
    y: str
    words: str

    @property
    def pushes_down(self) -> bool:
        return (self.trade.contract == NO) == (self.trade.shares > 0)

    @property
    def amount_micros(self) -> Micros:
        return abs(self.trade.cost_micros)


@dataclass(frozen=True)
class MarketRecord:
    market: Market
    outcome: Resolution | None
    path: str
    """The price, as an SVG path."""
    trades: list[MarkedTrade]

    @property
    def length(self) -> str:
        return clock_time(self.market.event.tick)


def trading_record(participant: Participant) -> list[MarketRecord]:
    traded = Market.objects.filter(wallets__seat__participant=participant, event__tick__gt=0)
    markets = list(traded.select_related("event", "question").order_by("event", "position"))
    trades = defaultdict(list)
    for trade in Trade.objects.filter(wallet__seat__participant=participant).order_by("number"):
        trades[trade.market_id].append(trade)
    outcomes = revealed(market.question for market in markets)
    records = []
    for event, group in groupby(markets, lambda market: market.event):
        paths = price_paths(of_event := list(group), event.tick)
        for market in of_event:
            marks = [
                MarkedTrade(x, *_point(x.tick, x.level, event.tick), _words(x, market.question))
                for x in trades[market.pk]
            ]
            points = [_point(tick, level, event.tick) for tick, level in paths[market.pk]]
            path = f"M0 {points[0][1]}" + "".join(f"H{x}V{y}" for x, y in points) + f"H{WIDTH}"
            records.append(MarketRecord(market, outcomes.get(market.question_id), path, marks))
    return records


def _words(trade: Trade, question: Question) -> str:
    phrase = _("Bought %(shares)d: %(outcome)s") if trade.shares > 0 else _("Sold %(shares)d: %(outcome)s")
    outcomes = outcomes_in(trade.contract).tolist()
    if question.kind == QuestionKind.NUMBER and "," not in trade.contract:
        labels = [question.range_label(outcomes[0], outcomes[-1])]
    else:
        labels = [question.outcome_label(outcome) for outcome in outcomes]
    return phrase % {"shares": abs(trade.shares), "outcome": Truncator(", ".join(labels)).chars(120)}


def _point(tick: int, level: float, last_tick: int) -> tuple[str, str]:
    return f"{WIDTH * tick / last_tick:.1f}", f"{HEIGHT * (1 - level):.1f}"
