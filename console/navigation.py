from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(0, _("Home"), "study")]
EVENT_TABS = [Tab(40, _("Rehearse"), "rehearse")]
ABOVE_EVENT_PANELS = ["console/copy_note.html"]
BEFORE_OPENING_PANELS = ["console/readiness.html"]
DRAFT_PANELS = ["console/rehearse_first.html"]
JOURNEY_PANELS = ["console/preview_bar.html"]
