from typing import Any

from django.urls import include, path

from botengine.forecaster.views import documents, forecasts, setup, trials

_forecaster = [
    path("", forecasts.overview, name="forecaster"),
    path("forecasts/<int:forecast_id>/", forecasts.forecast, name="model_forecast"),
    path("model/", setup.model, name="forecaster_setup"),
    path("method/", setup.method, name="forecaster_method"),
    path("prompts/", setup.prompts, name="forecaster_prompts"),
    path("prompts/new/", setup.prompt, name="new_forecaster_prompt"),
    path("prompts/<slug:name>/", setup.prompt, name="forecaster_prompt"),
    path("documents/", documents.documents, name="forecaster_documents"),
    path("documents/new/", documents.add, name="new_forecaster_document"),
    path("documents/import/", documents.import_table, name="import_forecaster_documents"),
    path("documents/<int:document_id>/delete/", documents.delete, name="delete_forecaster_document"),
    path("trials/", trials.trials, name="forecaster_trials"),
    path("trials/new/", trials.new, name="new_forecaster_trial"),
    path("trials/new/file/", trials.choose_file, name="forecaster_trial_file"),
    path("trials/<int:trial_id>/", trials.trial, name="forecaster_trial"),
    path("trials/<int:trial_id>/resume/", trials.resume, name="resume_forecaster_trial"),
    path("trials/<int:trial_id>/adopt/", trials.adopt, name="adopt_forecaster_trial"),
    path("trials/<int:trial_id>/examples/", trials.examples, name="forecaster_examples"),
]

_study: list[Any] = [
    path("forecaster/", include(_forecaster)),
    path("questions/<int:question_id>/forecaster/", forecasts.of_question, name="question_forecasts"),
    path("events/<int:event_id>/forecaster/", forecasts.in_event, name="event_forecaster"),
]

urlpatterns = [path("studies/<int:study_id>/", include(_study))]
