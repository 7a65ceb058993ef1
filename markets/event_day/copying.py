"""Copying an event's design, in its own study or into another.

An app that keeps settings of its own for an event lists, in its `copying.py`, EVENT_COPIERS that each take
the source and the copy.
"""

from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from markets.lifecycle import save_draft
from markets.models import Event, Question
from studies.declarations import declared
from studies.models import User
from studies.trail import record

DESIGN = (
    *("name", "duration_ticks", "closes_at", "pre_instrument", "post_instrument"),
    *("endowment_micros", "fee_micros", "share_micros", "min_trades"),
    *("bots_share", "has_humans_arm", "briefings", "expected_people"),
    *("max_order_shares", "allows_standing_orders", "requires_practice", "allows_api"),
)


def copy_design(source: Event, questions: Sequence[Question], by: User | None, **changes: Any) -> Event:
    """A draft with the source's settings, but none of its people, trades or secrets, and a new seed."""
    settings = {"study": source.study} | {name: getattr(source, name) for name in DESIGN}
    copy = save_draft(Event(**(settings | changes)), questions, by)
    for copier in declared("copying", "EVENT_COPIERS"):
        copier(source, copy)
    return copy


@transaction.atomic
def copy_event(source: Event, by: User) -> Event:
    name = _("Copy of %s") % source.name
    is_date_ahead = source.closes_at is not None and source.closes_at > timezone.now()
    copy = copy_design(
        source, source.questions, by, name=name[:200], closes_at=source.closes_at if is_date_ahead else None
    )
    record(source.study, by, "event copied", event=copy.pk, source=source.pk)
    return copy
