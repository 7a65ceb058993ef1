from django.urls import include, path

from markets.admission import joining_views, staff_views
from markets.views import journey, payouts

_joining = [
    path("apply/", joining_views.application, name="application"),
    path("prolific/<slug:token>/", joining_views.prolific_arrival, name="prolific_arrival"),
    path("event.ics", joining_views.calendar, name="event_calendar"),
    path("debrief/", journey.debrief, name="step_debrief"),
]

_staff = [
    path("people/", staff_views.people, name="event_people"),
    path("people/decide/", staff_views.decide, name="decide_applications"),
    path("people/invite/", staff_views.invite_people, name="invite_people"),
    path("people/invite/table/", staff_views.invite_from_table, name="invite_from_table"),
    path("known-outcomes/", staff_views.known_outcomes, name="event_known_outcomes"),
    path("payouts/cost/", staff_views.cost, name="event_cost"),
    path("payouts/waive/", payouts.waive, name="waive_activity_rule"),
]

urlpatterns = [
    path("e/<slug:slug>/", include(_joining)),
    path("studies/<int:study_id>/events/<int:event_id>/", include(_staff)),
]
