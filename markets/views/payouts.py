"""What people are owed: a participant's summary, and the staff's table."""

from collections import defaultdict
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from markets.engine.draw import commitment_text, ticket
from markets.journey import Step
from markets.models import Event, EventState, Seat
from markets.resolving import ranking, revealed
from markets.settlement import attendees
from markets.views.access import at_step, event_staff_with
from participants.models import PayKind, PayLine
from studies.models import Role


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


@at_step(Step.PAYOUT)
def payout(request: HttpRequest, seat: Seat) -> HttpResponse:
    event = seat.event
    lines = list(seat.participant.pay_lines.filter(source=event.pay_source).order_by("pk"))
    context = {
        "event": event,
        "draw": _draw(event) if event.drawn_at else None,
        "lines": lines,
        "total_micros": sum(line.amount_micros for line in lines),
        "winning_shares": sum(x.amount_micros for x in lines if x.kind == PayKind.SHARES)
        // event.share_micros,
        "trades": sum(seat.wallets.values_list("trade_count", flat=True)),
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
    return render(
        request, "markets/payouts.html", {"event": event, "rows": rows, "total_micros": total_micros}
    )
