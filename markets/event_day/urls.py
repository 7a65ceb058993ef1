from django.urls import include, path

from markets.event_day import help_desk, views

_staff = [
    path("copy/", views.copy, name="copy_event"),
    path("live/", views.live_console, name="live_console"),
    path("live/extend/", views.extend, name="extend_event"),
    path("live/announce/", views.make_announcement, name="announce"),
    path("live/answer/<int:request_id>/", views.answer, name="answer_help_request"),
    path("live/admit/<int:seat_id>/", views.admit, name="admit_latecomer"),
    path("live/remove/<int:seat_id>/", views.remove, name="remove_from_event"),
]

urlpatterns = [
    path("studies/<int:study_id>/events/<int:event_id>/", include(_staff)),
    path("e/<slug:slug>/help/", help_desk.help_desk, name="help_desk"),
]
