from django.urls import path

from studies.views import links, study

urlpatterns = [
    path("link/<slug:token>/", links.access_link, name="access_link"),
    path("studies/new/", study.new_study, name="new_study"),
    path("studies/<int:study_id>/settings/", study.study_settings, name="study_settings"),
    path("studies/<int:study_id>/staff/", study.staff, name="staff"),
    path("studies/<int:study_id>/staff/<int:member_id>/remove/", study.remove_staff, name="remove_staff"),
    path("studies/<int:study_id>/jobs/<int:job_id>/", study.job, name="job"),
]
