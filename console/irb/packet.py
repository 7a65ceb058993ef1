"""The packet for a review board. It is drawn from the study's settings and from the participants' own templates."""

from types import SimpleNamespace
from typing import Any

from django.db.models import Count
from django.template.loader import render_to_string
from django.urls import resolve, reverse
from django.utils.translation import gettext as _

from markets.admission.cost import cost_range
from markets.admission.letters import letter_text
from markets.admission.models import entrance_of
from markets.models import Briefing, Event, Seat
from markets.practice.quiz import quiz_items
from markets.templatetags.events import steps_of
from participants.consent import current_form
from participants.mail import mail_is_configured
from participants.models import OptIn
from participants.protocol import protocol_of, today_in
from participants.readiness import consent_problems
from studies.access import holds
from studies.declarations import declared
from studies.exporting import Privacy, export_tables
from studies.models import Study
from studies.money import round_up
from studies.staffing import POWERS


def packet_html(study: Study) -> str:
    form, protocol = current_form(study), protocol_of(study)
    context = {
        "study": study,
        "today": today_in(study),
        "protocol": protocol,
        "minimum_age": protocol.minimum_age,
        "problems": consent_problems(study),
        "consent_form": form,
        "choices": [OptIn(each).label for each in form.opt_ins] if form else [],
        "has_mail": mail_is_configured(),
        "events": [_event(event) for event in study.events.order_by("pk")],
        "documents": [each for documents in declared("exports", "DOCUMENTS") for each in documents(study)],
        "tables": _personal_tables(),
        "roles": _roles(study),
    }
    return render_to_string("console/irb/packet.html", context)


def _event(event: Event) -> dict[str, Any]:
    cost = cost_range(event)
    # One person can at most win everything that there is in their market.
    most_for_one = cost.most_micros - cost.fees_micros - cost.rounding_micros + event.fee_micros
    return {
        "event": event,
        "entrance": entrance_of(event),
        "steps": [step.label for step in steps_of(event)],
        "quiz": quiz_items(event) if event.requires_practice else [],
        "cost": cost,
        "even_micros": round_up(event.fee_micros + event.endowment_micros, event.study.currency),
        "most_micros": round_up(most_for_one, event.study.currency),
        "invitation": letter_text(event, "invitation", None, _("[the person's own link]")),
        "briefings": [
            (Briefing(briefing).label, arm.label, _briefing(Seat(event=event, arm=arm, briefing=briefing)))
            for arm in event.people_arms
            for briefing in event.briefings
        ],
    }


def _briefing(seat: Seat) -> str:
    return render_to_string("markets/event_day/briefing.html", {"request": SimpleNamespace(seat=seat)})


def _personal_tables() -> list[dict[str, Any]]:
    return [
        {
            "description": table.description,
            "research": [c.description for c in table.columns if c.privacy == Privacy.RESEARCH],
            "words": [c.description for c in table.columns if c.privacy == Privacy.FREE_TEXT],
            "identity": [c.description for c in table.columns if c.privacy == Privacy.IDENTITY],
        }
        for table in reversed(export_tables())
        if table.participant_lookup
    ]


def _roles(study: Study) -> list[dict[str, Any]]:
    """Each role, with the parts of the study that its pages' own rules open to it."""
    holders = dict(study.staff.values_list("role").annotate(Count("pk")))
    tabs = sorted(declared("navigation", "STUDY_TABS"), key=lambda tab: tab.position)
    rules = [(tab.label, resolve(reverse(tab.url_name, args=[study.pk])).func.access_rule) for tab in tabs]  # type: ignore[attr-defined]
    return [
        {
            "label": role.label,
            "holders": holders.get(role, 0),
            "powers": powers,
            "pages": [label for label, rule in rules if holds([role], rule)],
        }
        for role, powers in POWERS.items()
    ]
