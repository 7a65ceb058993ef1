from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [
    Tab(10, _("Consent"), "edit_consent"),
    Tab(45, _("Participants"), "participants"),
    Tab(75, _("Payments"), "payments"),
]
SETTINGS_PANELS = ["participants/closing_panel.html"]
