import json

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from markets.journey import Step
from markets.models import Practice, Seat
from markets.practice.floor import (
    LIQUIDITY,
    PracticeFloor,
    has_bought_and_sold,
    practice_markets,
    trade_for_practice,
)
from markets.practice.quiz import QuizForm, mark_quiz
from markets.trading_page import page_context
from markets.views.access import at_step, step_url
from studies.errors import Refused
from studies.money import format_money


def _practice_of(seat: Seat) -> Practice:
    return Practice.objects.filter(seat=seat).first() or Practice(seat=seat)


@at_step(Step.PRACTICE)
def instructions(request: HttpRequest, seat: Seat) -> HttpResponse:
    event = seat.event
    context = {
        "event": event,
        "kinds": set(event.markets.values_list("question__kind", flat=True)),
        "example": {
            f"at_{percent}": format_money(event.share_micros * percent // 100, event.study.currency)
            for percent in (40, 70, 100)
        },
    }
    return render(request, "markets/practice/instructions.html", context)


@at_step(Step.PRACTICE)
def market(request: HttpRequest, seat: Seat) -> HttpResponse:
    context = page_context(seat.event, practice_markets(seat.event), LIQUIDITY)
    return render(request, "markets/practice/market.html", context)


@at_step(Step.PRACTICE)
def orders(request: HttpRequest, seat: Seat) -> HttpResponse:
    """What the socket is to the real page."""
    if request.method != "POST":
        return JsonResponse(PracticeFloor(seat.event, _practice_of(seat)).news())
    try:
        fields = json.loads(request.body)
    except (ValueError, RecursionError):
        fields = None
    fields = fields if isinstance(fields, dict) else {}
    try:
        return JsonResponse(trade_for_practice(seat, fields))
    except Refused as refusal:
        return JsonResponse({"type": "rejected", "key": fields.get("key"), "message": str(refusal)})


@at_step(Step.PRACTICE)
def quiz(request: HttpRequest, seat: Seat) -> HttpResponse:
    if not has_bought_and_sold(_practice_of(seat)):
        messages.info(request, _("Before the quiz, buy a share and then sell one."))
        return redirect("practice_market", seat.event.slug)
    form = QuizForm(request.POST if request.method == "POST" else None, seat.event)
    if form.is_bound and mark_quiz(seat, form):
        return redirect(step_url(seat))
    return render(request, "markets/practice/quiz.html", {"form": form, "event": seat.event})
