"""What people are owed: a participant's summary, and the staff's table."""

from collections import defaultdict
from typing import Any

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import F, Q, Sum
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from markets.admission.forms import ChosenForm
from markets.admission.prolific import completion_url
from markets.engine.contracts import winning_shares
from markets.engine.draw import commitment_text, ticket
from markets.journey import Step
from markets.models import Event, EventState, Seat
from markets.resolving import ranking, revealed
from markets.settlement import attendees, below_minimum, waive_activity_rule
from markets.views.access import at_step, event_staff_with
from participants.models import PayKind, PayLine
from participants.pay import balance_of
from studies.access import current_user
from studies.models import Role
from studies.money import round_up

PAGE_SIZE = 100
# At a time: Django takes at most 1,000 fields in a form.
MAX_WAIVED = 900


def _draw(event: Event) -> dict[str, Any]:
    questions = ranking(event)
    shown = revealed(questions)
    rows = [
        {"question": q, "ticket": ticket(event.draw_secret, q.key), "resolution": shown.get(q.pk)}
        for q in questions
    ]
    standing = [q for q in questions if q.pk not in shown or shown[q.pk].outcome is not None]
    question = event.paying_question if event.state == EventState.SETTLED else next(iter(standing), None)
    return {
        "rows": rows,
        "question": question,
        "resolution": question and shown.get(question.pk),
        "committed_text": commitment_text(event.draw_secret, [q.key for q in event.questions]),
    }


def _arithmetic(seat: Seat, draw: dict[str, Any]) -> dict[str, int] | None:
    """How the starting cash in the drawn market became the cash and the shares that it pays."""
    wallet = seat.wallets.filter(market__question=draw["question"]).first()
    if wallet is None:
        return None
    sums = wallet.trades.aggregate(
        spent=Sum("cost_micros", filter=Q(shares__gt=0), default=0),
        received=Sum(-F("cost_micros"), filter=Q(shares__lt=0), default=0),
    )
    sums |= {"start": wallet.endowment_micros, "cash": wallet.cash_micros}
    if draw["resolution"]:
        sums["winning_shares"] = winning_shares(wallet.holdings, draw["resolution"].outcome)
    return sums


@at_step(Step.PAYOUT)
def payout(request: HttpRequest, seat: Seat) -> HttpResponse:
    event, participant = seat.event, seat.participant
    lines = participant.pay_lines.filter(source=event.pay_source).select_related("reason").order_by("pk")
    draw = _draw(event) if event.drawn_at else None
    trades = sum(seat.wallets.values_list("trade_count", flat=True))
    is_waived = hasattr(seat, "waiver")
    qualifies = trades >= event.min_trades or is_waived
    context = {
        "event": event,
        "draw": draw,
        "lines": lines,
        "total_micros": round_up(sum(line.amount_micros for line in lines), event.study.currency),
        "trades": trades,
        "is_waived": is_waived,
        "qualifies": qualifies,
        "arithmetic": _arithmetic(seat, draw) if draw and qualifies else None,
        "balance": balance_of(participant),
        "completion_url": completion_url(seat),
    }
    return render(request, "markets/journey/payout.html", context)


@event_staff_with(Role.MANAGER, Role.FINANCE)
def event_payouts(request: HttpRequest, event: Event) -> HttpResponse:
    amounts: dict[int, dict[str, int]] = defaultdict(dict)
    lines = PayLine.objects.filter(participant__study=event.study, source=event.pay_source)
    for participant_id, kind, micros in lines.values_list("participant", "kind", "amount_micros"):
        amounts[participant_id][kind] = micros
    rows = []
    for seat in attendees(event):
        owed = amounts[seat.participant_id]
        fee, total = owed.get(PayKind.FEE, 0), sum(owed.values())
        rows.append({"seat": seat, "fee": fee, "market": total - fee, "total": total})
    total_micros = sum(sum(owed.values()) for owed in amounts.values())
    context = {
        "event": event,
        "page": Paginator(rows, PAGE_SIZE).get_page(request.GET.get("page")),
        "total_micros": total_micros,
        "below_minimum": list(below_minimum(event).filter(waiver=None)[:MAX_WAIVED])
        if event.has_ended
        else [],
    }
    return render(request, "markets/payouts.html", context)


@event_staff_with(Role.MANAGER)
@require_POST
def waive(request: HttpRequest, event: Event) -> HttpResponse:
    seat_ids = ChosenForm(request.POST, event.seats.values_list("pk", flat=True)).ids()
    waive_activity_rule(
        event, seat_ids, request.POST.get("reason", "").replace("\0", ""), current_user(request)
    )
    messages.success(request, _("The minimum is waived for those people."))
    return redirect("event_payouts", event.study_id, event.pk)
