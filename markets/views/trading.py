"""The trading page. Its numbers arrive over the socket."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from markets.history import price_paths
from markets.journey import SEES_PRICES, Step
from markets.models import Seat
from markets.models.ledger import REFUSALS
from markets.seating import arrive
from markets.views.access import at_step

# How far, as a part of a share's value, the price may move between a click and its tick.
PRICE_TOLERANCE = 0.1


@at_step(Step.TRADING)
def trade(request: HttpRequest, seat: Seat) -> HttpResponse:
    arrive(seat)
    event = seat.event
    tolerance_micros = round(PRICE_TOLERANCE * event.share_micros)
    settings = {
        "currency": event.study.currency,
        "share_micros": event.share_micros,
        "min_trades": event.min_trades,
        "tolerance_micros": tolerance_micros,
        "refusals": {code: str(reason) for code, reason in REFUSALS.items()},
        "text": {
            "contracts": [_("will not replicate"), _("will replicate")],
            "bought": _("Bought one “{contract}” share for {amount}."),
            "sold": _("Sold one “{contract}” share for {amount}."),
            "waiting": _("Order sent…"),
            "live": _("Live"),
            "paused": _("Paused"),
            "stale": _("Prices are out of date. Reconnecting…"),
            "progress": _("{done} of {needed} trades"),
            "qualified": _("Minimum reached"),
            "price": _("Will replicate"),
        },
    }
    markets = event.markets.filter(arm=seat.arm).select_related("question").order_by("position")
    context = {"event": event, "markets": markets, "settings": settings, "tolerance_micros": tolerance_micros}
    return render(request, "markets/journey/trade.html", context)


@at_step(SEES_PRICES)
def history(request: HttpRequest, seat: Seat) -> HttpResponse:
    return JsonResponse(price_paths(list(seat.event.markets.filter(arm=seat.arm)), seat.event.tick))
