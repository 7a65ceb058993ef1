from django.urls import path

from console.views import home

urlpatterns = [
    path("", home.home, name="home"),
    path("healthz", home.healthz, name="healthz"),
    path("studies/<int:study_id>/", home.study, name="study"),
]
