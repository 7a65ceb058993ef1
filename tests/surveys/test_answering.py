import pytest
from django.core import mail
from django.test import Client

from markets.lifecycle import close_event, open_event
from markets.seating import arrive, join_event
from participants.consent import current_form, sign
from studies.errors import Refused
from studies.jobs import run_waiting_jobs
from surveys.administering import response_of
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from surveys.sending import reach_of, remind, set_open, yet_to_finish
from tests.building import client_for, make_event, make_participant, make_study, make_user, owner_of
from tests.surveys.building import ask, block, make_sent, when

pytestmark = pytest.mark.django_db


def test_a_half_finished_page_is_there_on_another_device():
    study = make_study()
    sent, url = make_sent(study, block("b", ask("a"), [ask("t", "long_text"), ask("n", "number", max=5)]))
    person = make_participant(study)
    laptop, phone = client_for(person.user), client_for(person.user)
    laptop.post(url, {"page": "0:b", "a:a": "yes"})
    assert laptop.post(url, {"page": "1:b", "draft": "1", "a:t": "Half a <thought>"}).json() == {
        "shown": ["t", "n"]
    }
    assert "Half a &lt;thought&gt;</textarea>" in phone.get(url).text
    assert response_of(sent, person).answers == {"a": "yes"}

    refused = phone.post(url, {"page": "1:b", "a:t": "A whole thought", "a:n": "6"}).text
    assert "less than or equal to 5" in refused and "A whole thought" in refused
    assert "Thank you" in phone.post(url, {"page": "1:b", "a:t": "A whole thought"}, follow=True).text
    laptop.post(url, {"page": "1:b", "a:t": "Too late"})
    assert response_of(sent, person).answers == {"a": "yes", "t": "A whole thought", "n": None}


def test_without_scripts_a_revealed_question_is_shown_before_the_page_is_accepted():
    study = make_study()
    never = ask(
        "secret", "text", text="The other condition", show_if=when("arm", "eq", on="field", value="b")
    )
    sent, url = make_sent(
        study, block("b", [ask("a"), ask("why", "long_text", show_if=when("a", choice="yes")), never])
    )
    person = make_participant(study)
    client = client_for(person.user)
    page = client.get(url).text
    assert 'name="unseen" value="why"' in page and "The other condition" not in page
    assert "another question" in client.post(url, {"page": "0:b", "a:a": "yes", "unseen": "why"}).text
    assert response_of(sent, person).finished_at is None


def test_a_newcomer_consents_before_anything_is_stored_and_only_if_the_survey_takes_newcomers():
    study, user = make_study(), make_user()
    _, private_url = make_sent(study, block("b", ask("a")))
    sent, url = make_sent(study, block("b", ask("a")), audience="anyone")
    client = client_for(user)
    assert "Sign up to take part" in Client().get(url).text
    assert "already joined" in client.post(private_url).text
    client.get(url)
    assert not study.participants.exists()
    assert "Consent to take part" in client.post(url, follow=True).text
    client.post(url, {"page": "0:b", "a:a": "yes"})
    assert not sent.responses.exists()
    sign(study.participants.get(), current_form(study).text, "Test Signature")
    assert "Question a?" in client.get(url).text
    assert url in client.get("/").text
    set_open(sent, False, by=None)
    assert "closed" in client.post(url, {"page": "0:b", "a:a": "yes"}).text
    assert sent.responses.get().answers == {}


def test_an_even_randomiser_balances_over_people():
    study = make_study()
    arms = [{"type": "field", "id": arm, "name": "arm", "value": arm} for arm in ("x", "y")]
    sent, _ = make_sent(
        study,
        {"type": "group", "id": "g", "shuffle": {"pick": 1, "evenly": True}, "flow": arms},
        block("b", ask("a")),
    )
    responses = [answer_survey(sent, make_participant(study), {}) for _ in range(6)]
    assert sorted(each.fields["arm"] for each in responses) == list("xxxyyy")
    assert all(each.orders == {"flow:g": [each.fields["arm"]]} for each in responses)


def test_even_choices_balance_over_those_who_are_shown_the_question():
    study = make_study()
    hidden = ask("b", show_if=when("a", choice="yes"), shuffle_choices={"pick": 1, "evenly": True})
    sent, _ = make_sent(study, block("one", ask("a"), hidden))
    responses = [answer_survey(sent, make_participant(study), {"a": each}) for each in ["yes", "no"] * 8]
    assert sorted(each.orders["choices:b"][0] for each in responses[::2]) == ["no"] * 4 + ["yes"] * 4


def test_a_belief_is_fixed_before_prices_and_is_piped_back_afterwards_with_the_closing_price():
    study = make_study()
    before, after = pilot_surveys(study)
    event, person = make_event(study, pre_instrument=before, post_instrument=after), make_participant(study)
    seat, client = join_event(event, person), client_for(person.user)
    key = event.pre_survey.items[0]["key"]
    assert list(yet_to_finish(event.pre_survey, reach_of(event.pre_survey))) == [person]
    client.post(event.join_url + "before/", {"page": "0:about"})
    page = client.get(event.join_url + "lobby/", follow=True).text
    assert "How likely is it that this finding will replicate?" in page
    assert 'class="untouched"' in page and f'name="a:probability@{key}" value=""' in page
    answer_survey(event.pre_survey, person, {("probability", key): 0.73})
    client.post(event.join_url + "before/", {"page": f"0:papers@{key}", f"a:probability@{key}": "10"})
    arrive(seat)
    open_event(event, by=None)
    close_event(event, by=None)
    page = client.post(event.join_url + "after/", {"page": "0:trading"}, follow=True).text
    assert "<strong>73%</strong>" in page and "closed at its opening price" in page and "already know" in page
    client.post(event.join_url + "after/", {"decline": ""})
    assert response_of(event.post_survey, person).state == "declined"
    url = f"/studies/{study.pk}/surveys/results/{event.post_survey_id}/comparison/"
    assert "Nobody has answered this both times" in client_for(owner_of(study)).get(url).text


def test_reminders_go_once_to_those_who_have_not_finished(settings):
    study = make_study()
    sent, url = make_sent(study, block("b", ask("a")))
    done, late = make_participant(study), make_participant(study)
    answer_survey(sent, done, {})
    settings.EMAIL_URL = ""
    with pytest.raises(Refused, match="No mail server"):
        remind(sent, by=None)
    settings.EMAIL_URL = "memorymail://"
    assert remind(sent, by=None) == (1, 0)
    with pytest.raises(Refused, match="less than an hour"):
        remind(sent, by=None)
    run_waiting_jobs()
    assert [(each.to, url in each.body) for each in mail.outbox] == [([late.user.email], True)]
