from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(37, _("Forecaster"), "forecaster")]
QUESTION_TABS = [Tab(60, _("Forecaster"), "question_forecasts")]
EVENT_TABS = [Tab(37, _("Forecaster"), "event_forecaster")]
FORECASTER_TABS = [
    Tab(0, _("Forecasts"), "forecaster"),
    Tab(10, _("Back-tests"), "forecaster_trials"),
    Tab(20, _("Documents"), "forecaster_documents"),
    Tab(30, _("Method"), "forecaster_method"),
    Tab(40, _("Prompts"), "forecaster_prompts"),
    Tab(50, _("Model"), "forecaster_setup"),
]
