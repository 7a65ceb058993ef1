"""What staff and the clock did to an event, read from the study's audit trail."""

from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from markets.models import Event
from participants.models import pseudonym
from studies.models import AuditEntry, Study

_WORDING = {
    "event published": _("Sign-ups opened"),
    "event scheduled": _("Start time changed"),
    "event opened": _("Trading opened"),
    "event paused": _("Paused"),
    "event resumed": _("Resumed"),
    "event extended": _("Extended by %(minutes)s min"),
    "event closed": _("Closed"),
    "market drawn": _("Paying market drawn"),
    "event settled": _("Settled"),
    "announcement made": _("Announcement sent"),
    "question answered": _("%(participant)s was answered"),
    "question set aside": _("%(participant)s's question was set aside"),
    "seat admitted": _("%(participant)s was admitted"),
    "seat removed": _("%(participant)s was removed"),
}


def entries_in(study: Study) -> QuerySet[AuditEntry]:
    return AuditEntry.objects.filter(study=study, action__in=list(_WORDING))


def latest_entries(event: Event, count: int) -> list[tuple[AuditEntry, str]]:
    entries = entries_in(event.study).filter(details__event=event.pk).select_related("actor").order_by("-pk")
    return [(entry, _describe(entry)) for entry in entries[:count]]


def _describe(entry: AuditEntry) -> str:
    return _WORDING[entry.action] % {
        "minutes": f"{round(entry.details.get('seconds', 0) / 60, 2):.10g}",
        "participant": pseudonym(entry.details.get("participant", 0)),
    }
