from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(30, _("Surveys"), "surveys")]
SURVEY_RESULT_TABS = [
    Tab(0, _("Answers"), "survey_results"),
    Tab(10, _("Who has finished"), "survey_people"),
    Tab(20, _("Before and after"), "survey_comparison"),
]
HOME_PANELS = ["surveys/home_panel.html"]
