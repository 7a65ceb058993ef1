from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(75, _("Archive"), "archive")]
