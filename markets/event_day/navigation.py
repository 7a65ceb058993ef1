from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

EVENT_TABS = [Tab(45, _("Live"), "live_console")]
JOURNEY_PANELS = ["markets/event_day/help_desk.html", "markets/event_day/late_briefing.html"]
