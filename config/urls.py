from django.urls import include, path

urlpatterns = [
    path("", include("console.urls")),
    path("", include("markets.urls")),
    path("", include("participants.urls")),
    path("", include("studies.urls")),
    path("api/", include("markets.api.urls")),
    path("accounts/", include("allauth.urls")),
]
