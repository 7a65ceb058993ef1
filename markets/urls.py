from typing import Any

from django.urls import include, path

from markets.admission import joining_views
from markets.practice import views as practice
from markets.stream.consumer import TraderConsumer
from markets.views import events, journey, payouts, question_import, questions, trading

_journey = [
    path("", joining_views.join, name="join"),
    path("consent/", journey.consent, name="step_consent"),
    path("before/", journey.pre_survey, name="step_before"),
    path("practice/", practice.instructions, name="step_practice"),
    path("practice/market/", practice.market, name="practice_market"),
    path("practice/orders/", practice.orders, name="practice_orders"),
    path("practice/quiz/", practice.quiz, name="practice_quiz"),
    path("lobby/", journey.lobby, name="step_lobby"),
    path("trade/", trading.trade, name="step_trade"),
    path("after/", journey.post_survey, name="step_after"),
    path("payout/", payouts.payout, name="step_payout"),
    path("out/", journey.out, name="step_out"),
    path("history/", trading.history, name="price_history"),
    path("standing/", trading.start_standing, name="start_standing"),
    path("standing/stop/", trading.stop_standing, name="stop_standing"),
    path("token/", journey.api_token, name="seat_token"),
    path("questions/<int:position>/", journey.read_question, name="read_question"),
    path("questions/<int:position>/paper/", journey.read_paper, name="read_paper"),
]

_questions = [
    path("", questions.questions, name="questions"),
    path("import/", question_import.claims_table, name="import_questions"),
    path("import/other/", question_import.questions_table, name="import_other_questions"),
    path("import/forecastbench/", question_import.forecastbench, name="import_forecastbench"),
    path("new/", questions.edit_question, name="new_question"),
    path("<int:question_id>/", questions.question, name="question"),
    path("<int:question_id>/edit/", questions.edit_question, name="edit_question"),
    path("<int:question_id>/paper/", questions.paper, name="paper"),
    path("<int:question_id>/paper/upload/", questions.upload_paper, name="upload_paper"),
    path("<int:question_id>/resolve/", questions.resolve_question, name="resolve_question"),
    path("<int:question_id>/delete/", questions.remove_question, name="delete_question"),
]

_events = [
    path("", events.events, name="events"),
    path("new/", events.new_event, name="new_event"),
    path("<int:event_id>/", events.event, name="event"),
    path("<int:event_id>/edit/", events.edit_event, name="edit_event"),
    path("<int:event_id>/schedule/", events.schedule, name="schedule_event"),
    path("<int:event_id>/do/<slug:action>/", events.act, name="event_action"),
    path("<int:event_id>/payouts/", payouts.event_payouts, name="event_payouts"),
    path("<int:event_id>/api/", events.event_api, name="event_api"),
    path("<int:event_id>/api/bots/", events.add_bot, name="add_api_bot"),
]

urlpatterns = [
    path("e/<slug:slug>/", include(_journey)),
    path("studies/<int:study_id>/questions/", include(_questions)),
    path("studies/<int:study_id>/events/", include(_events)),
]

socket_urlpatterns: list[Any] = [path("ws/e/<slug:slug>/", TraderConsumer.as_asgi())]
