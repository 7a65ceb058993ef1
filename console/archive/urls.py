from django.urls import path

from console.archive import views

urlpatterns = [
    path("studies/<int:study_id>/archive/", views.archive, name="archive"),
    path("studies/<int:study_id>/archive/<int:job_id>/", views.download, name="download_archive"),
    path("studies/<int:study_id>/archive/<int:job_id>/replay/", views.replay, name="replay_archive"),
]
