"""A participant's messages, and their form for asking the staff. It is part of every page of the journey."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.translation import gettext as _

from markets.event_day.notices import MAX_LENGTH, ask_staff, notices_of
from markets.journey import Step
from markets.models import Seat
from markets.views.access import at_step
from studies.errors import Refused


def help_context(seat: Seat, step: Step) -> dict[str, Any]:
    """Nothing that a person writes is stored before they consent, or once they have left."""
    may_ask = seat.is_active and step not in (Step.CONSENT, Step.OUT)
    return {"notices": notices_of(seat), "may_ask": may_ask, "max_length": MAX_LENGTH}


@at_step(list(Step))
def help_desk(request: HttpRequest, seat: Seat) -> HttpResponse:
    context: dict[str, Any] = {"help": help_context(seat, request.step)}  # type: ignore[attr-defined]
    if request.method == "POST":
        text = request.POST.get("text", "")
        try:
            if not context["help"]["may_ask"]:
                raise Refused(_("If you have a question, the consent form says whom to contact."))
            ask_staff(seat, text)
            context["help_sent"], context["help"]["notices"] = True, notices_of(seat)
        except Refused as refusal:
            context |= {"help_error": str(refusal), "help_draft": text}
    return render(request, "markets/event_day/help_reply.html", context)
