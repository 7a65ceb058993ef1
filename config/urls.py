from django.urls import include, path

urlpatterns = [
    path("", include("console.urls")),
    path("", include("console.archive.urls")),
    path("", include("console.irb.urls")),
    path("", include("botengine.urls")),
    path("", include("botengine.forecaster.urls")),
    path("", include("interviews.urls")),
    path("", include("markets.results.urls")),
    path("", include("markets.admission.urls")),
    path("", include("markets.event_day.urls")),
    path("", include("surveys.urls")),
    path("", include("markets.urls")),
    path("", include("participants.urls")),
    path("", include("studies.urls")),
    path("api/", include("markets.api.urls")),
    path("accounts/", include("allauth.urls")),
]

handler404 = "markets.api.errors.not_found"
