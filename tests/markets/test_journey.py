import pytest
from django.urls import reverse

from markets.journey import Step
from markets.lifecycle import close_event, open_event
from markets.resolving import resolve
from markets.seating import join_event
from markets.settlement import draw_paying_market
from participants.consent import current_form, sign
from participants.enrolment import enrol
from surveys.administering import decline_rest, response_of
from surveys.ready_made import pilot_surveys
from tests.building import (
    client_for,
    make_event,
    make_open_event,
    make_participant,
    make_study,
    make_user,
    owner_of,
)

pytestmark = pytest.mark.django_db


def test_at_each_step_every_other_step_leads_back_to_it_and_no_secret_shows():
    study = make_study()
    before, after = pilot_surveys(study)
    event = make_event(study, pre_instrument=before, post_instrument=after, bots_share=0.5)
    for question in event.questions:
        resolve(question, 1, by=None)
    participant = join_event(event, enrol(study, make_user())).participant
    client = client_for(participant.user)
    way = [
        (Step.CONSENT, lambda: sign(participant, current_form(study).text, "Test Signature")),
        (Step.PRE_SURVEY, lambda: decline_rest(response_of(event.pre_survey, participant))),
        (Step.LOBBY, lambda: open_event(event, by=None)),
        (Step.TRADING, lambda: (close_event(event, by=None), draw_paying_market(event, by=None))),
        (Step.POST_SURVEY, lambda: decline_rest(response_of(event.post_survey, participant))),
    ]
    for step, move_on in way:
        here = reverse(f"step_{step}", args=[event.slug])
        for other in set(Step) - {step, Step.PRACTICE}:
            assert client.post(reverse(f"step_{other}", args=[event.slug])).url == here
        page = client.get(here)
        assert page.status_code == 200
        assert not any(secret in page.text for secret in (event.draw_secret, str(event.seed), "Replicated"))
        sees_prices = client.get(reverse("price_history", args=[event.slug])).status_code == 200
        assert sees_prices == (step not in (Step.CONSENT, Step.PRE_SURVEY))
        move_on()
    assert event.draw_secret in client.get(event.join_url, follow=True).text


def test_someone_who_never_reached_the_lobby_is_owed_nothing():
    event, _ = make_open_event()
    absent = join_event(event, make_participant(event.study)).participant
    close_event(event, by=None)
    assert "This event has ended" in client_for(absent.user).get(event.join_url, follow=True).text
    assert not absent.pay_lines.exists()


def test_opening_the_join_link_changes_nothing_and_staff_cannot_join():
    event = make_event()
    client_for(make_user()).get(event.join_url)
    page = client_for(owner_of(event.study)).post(event.join_url, follow=True)
    assert "cannot take part" in page.text
    assert not event.seats.exists()


def test_a_market_in_which_nobody_traded_has_no_forecast():
    event, _ = make_open_event()
    close_event(event, by=None)
    assert client_for(owner_of(event.study)).get(event.get_absolute_url()).text.count("No forecast") == 4
