from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [
    Tab(90, _("Staff"), "staff"),
    Tab(95, _("Audit trail"), "audit_trail"),
    Tab(99, _("Settings"), "study_settings"),
]
