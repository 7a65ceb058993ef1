"""Starting points for a new event. Every setting can be changed in the form."""

from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext_lazy as _
from django_stubs_ext import StrOrPromise

from markets.models import Event
from studies.models import Study
from studies.money import UNIT
from surveys.ready_made import pilot_surveys


@dataclass(frozen=True)
class Preset:
    name: StrOrPromise
    description: StrOrPromise
    settings: dict[str, Any]
    """Where it differs from the model's defaults, which are the pilot study's."""
    has_surveys: bool = True

    def new_event(self, study: Study) -> Event:
        event = Event(study=study, **self.settings)
        if self.has_surveys:
            event.pre_instrument, event.post_instrument = pilot_surveys(study)
        return event


PRESETS = {
    "pilot": Preset(
        _("Pilot study"),
        _("Two hours. Everyone trades with the bots, with a survey before and after."),
        {"requires_practice": True},
    ),
    "three-arm": Preset(
        _("Three arms"),
        _("As the pilot study, but half of the people, at random, trade without bots."),
        {"requires_practice": True, "has_humans_arm": True},
    ),
    "classroom": Preset(
        _("Classroom"),
        _("Fifteen minutes, small stakes, no fee and no surveys."),
        {
            "duration_ticks": 15 * 60,
            "fee_micros": 0,
            "endowment_micros": 25 * UNIT // 10,
            "share_micros": UNIT // 10,
            "min_trades": 1,
            "allows_standing_orders": True,
        },
        has_surveys=False,
    ),
}
DEFAULT_PRESET = "pilot"
