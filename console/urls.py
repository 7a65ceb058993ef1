from django.urls import include, path

from console.views import home, rehearsing

_rehearsing = [
    path("", rehearsing.rehearse, name="rehearse"),
    path("preview/", rehearsing.start_preview, name="start_preview"),
    path("preview/leave/", rehearsing.leave_preview, name="leave_preview"),
    path("<int:rehearsal_id>/", rehearsing.rehearsal, name="rehearsal"),
]

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", home.healthz, name="healthz"),
    path("studies/<int:study_id>/", home.study, name="study"),
    path("studies/<int:study_id>/examples/", home.add_examples, name="add_example_claims"),
    path("studies/<int:study_id>/events/<int:event_id>/rehearse/", include(_rehearsing)),
]
