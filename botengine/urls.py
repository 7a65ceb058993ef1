from django.urls import include, path

from botengine.views import events, features, populations

_populations = [
    path("", populations.populations, name="populations"),
    path("shipped/", populations.card, name="shipped_population"),
    path("shipped/file/", populations.download, name="shipped_population_file"),
    path("<int:population_id>/", populations.card, name="population"),
    path("<int:population_id>/file/", populations.download, name="population_file"),
    path("<int:population_id>/delete/", populations.remove, name="delete_population"),
    path("upload/", populations.upload, name="upload_population"),
    path("tables/new/", populations.import_table, name="import_training_table"),
    path("tables/<int:table_id>/", populations.train, name="train_population"),
    path("tables/<int:table_id>/delete/", populations.remove_table, name="delete_training_table"),
    path("features/", features.gather_for_study, name="gather_study_features"),
    path("features.csv", features.download_table, name="features_table"),
]

_features = [
    path("", features.features, name="claim_features"),
    path("read/", features.read, name="read_claim_paper"),
    path("look-up/", features.look_up, name="look_up_claim"),
    path("test/", features.pick_test, name="pick_claim_test"),
    path("correct/<slug:name>/", features.correct, name="correct_feature"),
]

_events = [
    path("", events.event_bots, name="event_bots"),
    path("card/", events.event_card, name="event_population"),
    path("<int:position>/", events.explanation, name="bots_explanation"),
]

urlpatterns = [
    path("studies/<int:study_id>/bots/", include(_populations)),
    path("studies/<int:study_id>/questions/<int:question_id>/features/", include(_features)),
    path("studies/<int:study_id>/events/<int:event_id>/bots/", include(_events)),
    path(
        "e/<slug:slug>/questions/<int:position>/bots/", events.own_explanation, name="read_bots_explanation"
    ),
]
