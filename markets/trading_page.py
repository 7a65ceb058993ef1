"""What the trading page's script needs to know, for real markets and for practice."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from markets.models import Event, Market, Question, StandingState
from markets.models.ledger import REFUSALS
from markets.stream.messages import STEPS_PER_LOG_UNIT

# How far, as a part of a share's value, the price may move between a click and its tick.
PRICE_TOLERANCE = 0.1


def page_context(event: Event, markets: Sequence[Market], liquidity: float) -> dict[str, Any]:
    tolerance_micros = round(PRICE_TOLERANCE * event.share_micros)
    settings = {
        "currency": event.study.currency,
        "share_micros": event.share_micros,
        "liquidity": liquidity,
        "min_trades": event.min_trades,
        "max_order_shares": event.max_order_shares,
        "tolerance_micros": tolerance_micros,
        "steps_per_log_unit": STEPS_PER_LOG_UNIT,
        "questions": {market.pk: _outcomes(market.question) for market in markets},
        "refusals": {code: str(reason) for code, reason in REFUSALS.items()},
        "standing_endings": {state.value: str(state.label) for state in StandingState},
        "text": _phrases(),
    }
    return {"event": event, "markets": markets, "settings": settings, "tolerance_micros": tolerance_micros}


def _outcomes(question: Question) -> dict[str, Any]:
    if question.is_claim:
        labels = [_("will not replicate"), _("will replicate")]
    else:
        labels = [_("no"), _("yes")] if question.is_yes_no else question.categories
    return {
        "kind": question.kind,
        "labels": labels,
        "edges": question.bin_edges,
        "is_log": question.bins.is_log,
        "unit": question.unit,
    }


def _phrases() -> dict[str, str]:
    return {
        "bought": _("Bought one “{contract}” share for {amount}."),
        "sold": _("Sold one “{contract}” share for {amount}."),
        "bought_many": _("Bought {shares} “{contract}” shares for {amount}."),
        "sold_many": _("Sold {shares} “{contract}” shares for {amount}."),
        "waiting": _("Order sent…"),
        "cancelled": _("The order was cancelled."),
        "live": _("Live"),
        "paused": _("Paused"),
        "stale": _("Prices are out of date. Reconnecting…"),
        "not_live": _("You cannot trade until the connection is back."),
        "is_paused": _("The researchers have paused trading. The clock has stopped too."),
        "closed": _("This market has closed early. You keep your cash and shares in it."),
        "closed_short": _("Closed"),
        "bad_size": _("Enter a whole number of shares, from 1 to {most}."),
        "progress": _("{done} of {needed} trades"),
        "qualified": _("Minimum reached"),
        "chart": _(
            "The forecast so far. It opened at {first} and is now {last}. Your trades are marked on it."
        ),
        "distribution": _(
            "The market's forecast: the middle is {median}, with an 80% chance of {low} to {high}."
        ),
        "either": _("{first} or {second}"),
        "between": _("{low} to under {high}"),
        "under": _("under {high}"),
        "or_more": _("{low} or more"),
        "any_value": _("any value"),
        "choose_range": _("Drag across the chart, or type the ends of a range."),
        "choose_category": _("Tick one or more answers."),
        "backwards": _("The range must end above where it starts."),
        "everything": _("That is certain to be right. Leave something out."),
        "select": _("Select"),
        "holding": _("{contract} (shares: {shares})"),
        "standing_started": _("Buying “{contract}”, one share a second, while it costs under {limit}."),
        "standing_progress": _("Shares bought: {shares}, for {spent} of {budget}."),
        "not_sent": _("That did not reach the server. Try again."),
        "practised": _("Well done. Go on to the quiz when you are ready."),
    }
