from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(25, _("Bots"), "populations")]
QUESTION_TABS = [Tab(10, _("Features"), "claim_features")]
EVENT_TABS = [Tab(20, _("Bots"), "event_bots")]
MARKET_PANELS = ["botengine/market_panel.html"]
BRIEFING_PANELS = ["botengine/track_record.html"]
