from django.urls import path

from markets.views import journey

urlpatterns = [path("e/<slug:slug>/debrief/", journey.debrief, name="step_debrief")]
