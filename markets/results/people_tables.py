"""Tables about traders: activity, earnings, stated probabilities and pay."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from statistics import fmean, median
from typing import Any, NamedTuple

from django.utils.translation import gettext as _

from markets.engine.contracts import winning_shares
from markets.models import Arm
from markets.results.cells import NOTHING, decimal, money, yes_no
from markets.results.digest import Activity
from markets.results.market_tables import outcome_cell, price_of_yes
from markets.results.record import Case, Options, Record, WalletRecord
from participants.models import pseudonym
from studies.money import Micros
from studies.tables.formats import Sheet


class _LazyRows(Sequence[Any]):
    """A page formats only the rows that it shows."""

    def __init__(self, items: Sequence[Any], row_of: Callable[[Any], list[object]]) -> None:
        self.items, self.row_of = items, row_of

    def __len__(self) -> int:
        return len(self.items)

    def __getitem__(self, at: Any) -> Any:
        return (
            list(map(self.row_of, self.items[at])) if isinstance(at, slice) else self.row_of(self.items[at])
        )


class _Position(NamedTuple):
    case: Case
    arm: str
    wallet: WalletRecord

    @property
    def activity(self) -> Activity:
        return self.case.markets[self.arm].digest.activity.get(self.wallet.id, Activity())

    @property
    def belief(self) -> float | None:
        return self.case.beliefs.get(self.wallet.participant or 0)

    @property
    def price(self) -> float | None:
        return price_of_yes(self.case.markets[self.arm])

    @property
    def knew(self) -> bool:
        return self.wallet.participant in self.case.knew

    @property
    def profit_micros(self) -> Micros | None:
        if self.case.outcome is None:
            return None
        won = winning_shares(self.wallet.holdings, self.case.outcome) * self.case.event.share_micros
        return self.wallet.cash_micros + won - self.wallet.endowment_micros


def _traders(record: Record) -> list[list[_Position]]:
    """Each trader's positions in one event: people by number, then the bots."""
    found = defaultdict(list)
    for case in record.cases:
        for arm, market in case.markets.items():
            for wallet in market.wallets:
                key = (case.event.id, wallet.bot_kind, wallet.participant or 0, arm)
                found[key].append(_Position(case, arm, wallet))
    return [found[key] for key in sorted(found)]


def _who(record: Record, position: _Position) -> list[object]:
    number = position.wallet.participant
    name = (
        _("Bots (%s)") % position.wallet.bot_kind
        if number is None
        else pseudonym(number, record.kinds[number])
    )
    return [position.case.event.name, name, str(Arm(position.arm).label)]


def _knew_note() -> str:
    return _("Knew: they said afterwards that they already knew a result.")


def traders_table(record: Record, options: Options) -> Sheet | None:
    def row(positions: list[_Position]) -> list[object]:
        trades, bought, sold, _towards = map(sum, zip(*(each.activity for each in positions), strict=True))
        profits = [profit for each in positions if (profit := each.profit_micros) is not None]
        first = positions[0]
        return [
            *_who(record, first),
            *(sum(each.activity.trades > 0 for each in positions), trades, bought, sold),
            money(sum(profits) if profits else None, record.currency),
            money(first.case.event.pay_micros.get(first.wallet.participant or 0), record.currency),
            ", ".join(each.case.question.key for each in positions if each.knew),
        ]

    header = [_("Event"), _("Trader"), _("Arm"), _("Markets traded"), _("Trades"), _("Shares bought")]
    header += [_("Shares sold"), _("Profit"), _("Pay"), _("Knew")]
    notes = [
        _("Profit is over all resolved markets. Pay is the fee and the drawn market alone."),
        _knew_note(),
    ]
    return Sheet(_("Activity and earnings"), header, _LazyRows(_traders(record), row), notes)


def _with_beliefs(record: Record) -> list[list[_Position]]:
    stated = ([each for each in positions if each.belief is not None] for positions in _traders(record))
    return [positions for positions in stated if positions]


def _towards_note() -> str:
    return _("A trade is towards a belief if it moves the price in the direction of that probability.")


def believers_table(record: Record, options: Options) -> Sheet | None:
    def row(positions: list[_Position]) -> list[object]:
        errors = [
            ((belief - outcome) ** 2, (price - outcome) ** 2)
            for each in positions
            if (belief := each.belief) is not None
            and (price := each.price) is not None
            and (outcome := each.case.outcome) is not None
        ]
        briers = [decimal(fmean(each)) for each in zip(*errors, strict=True)] or [NOTHING, NOTHING]
        trades = sum(each.activity.trades for each in positions)
        towards = sum(each.activity.towards_belief for each in positions)
        verdict = yes_no(2 * towards > trades if trades else None)
        knew = yes_no(any(each.knew for each in positions) or None)
        return [*_who(record, positions[0]), len(errors), *briers, trades, towards, verdict, knew]

    if not (people := _with_beliefs(record)):
        return None
    header = [_("Event"), _("Trader"), _("Arm"), _("Questions scored"), _("Own Brier"), _("Market's Brier")]
    header += [_("Trades"), _("Towards belief"), _("Mostly towards"), _("Knew")]
    notes = [
        _(
            "Probabilities stated before trading, beside the close of the person's own arm on the same questions."
        ),
        _towards_note(),
        _knew_note(),
    ]
    return Sheet(_("Stated probabilities, by person"), header, _LazyRows(people, row), notes)


def beliefs_table(record: Record, options: Options) -> Sheet | None:
    def row(each: _Position) -> list[object]:
        outcome, forecasts = each.case.outcome, (each.belief, each.price)
        errors = [None if value is None or outcome is None else abs(value - outcome) for value in forecasts]
        return [
            *_who(record, each),
            *(each.case.question.key, outcome_cell(each.case), *map(decimal, [*forecasts, *errors])),
            *(each.activity.trades, each.activity.towards_belief, yes_no(each.knew or None)),
        ]

    if not (positions := [each for person in _with_beliefs(record) for each in person]):
        return None
    header = [_("Event"), _("Trader"), _("Arm"), _("Question"), _("Outcome"), _("Stated"), _("Closing price")]
    header += [_("Own error"), _("Market's error"), _("Trades"), _("Towards belief"), _("Knew")]
    notes = [_towards_note(), _knew_note()]
    return Sheet(_("Stated probabilities, by question"), header, _LazyRows(positions, row), notes)


def pay_table(record: Record, options: Options) -> Sheet | None:
    def row(name: str, amounts: list[Micros], is_settled: bool) -> list[object]:
        figures = [measure(amounts) if amounts else None for measure in (fmean, median, min, max, sum)]
        return [name, len(amounts), *(money(each, record.currency) for each in figures), yes_no(is_settled)]

    events = record.events
    rows = [row(event.name, list(event.pay_micros.values()), event.is_settled) for event in events]
    if len(events) > 1:
        amounts = [amount for event in events for amount in event.pay_micros.values()]
        rows.append(row(_("All events"), amounts, all(event.is_settled for event in events)))
    header = [
        _("Event"),
        _("People"),
        _("Mean"),
        _("Median"),
        _("Least"),
        _("Most"),
        _("Total"),
        _("Settled"),
    ]
    notes = [
        _("In %s, for each person in each event. Until it is settled, only the fee is owed.")
        % record.currency
    ]
    return Sheet(_("Pay"), header, rows, notes)
