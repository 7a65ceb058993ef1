"""Setting and stopping a standing order. The tick fills it."""

from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.engine.contracts import complement, parse_contract
from markets.locks import lock_event
from markets.models import Event, EventState, Seat, StandingOrder, StandingState, Wallet
from markets.trading import MAX_LIMIT_MICROS, check_market_and_key
from studies.errors import Refused


@transaction.atomic
def set_standing_order(seat: Seat, fields: dict[str, Any]) -> StandingOrder:
    """Replace the seat's standing order in a market.

    `fields` are as a client sent them: `market`, `key`, `contract`, its `probability`, and `budget_micros`.
    Above the contract's price, the order buys the contract; below it, all the other outcomes.
    """
    market_id, key = check_market_and_key(fields)
    contract, probability, budget = (
        fields.get(name) for name in ("contract", "probability", "budget_micros")
    )
    if not isinstance(contract, str):
        raise Refused('A standing order needs a contract, such as "yes".')
    if not isinstance(probability, int | float) or not 0 < probability < 1:
        raise Refused(_("Give a probability above 0% and below 100%."))
    if type(budget) is not int or not 0 < budget <= MAX_LIMIT_MICROS:
        raise Refused(_("Give a spending limit above zero."))

    event = seat.event
    lock_event(event)
    wallets = Wallet.objects.filter(seat=seat, seat__is_active=True, market=market_id)
    wallet = wallets.select_related("market").first()
    if wallet is None:
        raise Refused(_("You cannot trade in that market."))
    market = wallet.market
    market.event = event
    belief = parse_contract(contract, len(market.shares))
    if earlier := wallet.standing_orders.filter(key=key).first():
        if (earlier.belief_contract, earlier.probability, earlier.budget_micros) != (
            belief,
            probability,
            budget,
        ):
            raise Refused(_("That key was already used for a different order."))
        return earlier
    if not event.allows_standing_orders:
        raise Refused(_("This event does not allow standing orders."))
    if event.state != EventState.OPEN:
        raise Refused(_("Trading is not open."))
    if market.closed_tick is not None:
        raise Refused(_("This market has closed."))

    is_cheap = market.book().price(belief) <= probability
    _stop(event, wallet_id=wallet.pk)
    return wallet.standing_orders.create(
        event=event,
        key=key,
        belief_contract=belief,
        probability=probability,
        budget_micros=budget,
        contract=belief if is_cheap else complement(belief, len(market.shares)),
        limit_micros=round((probability if is_cheap else 1 - probability) * event.share_micros),
        placed_at=timezone.now(),
    )


@transaction.atomic
def stop_standing_order(order: StandingOrder) -> None:
    """Stopping one that has already ended is harmless."""
    lock_event(order.event)
    _stop(order.event, pk=order.pk)
    order.refresh_from_db()


def _stop(event: Event, **which: int) -> None:
    active = event.standing_orders.filter(state=StandingState.ACTIVE, **which)
    active.update(state=StandingState.CANCELLED, ended_tick=event.tick)
