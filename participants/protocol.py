"""The terms on which a study was approved, and whether they let anyone enrol today."""

from datetime import date
from zoneinfo import ZoneInfo

from django.utils import formats, timezone
from django.utils.translation import gettext as _

from participants.models import Protocol
from studies.errors import Refused
from studies.models import Study


def protocol_of(study: Study) -> Protocol:
    """The saved protocol, or an unsaved one with the defaults."""
    return Protocol.objects.filter(study=study).first() or Protocol(study_id=study.pk)


def today_in(study: Study) -> date:
    return timezone.localdate(timezone=ZoneInfo(study.time_zone))


def enrolment_obstacle(study: Study) -> str:
    """Why nobody can enrol or sign today; empty if they can."""
    if study.closed_at:
        return _("This study has closed.")
    if study.is_practice:
        return ""
    protocol, today = protocol_of(study), today_in(study)
    if protocol.approved_from and today < protocol.approved_from:
        cause = _("Nobody can join this study before %s, when its approval begins.")
        return cause % formats.date_format(protocol.approved_from, "j F Y")
    if protocol.approved_until and today > protocol.approved_until:
        cause = _("Nobody can join this study now: its approval ended on %s.")
        return cause % formats.date_format(protocol.approved_until, "j F Y")
    return ""


def require_approval(study: Study) -> None:
    if obstacle := enrolment_obstacle(study):
        raise Refused(obstacle)
