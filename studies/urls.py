from django.urls import path

from studies.views import links, study, trail

urlpatterns = [
    path("link/<slug:token>/", links.access_link, name="access_link"),
    path("studies/new/", study.new_study, name="new_study"),
    path("studies/<int:study_id>/settings/", study.study_settings, name="study_settings"),
    path("studies/<int:study_id>/staff/", study.staff, name="staff"),
    path("studies/<int:study_id>/staff/<int:member_id>/remove/", study.remove_staff, name="remove_staff"),
    path(
        "studies/<int:study_id>/staff/links/<int:link_id>/cancel/",
        study.cancel_invitation,
        name="cancel_staff_invitation",
    ),
    path("studies/<int:study_id>/staff/trail/", trail.audit_trail, name="audit_trail"),
    path("studies/<int:study_id>/staff/trail/trail.csv", trail.download_trail, name="download_trail"),
    path("studies/<int:study_id>/jobs/<int:job_id>/", study.job, name="job"),
]
