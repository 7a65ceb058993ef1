from django.urls import URLPattern, URLResolver, include, path

from surveys.views import building, instruments, results, standalone

instrument = [
    path("", building.outline, name="instrument"),
    path("arrange/", building.arrange, name="arrange_instrument"),
    path("add/", building.add_part, name="add_survey_part"),
    path("parts/<slug:part_id>/", building.edit_part, name="edit_survey_part"),
    path("try/", building.try_out, name="try_instrument"),
    path("settings/", instruments.settings, name="instrument_settings"),
    path("report/", instruments.import_report, name="instrument_report"),
    path("download/", instruments.download, name="download_instrument"),
    path("copy/", instruments.copy, name="copy_instrument"),
    path("delete/", instruments.delete, name="delete_instrument"),
    path("send/", instruments.send, name="send_instrument"),
]
administration = [
    path("", results.answers, name="survey_results"),
    path("words/", results.words, name="survey_words"),
    path("people/", results.people, name="survey_people"),
    path("people/<int:number>/", results.person, name="survey_person"),
    path("comparison/", results.comparison, name="survey_comparison"),
    path("download/<slug:table>/", results.download, name="download_survey"),
    path("remind/", results.send_reminders, name="remind_of_survey"),
    path("state/", results.open_or_close, name="open_or_close_survey"),
]
study: list[URLPattern | URLResolver] = [
    path("", instruments.index, name="surveys"),
    path("new/", instruments.new, name="new_instrument"),
    path("ready-made/", instruments.add_ready_made, name="add_ready_made_surveys"),
    path("import/", instruments.import_file, name="import_instrument"),
    path("<int:instrument_id>/", include(instrument)),
    path("results/<int:administration_id>/", include(administration)),
]
urlpatterns = [
    path("studies/<int:study_id>/surveys/", include(study)),
    path("surveys/<slug:slug>/", standalone.take, name="take_survey"),
]
