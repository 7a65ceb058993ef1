"""A participant's pages, from consent to the last survey."""

from django.db.models import F, Sum
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from markets.admission.models import Debriefing
from markets.api_tokens import seat_token
from markets.journey import SEES_QUESTIONS, Step
from markets.models import Question, Seat
from markets.seating import arrive
from markets.views.access import at_step, step_url
from markets.views.questions import paper_response
from participants.protocol import protocol_of
from participants.views import consent_step
from surveys.views import survey_step

SHELL: dict[str, object] = {"shell": "markets/journey/shell.html"}


@at_step(Step.CONSENT)
def consent(request: HttpRequest, seat: Seat) -> HttpResponse:
    return consent_step(request, seat.participant, SHELL)


@at_step(Step.PRE_SURVEY)
def pre_survey(request: HttpRequest, seat: Seat) -> HttpResponse:
    assert seat.event.pre_survey is not None
    return survey_step(request, seat.event.pre_survey, seat.participant, SHELL)


@at_step(Step.LOBBY)
def lobby(request: HttpRequest, seat: Seat) -> HttpResponse:
    arrive(seat)
    return render(request, "markets/journey/lobby.html", {"event": seat.event})


@at_step(Step.POST_SURVEY)
def post_survey(request: HttpRequest, seat: Seat) -> HttpResponse:
    assert seat.event.post_survey is not None
    piped = {}
    for market in seat.event.markets.filter(arm=seat.arm).select_related("question"):
        price = _("its opening price, with no trades")
        if market.trade_count:
            price = market.question.describe(market.book().prices)
        piped[market.question.key] = {"closing_price": price}
    return survey_step(request, seat.event.post_survey, seat.participant, SHELL, piped, may_decline=True)


@at_step(Step.OUT)
def out(request: HttpRequest, seat: Seat) -> HttpResponse:
    return render(request, "markets/journey/out.html")


def _question_at(seat: Seat, position: int) -> Question:
    return get_object_or_404(seat.event.markets, arm=seat.arm, position=position).question


@at_step(SEES_QUESTIONS)
def read_question(request: HttpRequest, seat: Seat, position: int) -> HttpResponse:
    context = {"question": _question_at(seat, position), "position": position, "event": seat.event}
    return render(request, "markets/journey/question.html", context)


@at_step(SEES_QUESTIONS)
def read_paper(request: HttpRequest, seat: Seat, position: int) -> HttpResponseBase:
    return paper_response(_question_at(seat, position))


@at_step([Step.LOBBY, Step.TRADING])
def api_token(request: HttpRequest, seat: Seat) -> HttpResponse:
    arrive(seat)  # A token reads its seat's arm, which is drawn on arrival.
    token = seat_token(seat) if request.method == "POST" else None
    return render(request, "markets/journey/api_token.html", {"token": token, "event": seat.event})


@at_step([Step.DEBRIEF, Step.PAYOUT])
def debrief(request: HttpRequest, seat: Seat) -> HttpResponse:
    if request.method == "POST":
        Debriefing.objects.get_or_create(seat=seat)
        return redirect(step_url(seat))
    markets = seat.event.markets.filter(arm=seat.arm)
    context = {
        "event": seat.event,
        "seat": seat,
        "trades": markets.aggregate(bots=Sum("bot_trades"), all=Sum(F("bot_trades") + F("human_trades"))),
        "debriefing": protocol_of(seat.event.study).debriefing,
    }
    return render(request, "markets/journey/debrief.html", context)
