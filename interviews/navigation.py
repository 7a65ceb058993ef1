from django.utils.translation import gettext_lazy as _

from studies.tabs import Tab

STUDY_TABS = [Tab(62, _("Interviews"), "interview_rounds"), Tab(64, _("Coding"), "transcripts")]
CODING_TABS = [
    Tab(0, _("Transcripts"), "transcripts"),
    Tab(10, _("Codebook"), "codebook"),
    Tab(20, _("Search"), "coding_search"),
    Tab(30, _("Memos"), "memos"),
    Tab(40, _("Agreement"), "agreement"),
    Tab(50, _("Findings"), "findings"),
    Tab(60, _("Import and export"), "coding_exchange"),
]
FINDINGS_TABS = [
    Tab(0, _("Themes"), "findings"),
    Tab(10, _("By participant"), "codes_by_participant"),
    Tab(20, _("Co-occurrence"), "co_occurrence"),
    Tab(30, _("Against behaviour"), "code_against_behaviour"),
]
HOME_PANELS = PAYOUT_PANELS = ["interviews/invitations.html"]
