from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(70, _("Results"), "study_results")]
EVENT_TABS = [Tab(50, _("Results"), "event_results")]
