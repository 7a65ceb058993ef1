"""The least and the most that an event can cost.

Money only moves between wallets and the market maker, and no wallet goes below zero. So in the drawn market
people can end with at most their own starting cash, all that the bots brought, and the market maker's greatest
loss, which is b·ln(1/p) shares for an opening price p.
"""

import math
from dataclasses import dataclass

from django.conf import settings
from django.db.models import Count, Q, Sum
from django.utils.module_loading import import_string

from markets.admission.models import entrance_of
from markets.engine.sizing import Sizing
from markets.lifecycle import sizing_for
from markets.models import Arm, Event, Question, Wallet
from participants.models import ParticipantKind
from studies.money import Micros, round_up, smallest_unit_micros

# The pilot study's events had 9 to 14 people.
PEOPLE_IF_UNKNOWN = 12


@dataclass(frozen=True)
class CostRange:
    people: int
    fees_micros: Micros
    endowments_micros: Micros
    bots_micros: Micros
    market_maker_micros: Micros
    rounding_micros: Micros

    @property
    def least_micros(self) -> Micros:
        """Everyone comes, and is paid the fee only."""
        return self.fees_micros

    @property
    def even_micros(self) -> Micros:
        """People as a whole neither gain nor lose."""
        return self.fees_micros + self.endowments_micros

    @property
    def most_micros(self) -> Micros:
        return self.even_micros + self.bots_micros + self.market_maker_micros + self.rounding_micros


def cost_range(event: Event, people: int | None = None) -> CostRange:
    """For `people`; by default for the places, the people expected or those who have joined, whichever is most."""
    is_bot, may_be_paid = (
        Q(participant__kind=ParticipantKind.BOT),
        Q(is_active=True) | Q(arrived_at__isnull=False),
    )
    seats = event.seats.filter(may_be_paid).aggregate(bots=Count("pk", is_bot), people=Count("pk", ~is_bot))
    if people is None:
        planned = max(entrance_of(event).places or 0, event.expected_people or 0)
        people = max(seats["people"], planned) or PEOPLE_IF_UNKNOWN
    if event.opened_at:
        liquidity, bots_micros = event.liquidity, _bots_cash_at_opening(event)
    else:
        sizing = sizing_for(event, people + seats["bots"])
        liquidity, bots_micros = sizing.liquidity, sizing.bots_cash_micros + _further_bots_cash(event, sizing)
    longest_odds = max((1 / _lowest_opening_price(question) for question in event.questions), default=1)
    loss_micros = math.ceil(liquidity * math.log(longest_odds) * event.share_micros) + 1
    currency = event.study.currency
    return CostRange(
        people=people,
        fees_micros=people * round_up(event.fee_micros, currency),
        endowments_micros=round_up(people * event.endowment_micros, currency),
        bots_micros=round_up(bots_micros + seats["bots"] * event.endowment_micros, currency),
        market_maker_micros=round_up(len(event.people_arms) * loss_micros, currency),
        rounding_micros=people * smallest_unit_micros(currency),
    )


def _lowest_opening_price(question: Question) -> float:
    return min(question.prior) / sum(question.prior) if question.prior else 1 / question.outcome_count


def _further_bots_cash(event: Event, sizing: Sizing) -> Micros:
    """A kind of trader whose money comes on top of the sizing's says so with `most_cash_micros`."""
    kinds = [import_string(path)() for path in settings.AUTOMATED_TRADERS.values()]
    return sum(kind.most_cash_micros(event, sizing) for kind in kinds if hasattr(kind, "most_cash_micros"))


def _bots_cash_at_opening(event: Event) -> Micros:
    wallets = Wallet.objects.filter(market__event=event, market__arm=Arm.HYBRID, seat=None).values("market")
    return max(wallets.annotate(cash=Sum("endowment_micros")).values_list("cash", flat=True), default=0)
