from django.urls import path

from console.irb import views

urlpatterns = [
    path("studies/<int:study_id>/consent/irb/", views.packet, name="irb_packet"),
    path("studies/<int:study_id>/consent/irb/packet.docx", views.download_packet, name="download_irb_packet"),
]
