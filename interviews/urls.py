from django.urls import URLPattern, URLResolver, include, path

from interviews.views import (
    agreement,
    booking,
    codebook,
    coding,
    exchange,
    findings,
    review,
    scheduling,
    transcripts,
)

interviewing = [
    path("", scheduling.rounds, name="interview_rounds"),
    path("guides/new/", scheduling.edit_guide, name="new_guide"),
    path("guides/<int:guide_id>/", scheduling.interview_round, name="interview_round"),
    path("guides/<int:guide_id>/edit/", scheduling.edit_guide, name="edit_guide"),
    path("guides/<int:guide_id>/invite/", scheduling.send_invitations, name="invite_to_interview"),
    path("slots/<int:slot_id>/remove/", scheduling.delete_slot, name="remove_slot"),
    path("<int:interview_id>/", scheduling.interview, name="interview"),
]

one_transcript = [
    path("", coding.transcript, name="transcript"),
    path("work/", coding.work, name="coding_work"),
    path("review/", review.review, name="review_transcript"),
    path("correct/", review.correct, name="correct_transcript"),
    path("delete/", review.delete, name="delete_transcript"),
    path("compare/", agreement.compare, name="compare_coders"),
]

analysing: list[URLPattern | URLResolver] = [
    path("", transcripts.transcripts, name="transcripts"),
    path("add/", transcripts.add, name="add_transcript"),
    path("answers/", transcripts.survey_answers, name="code_answers"),
    path("blind/", transcripts.blind, name="blind_coding"),
    path("transcripts/<int:transcript_id>/", include(one_transcript)),
    path("search/", transcripts.search, name="coding_search"),
    path("codes/", codebook.codebook, name="codebook"),
    path("codes/import/", codebook.import_table, name="import_codebook"),
    path("codes/<int:code_id>/", codebook.code, name="code"),
    path("codes/<int:code_id>/edit/", codebook.edit_code, name="edit_code"),
    path("codes/<int:code_id>/quotes/", codebook.choose_quote, name="choose_quote"),
    path("memos/", codebook.memos, name="memos"),
    path("memos/<int:memo_id>/", codebook.edit_memo, name="edit_memo"),
    path("agreement/", agreement.agreement, name="agreement"),
    path("findings/", findings.themes, name="findings"),
    path("findings/participants/", findings.by_participant, name="codes_by_participant"),
    path("findings/co-occurrence/", findings.co_occurrence, name="co_occurrence"),
    path("findings/behaviour/", findings.against_behaviour, name="code_against_behaviour"),
    path("findings/report.<slug:extension>", findings.download_report, name="findings_report"),
    path("findings/excerpts.<slug:extension>", findings.download_excerpts, name="findings_excerpts"),
    path("exchange/", exchange.exchange, name="coding_exchange"),
    path("exchange/project.qdpx", exchange.download_project, name="export_qdpx"),
    path("exchange/codebook.<slug:extension>", exchange.download_codebook, name="export_codebook"),
]

urlpatterns = [
    path("studies/<int:study_id>/interviews/", include(interviewing)),
    path("studies/<int:study_id>/coding/", include(analysing)),
    path("interviews/<int:interview_id>/", booking.my_interview, name="my_interview"),
    path("interviews/<int:interview_id>/appointment.ics", booking.calendar, name="interview_calendar"),
]
