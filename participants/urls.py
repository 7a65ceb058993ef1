from django.urls import path

from participants import views

urlpatterns = [
    path("studies/<int:study_id>/consent/", views.edit_consent, name="edit_consent"),
    path("consents/<int:consent_id>/", views.signed_consent, name="signed_consent"),
]
