from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(90, _("Staff"), "staff"), Tab(99, _("Settings"), "study_settings")]
