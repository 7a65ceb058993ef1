import re
from datetime import timedelta

import pytest
from django.urls import reverse

from markets.journey import Step, current_step, current_steps
from markets.lifecycle import close_event
from markets.seating import join_event
from participants.consent import current_form, has_consented, opted_in, save_form, sign, starting_text
from participants.enrolment import enrol
from participants.models import Consent, OptIn, Protocol
from participants.protocol import today_in
from participants.readiness import consent_problems, missing_elements
from participants.screening import checks_as_text, parse_checks
from studies.errors import Refused
from studies.jobs import run_waiting_jobs
from tests.building import (
    client_for,
    make_event,
    make_participant,
    make_seat,
    make_study,
    make_user,
    owner_of,
)
from tests.joining import sign_form, use_mail

pytestmark = pytest.mark.django_db

FULL_TEXT = re.sub(r"\[\[.*?]]", "30 minutes", starting_text())
QUIZ = "May you stop?\n+ Yes\n- No"


def edit(study, **changes):
    values = {
        "text": FULL_TEXT,
        "opt_ins": OptIn.values,
        "number": "IRB-1",
        "approved_from": "2020-01-01",
        "retention_years": 3,
        "minimum_age": 18,
        "debriefing": "The bots were trained.",
    }
    return client_for(owner_of(study)).post(reverse("edit_consent", args=[study.pk]), values | changes)


def unsigned_seat(study):
    seat = join_event(make_event(study), enrol(study, make_user()))
    return seat, client_for(seat.participant.user)


def test_after_the_form_is_edited_five_signers_still_see_what_they_signed_and_are_asked_again():
    study = make_study()
    people = [make_participant(study, [OptIn.QUOTING], f"Signer {number}") for number in range(5)]
    edit(study)
    assert not any(map(has_consented, people))
    with pytest.raises(Refused, match="just changed"):
        sign(people[0], "You agree to take part.", "Signer 0")
    sign(people[0], current_form(study).text, "A New Name")
    for number, person in enumerate(people):
        address = reverse("signed_consent", args=[person.consents.get(form__version=1).pk])
        copy = client_for(person.user).get(address + "?download").text
        assert copy.startswith("You agree to take part.") and f"signed by Signer {number} " in copy
        assert "pseudonym: yes" in copy and "interview: no" in copy and "IRB-1" not in copy


def test_a_renewal_needs_no_new_signature_but_a_new_opt_in_or_question_does():
    study = make_study()
    edit(study, opt_ins=["sharing"])
    person = make_participant(study)
    assert [*person.permissions.values_list("opt_in", flat=True)] == ["sharing"]
    edit(study, opt_ins=["sharing"], approved_until="2099-01-01", text=FULL_TEXT.replace("\n", "\r\n"))
    assert has_consented(person)
    edit(study, opt_ins=["sharing"], comprehension=QUIZ)
    assert not has_consented(person)


def test_the_starting_text_has_every_element_and_the_editor_names_those_taken_out():
    assert missing_elements(FULL_TEXT) == []
    study = make_study()
    without = FULL_TEXT.replace('("bots")', "").replace("Your trades stay in the record", "Nothing")
    assert "That bots trade too; That trades stay after withdrawal" in edit(study, text=without).text
    assert "double brackets" in edit(study, text=starting_text()).text
    assert "cannot end before" in edit(study, approved_until="2019-01-01").text
    assert edit(study, number="").status_code == 200
    assert current_form(study).text == "You agree to take part."
    assert edit(study, text=without, despite_missing="on").status_code == 302
    assert len(consent_problems(study)) == 1


@pytest.mark.parametrize(("first", "last", "allowed"), [(0, 0, True), (1, 9, False), (-9, -1, False)])
def test_nobody_enrols_or_signs_outside_the_approval_dates_in_the_studys_zone(first, last, allowed):
    study = make_study(time_zone="Pacific/Kiritimati")
    seat, client = unsigned_seat(study)
    days = [today_in(study) + timedelta(days=offset) for offset in (first, last)]
    Protocol.objects.create(study=study, approved_from=days[0], approved_until=days[1])
    client_for(make_user()).post(seat.event.join_url)
    sign_form(client, seat.event)
    assert (study.participants.count() == 2, has_consented(seat.participant)) == (allowed, allowed)


def test_a_wrong_comprehension_answer_stores_nothing_and_the_signer_is_mailed_a_copy(settings, mailoutbox):
    use_mail(settings)
    study = make_study()
    edit(study, comprehension=QUIZ)
    seat, client = unsigned_seat(study)
    assert "That is not right" in sign_form(client, seat.event, check_0="1").text
    assert not Consent.objects.exists() and not seat.wallets.exists()
    sign_form(client, seat.event, check_0="0", recording="on", time_zone="Asia/Tokyo")
    run_waiting_jobs()
    [letter] = mailoutbox
    assert (
        "Protocol IRB-1" in letter.body and "(Asia/Tokyo)" in letter.body and "recorded: yes" in letter.body
    )


def test_a_form_that_changes_while_it_is_read_is_not_signed():
    study = make_study()
    seat, client = unsigned_seat(study)
    page = client.get(seat.event.join_url, follow=True)
    save_form(study, "You agree to take part.", None, opt_ins=[])
    stale = page.context["form"]["fingerprint"].value()
    assert "just changed" in sign_form(client, seat.event, fingerprint=stale).text
    assert not Consent.objects.exists()


def test_each_opt_in_is_separate_and_can_be_taken_back():
    study = make_study()
    person = make_participant(study, [OptIn.QUOTING, OptIn.INTERVIEW])

    def allowed():
        return {each for each in OptIn if person in opted_in(study, each)}

    assert allowed() == {OptIn.QUOTING, OptIn.INTERVIEW}
    client_for(person.user).post(reverse("my_data", args=[person.pk]), {"sharing": "on"})
    assert allowed() == {OptIn.SHARING}
    assert person.consents.get().opt_ins == ["interview", "quoting"]


def test_the_debriefing_comes_before_the_payout_and_says_what_was_withheld():
    study = make_study()
    edit(study)
    seat = make_seat(event := make_event(study, bots_share=0.5, has_humans_arm=True))
    close_event(event, by=None)
    client = client_for(seat.participant.user)
    page = client.get(reverse("step_payout", args=[event.slug]), follow=True)
    assert "The bots were trained." in page.text and "at random in markets with bots" in page.text
    assert current_steps(event) == [(seat, Step.DEBRIEF)]
    client.post(page.request["PATH_INFO"])
    assert current_step(seat) == Step.PAYOUT


def test_questions_with_right_answers_round_trip_and_a_bad_one_is_named():
    checks = parse_checks("  Fluent?\r\n+Yes\r\n-  No\r\n\r\nRole?\n+ Student\n+ Staff\n- Other")
    assert checks[1] == {"question": "Role?", "choices": ["Student", "Staff", "Other"], "accepted": [0, 1]}
    assert parse_checks(checks_as_text(checks)) == checks
    for text, cause in (("+ Yes", "Line 1"), ("Fluent?\n- Yes\n- No", "Fluent")):
        with pytest.raises(Refused, match=cause):
            parse_checks(text)
