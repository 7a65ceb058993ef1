from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(20, _("Questions"), "questions"), Tab(40, _("Events"), "events")]
QUESTION_TABS = [Tab(0, _("Overview"), "question")]
IMPORT_TABS = [
    Tab(0, _("Claims"), "import_questions"),
    Tab(1, _("Other questions"), "import_other_questions"),
    Tab(2, _("ForecastBench"), "import_forecastbench"),
]
EVENT_TABS = [
    Tab(0, _("Overview"), "event"),
    Tab(60, _("Payouts"), "event_payouts"),
    Tab(80, _("API"), "event_api"),
]
