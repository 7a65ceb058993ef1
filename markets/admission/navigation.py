from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

EVENT_TABS = [Tab(5, _("People"), "event_people")]
EVENT_PANELS = ["markets/admission/event_panel.html"]
HOME_PANELS = ["markets/admission/home_panel.html"]
