from django.urls import URLPattern, path

from markets.results import views


def _pages(start: str, name: str) -> list[URLPattern]:
    return [
        path(start, views.results, name=name),
        path(f"{start}tables/<slug:name>.<slug:extension>", views.table, name=f"{name}_table"),
        path(f"{start}figures/<slug:name>.<slug:extension>", views.figure, name=f"{name}_figure"),
        path(f"{start}<slug:section>/", views.results, name=f"{name}_section"),
    ]


urlpatterns = [
    *_pages("studies/<int:study_id>/results/", "study_results"),
    *_pages("studies/<int:study_id>/events/<int:event_id>/results/", "event_results"),
]
