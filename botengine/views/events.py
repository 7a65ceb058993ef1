"""An event's bots: which population, where it will trade, and why it did what it did."""

from typing import Any

from django.contrib import messages
from django.core.exceptions import PermissionDenied
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _

from botengine.claim_features import dossier_of
from botengine.enlistment import KIND
from botengine.explaining import activity_of, bots_wallet, drivers_in_words
from botengine.forms import EventBotsForm
from botengine.library import CHOOSING_STATES, bots_of, choose_bots, population_at
from botengine.population.reasons import reasons_for
from botengine.readiness import expected_sizing, untraded_claims
from botengine.views.populations import card_context
from markets.journey import Step
from markets.models import Arm, Event, Seat, Wallet
from markets.views.access import at_step, event_staff_with
from studies.access import current_user, holds, roles_in
from studies.models import Role


@event_staff_with(Role.MANAGER, Role.ANALYST)
def event_bots(request: HttpRequest, event: Event) -> HttpResponse:
    bots, is_manager = bots_of(event), holds(roles_in(request), [Role.MANAGER])
    form = EventBotsForm(request.POST if request.method == "POST" else None, event.study, bots)
    if form.is_bound and not is_manager:
        raise PermissionDenied
    if form.is_valid():
        sha256, shows = form.cleaned_data["population"], form.cleaned_data["shows_explanations"]
        choose_bots(event, sha256 or None, form.names.get(sha256, ""), shows, current_user(request))
        messages.success(request, _("The event's bots are saved."))
        return redirect("event_bots", event.study_id, event.pk)
    context = {
        "bots": bots,
        "form": form if is_manager and event.state in CHOOSING_STATES else None,
        "sizing": expected_sizing(event),
        "rows": _rows(event),
    }
    return render(request, "botengine/event_bots.html", context)


def _rows(event: Event) -> list[dict[str, Any]]:
    """Once the event has opened, its wallets say where the bots are, whatever has been corrected since."""
    messages_of = {each.question.pk: each.message for each in untraded_claims(event)}
    wallets = Wallet.objects.filter(market__event=event, seat=None, bot_kind=KIND)
    trades: dict[int, int] = {}
    for question_id, count in wallets.values_list("market__question", "trade_count"):
        trades[question_id] = trades.get(question_id, 0) + count
    return [
        {
            "question": question,
            "message": messages_of.get(question.pk),
            "takes_part": question.pk in trades if event.opened_at else question.pk not in messages_of,
            "has_traded": trades.get(question.pk),
        }
        for question in event.questions
    ]


@event_staff_with(Role.MANAGER, Role.ANALYST)
def event_card(request: HttpRequest, event: Event) -> HttpResponse:
    context = card_context(population_at(bots_of(event).stored_id))
    return render(request, "botengine/event_card.html", context)


@event_staff_with(Role.MANAGER, Role.ANALYST)
def explanation(request: HttpRequest, event: Event, position: int) -> HttpResponse:
    markets = list(event.markets.filter(position=position).select_related("question").order_by("-arm"))
    if not markets:
        raise Http404
    question, reasons = markets[0].question, None
    wallets = [(market, wallet) for market in markets if (wallet := bots_wallet(market))]
    if wallets:
        reasons = (wallets[0][1].bot_spec or {})["reasons"]
    elif question.is_claim and not event.opened_at:
        reasons = reasons_for(population_at(bots_of(event).stored_id), dossier_of(question).claim())
    context = {
        "question": question,
        "activities": [(market, activity_of(wallet)) for market, wallet in wallets],
        "reasons": reasons,
        "drivers": reasons and drivers_in_words(reasons),
        "shows_outcomes": True,
    }
    return render(request, "botengine/explanation.html", context)


@at_step(Step.TRADING)
def own_explanation(request: HttpRequest, seat: Seat, position: int) -> HttpResponse:
    """Without the similar papers' outcomes: one of them may be a question in this or another event."""
    if not (seat.hears_of_bots and bots_of(seat.event).shows_explanations):
        raise Http404
    wallet = bots_wallet(get_object_or_404(seat.event.markets, arm=Arm.HYBRID, position=position))
    context: dict[str, Any] = {}
    if wallet:
        reasons = (wallet.bot_spec or {})["reasons"]
        context = {"activity": activity_of(wallet), "reasons": reasons, "drivers": drivers_in_words(reasons)}
    return render(request, "botengine/own_explanation.html", context)
