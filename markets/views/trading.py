"""The trading page. Its numbers arrive over the socket."""

from django import forms
from django.db.models import Exists, OuterRef
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from markets.history import own_trades, price_paths
from markets.journey import SEES_PRICES, Step
from markets.models import Seat, StandingOrder, Wallet
from markets.seating import arrive
from markets.standing.placing import set_standing_order, stop_standing_order
from markets.stream import messages
from markets.trading_page import page_context
from markets.views.access import at_step
from studies.errors import Refused
from studies.forms import MoneyField


@at_step(Step.TRADING)
def trade(request: HttpRequest, seat: Seat) -> HttpResponse:
    arrive(seat)
    event = seat.event
    markets = event.markets.filter(arm=seat.arm).select_related("question").order_by("position")
    has_bots = Exists(Wallet.objects.filter(market=OuterRef("pk"), seat=None))
    context = page_context(event, list(markets.annotate(has_bots=has_bots)), event.liquidity)
    context["names_absent_bots"] = seat.hears_of_bots and event.bots_share > 0
    return render(request, "markets/journey/trade.html", context)


@at_step(SEES_PRICES)
def history(request: HttpRequest, seat: Seat) -> HttpResponse:
    arrive(seat)  # The arm is drawn on arrival.
    markets = list(seat.event.markets.filter(arm=seat.arm))
    return JsonResponse({"paths": price_paths(markets, seat.event.tick), "trades": own_trades(seat)})


class _StandingForm(forms.Form):
    market = forms.IntegerField()
    key = forms.CharField()
    contract = forms.CharField()
    percent = forms.FloatField()
    budget_micros = MoneyField()


def _standing_news(order: StandingOrder) -> JsonResponse:
    row = StandingOrder.objects.values_list(*messages.STANDING_FIELDS).get(pk=order.pk)
    return JsonResponse(messages.standing(*row))


@at_step(Step.TRADING)
@require_POST
def start_standing(request: HttpRequest, seat: Seat) -> HttpResponse:
    form = _StandingForm(request.POST)
    try:
        if not form.is_valid():
            raise Refused(_("Give your probability and a spending limit, as numbers."))
        fields = form.cleaned_data | {"probability": form.cleaned_data["percent"] / 100}
        return _standing_news(set_standing_order(seat, fields))
    except Refused as refusal:
        return JsonResponse({"message": str(refusal)}, status=409)


@at_step(Step.TRADING)
@require_POST
def stop_standing(request: HttpRequest, seat: Seat) -> HttpResponse:
    market = request.POST.get("market", "")
    own = StandingOrder.objects.filter(wallet__seat=seat).order_by("-pk")
    newest = own.filter(wallet__market=int(market) if market.isdecimal() and len(market) < 19 else 0)[:1]
    order = get_object_or_404(newest)
    stop_standing_order(order)
    return _standing_news(order)
