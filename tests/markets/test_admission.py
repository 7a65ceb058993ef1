import re
import smtplib
from datetime import UTC, datetime, timedelta

import icalendar
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.mail.backends.locmem import EmailBackend
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from markets.admission.invitations import invite, people_in_text
from markets.admission.known_outcomes import who_knew
from markets.admission.models import Entrance
from markets.admission.places import approve
from markets.lifecycle import close_event, open_event, schedule_event
from markets.models import Question, Seat
from markets.seating import remove_seat
from participants.models import Identity, Letter, Participant, Protocol
from participants.screening import parse_checks
from participants.tasks import do_chores
from participants.withdrawal import withdraw
from studies.errors import Refused
from studies.jobs import run_waiting_jobs
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import (
    at_once,
    client_for,
    make_event,
    make_seat,
    make_study,
    make_user,
    order,
    owner_of,
    tick,
)
from tests.joining import (
    accept,
    decide,
    everything_stored,
    invite_by_page,
    links_in,
    sign_form,
    sign_up,
    staff_page,
    tables_holding,
    use_mail,
)

pytestmark = pytest.mark.django_db

PID = "5f" * 12


def page_of(client, event):
    return client.get(event.join_url, follow=True)


def test_with_no_mail_server_a_sign_up_gets_a_place_only_by_approval_and_nothing_pretends_to_be_sent(client):
    event = make_event()
    assert "stands in for confirming" in client.get(event.join_url).text
    person = sign_up(event, "one@example.org")
    page = page_of(person, event)
    assert "Waiting for approval" in page.text and "will not get an e-mail" in page.text
    assert person.get(reverse("step_lobby", args=[event.slug])).status_code == 404
    decide(event, "decline", event.applications.all())
    assert "could not offer you a place" in page_of(person, event).text
    decide(event, "approve", event.applications.all())
    assert page_of(person, event).request["PATH_INFO"].endswith("/lobby/")
    assert (
        "cannot send e-mail"
        in client.post(reverse("account_reset_password"), {"email": "one@example.org"}).text
    )
    assert not Letter.objects.exists()


def test_with_a_mail_server_a_sign_up_must_verify_its_address_first(settings, mailoutbox):
    use_mail(settings)
    event = make_event()
    client = sign_up(event, "one@example.org")
    assert "Confirm your e-mail address" in page_of(client, event).text and not Participant.objects.exists()
    run_waiting_jobs()
    assert not Letter.objects.exists()
    link = re.search(r"http://\S+confirm-email\S+", mailoutbox[0].body)[0]
    assert Client().get(link).status_code == 200
    assert "Confirm your e-mail address" in page_of(client, event).text
    assert client.post(link).url == event.join_url
    client.post(event.join_url)
    assert "we will e-mail you" in sign_form(client, event).text


def test_a_practice_study_needs_no_approval_verification_or_confirmation(settings):
    use_mail(settings)
    event = make_event(make_study(is_practice=True))
    Question.objects.update(outcome_is_public=True)
    assert page_of(sign_up(event, "one@example.org"), event).request["PATH_INFO"].endswith("/lobby/")


def test_repeated_payment_addresses_are_flagged_and_not_ticked_for_approval():
    event = make_event()
    for number, pay_to in enumerate(["x@example.org", "X+2@example.org", "y@example.org"]):
        sign_up(event, f"{number}@example.org", f"Name {number}", payment_address=pay_to)
    page = client_for(owner_of(event.study)).get(staff_page("event_people", event)).text
    assert page.count("Repeated address") == 2
    assert re.findall(r'aria-label="(Participant \d)" checked', page) == ["Participant 3"]


def test_an_ineligible_person_leaves_no_trace_and_gets_no_second_try():
    event = make_event()
    Protocol.objects.create(study=event.study, eligibility=parse_checks("Fluent?\n+ Yes\n- No"))
    client = client_for(make_user())
    for answer in ("1", "0"):
        assert "not eligible" in client.post(event.join_url, {"check_0": answer}).text
    assert not Participant.objects.exists()
    client_for(make_user()).post(event.join_url, {"check_0": "0"})
    assert event.applications.count() == 1


def test_the_waiting_list_moves_in_order_when_a_place_comes_free():
    event = make_event()
    Entrance.objects.create(event=event, places=1, open_sign_up=False)
    assert "by invitation" in client_for(make_user()).post(event.join_url).text
    links = invite_by_page(event, "a@example.org\nb@example.org\nc@example.org\nd@example.org")
    clients = [accept(links[index], event) for index in (0, 2, 1, 3)]

    def seated():
        return sorted(event.seats.filter(is_active=True).values_list("participant__number", flat=True))

    assert seated() == [1] and "number 2 in line" in page_of(clients[2], event).text
    withdraw(event.seats.get().participant, erase=False)
    assert seated() == [3]
    remove_seat(event.seats.get(is_active=True))
    do_chores()
    assert seated() == [2]
    decide(event, "admit", event.applications.filter(state="waiting"))
    assert seated() == [2, 4]


@pytest.mark.django_db(transaction=True)
def test_two_approvals_at_once_do_not_overfill_the_last_place():
    event = make_event()
    Entrance.objects.create(event=event, places=1)
    for name in "ab":
        sign_up(event, f"{name}@example.org")
    owner = owner_of(event.study)
    waiting = event.applications.select_related("event__study")
    assert at_once(*[lambda a=a: approve(a.event, [a.pk], owner) for a in waiting]) == [None, None]
    assert event.seats.count() == 1


def test_a_mail_scanner_that_opens_an_invitation_changes_nothing():
    [link] = invite_by_page(make_event(), "one@example.org")
    before, scanner = everything_stored(), Client()
    assert scanner.get(link).status_code == scanner.head(link).status_code == 200
    assert everything_stored() == before and "sessionid" not in scanner.cookies
    assert not tables_holding(link.split("/")[-2])


def test_the_link_in_another_browser_is_the_same_person_arm_step_and_wallet_until_it_is_replaced():
    event = make_event(has_humans_arm=True)
    [link] = invite_by_page(event, "one@example.org")
    first = accept(link, event)
    open_event(event, by=None)
    order(seat := event.seats.get())
    tick(event)
    before = list(Seat.objects.values("pk", "arm", "wallets", "wallets__cash_micros"))
    second = Client()
    assert second.post(link, follow=True).request["PATH_INFO"].endswith("/trade/")

    owner, person = client_for(owner_of(event.study)), [event.study_id, seat.participant.number]
    [new_link] = links_in(owner.post(reverse("new_personal_link", args=person)).text)
    assert Client().post(link).status_code == 410
    assert all(not page_of(old, event).context["user"].is_authenticated for old in (first, second))
    assert second.post(new_link, follow=True).request["PATH_INFO"].endswith("/trade/")
    assert before == list(Seat.objects.values("pk", "arm", "wallets", "wallets__cash_micros"))
    assert "another study" in second.post(make_event().join_url, follow=True).text
    owner.post(reverse("revoke_access", args=person))
    assert Client().post(new_link).status_code == 410


def test_someone_invited_to_a_second_event_keeps_their_pseudonym_and_is_invited_to_each_once():
    event = make_event()
    accept(invite_by_page(event, "One@Example.org")[0], event)
    assert invite_by_page(event, f"one@example.org\n{owner_of(event.study).email}") == []
    later = make_event(event.study)
    [link] = invite_by_page(later, "one@example.org\none@example.org")
    client = Client()
    client.post(link)
    client.post(later.join_url)
    assert later.seats.get().participant == event.seats.get().participant


def test_addresses_are_read_as_people_paste_them_and_a_bad_line_is_named():
    text = "\"O'Hara, A\" <a.o'hara@example.org>\r\n\r\nB Name\tB@example.org \nc@example.org; d@example.org,"
    assert [(each.name, each.email) for each in people_in_text(text)] == [
        ("O'Hara, A", "a.o'hara@example.org"),
        ("B Name", "b@example.org"),
        ("", "c@example.org"),
        ("", "d@example.org"),
    ]
    for bad in ("just a name", "a@example", "a@example.org b@"):
        with pytest.raises(Refused, match="Line 2"):
            people_in_text(f"ok@example.org\n{bad}")


def test_an_invitation_and_each_reminder_go_once_with_a_calendar_file_and_the_readers_time(
    settings, mailoutbox
):
    use_mail(settings)
    event = make_event(name="Round\none", duration_ticks=7200)
    schedule_event(event, datetime(2099, 1, 5, 15, tzinfo=UTC), by=None)
    table = SimpleUploadedFile(
        "people.csv", b"Name;E-mail;Time zone\r\nA Name;one@example.org;Asia/Tokyo\r\n"
    )
    client_for(owner_of(event.study)).post(staff_page("invite_from_table", event), {"table": table})
    assert not mailoutbox
    run_waiting_jobs()
    [letter] = mailoutbox
    assert letter.subject == "Invitation: Round one" and "6 January 2099, 00:00 (Asia/Tokyo)" in letter.body
    [appointment] = icalendar.Calendar.from_ical(letter.attachments[0].content).walk("vevent")
    assert [appointment.decoded(end).hour for end in ("dtstart", "dtend")] == [15, 17]
    [link] = links_in(letter.body)
    assert not tables_holding(link)

    accept(link, event)
    for hours in (30, 20, 0.5):
        schedule_event(event, timezone.now() + timedelta(hours=hours), by=None)
        do_chores(), do_chores()
    run_waiting_jobs()
    subjects = [each.subject.split(":")[0] for each in mailoutbox]
    assert (subjects.count("You have a place"), subjects.count("Reminder")) == (1, 2)


def test_each_invitation_holds_its_readers_own_link_and_time(settings, mailoutbox):
    use_mail(settings)
    event = make_event()
    schedule_event(event, datetime(2099, 1, 5, 15, tzinfo=UTC), by=None)
    zones = {"a@example.org": "Asia/Tokyo", "b@example.org": "Asia/Tokyo", "c@example.org": "Europe/Paris"}
    people = [Identity(email=address, time_zone=zone) for address, zone in zones.items()]
    links = {each.identity.email: each.link for each in invite(event, people, owner_of(event.study))}
    run_waiting_jobs()
    assert len(set(links.values())) == len(mailoutbox) == 3
    for letter in mailoutbox:
        assert list(links_in(letter.body)) == [links[letter.to[0]]] and zones[letter.to[0]] in letter.body


def test_mail_that_a_server_refuses_is_shown_as_not_sent_and_can_be_tried_again(
    settings, mailoutbox, monkeypatch
):
    use_mail(settings)
    event = make_event()
    invite_by_page(event, "one@example.org")

    def refuse(*_):
        raise smtplib.SMTPServerDisconnected

    with monkeypatch.context() as patch:
        patch.setattr(EmailBackend, "send_messages", refuse)
        run_waiting_jobs()
    owner = client_for(owner_of(event.study))
    assert "One e-mail could not be sent" in owner.get(reverse("participants", args=[event.study_id])).text
    owner.post(reverse("retry_mail", args=[event.study_id]))
    run_waiting_jobs()
    assert len(mailoutbox) == 1 and Letter.objects.get().sent_at


def test_prolific_people_need_no_approval_and_their_id_alone_never_resumes_a_session():
    event = make_event()
    owner = client_for(owner_of(event.study))
    page = owner.post(staff_page("event_people", event), {"prolific_code": "C1ABC", "places": 2}, follow=True)
    link = re.sub(r"\{\{%.*?%}}", PID, page.context["prolific_link"])
    client, before = Client(), everything_stored()
    assert client.get(link).status_code == 200 and everything_stored() == before
    assert client.post(link.replace(PID, "x", 1), follow=True).status_code == 200
    assert client.post(re.sub(r"prolific/[\w-]+", "prolific/guess", link)).status_code == 404
    [way_back] = links_in(client.post(link).text)
    assert sign_form(client, event).request["PATH_INFO"].endswith("/lobby/")

    stranger = Client()
    assert "has already joined" in stranger.post(link).text and "sessionid" not in stranger.cookies
    assert client.get(link).url.endswith("/lobby/")
    assert Participant.objects.count() == 1
    close_event(event, by=None)
    assert "app.prolific.com/submissions/complete?cc=C1ABC" in stranger.post(way_back, follow=True).text


def test_a_paid_event_on_a_public_outcome_takes_nobody_until_it_is_confirmed():
    event = make_event()
    owner, page = client_for(owner_of(event.study)), staff_page("event_known_outcomes", event)
    first, second = event.questions
    owner.post(page, {"public": [first.pk]})
    assert invite_by_page(event, "one@example.org") == []
    owner.post(page, {"public": [first.pk], "confirmed": "on"})
    assert len(invite_by_page(event, "one@example.org")) == 1
    Question.objects.filter(pk=second.pk).update(outcome_is_public=True)
    assert "not taking sign-ups" in client_for(make_user()).post(event.join_url).text


def test_the_ready_made_last_survey_finds_who_knew_a_result():
    study = make_study()
    event = make_event(study, post_instrument=pilot_surveys(study)[1])
    knew, _ = make_seat(event), make_seat(event)
    question = event.questions[1]
    answer_survey(event.post_survey, knew.participant, {("knew_result", question.key): "yes"})
    assert who_knew(event) == {knew.participant_id: {question.pk}}


def test_the_quotes_that_outlook_puts_round_an_address_or_a_name_are_no_part_of_it():
    text = "'a@example.org'\n'B O'Hara' <b@example.org>\nC Name <mailto:c@example.org>"
    assert [(each.name, each.email) for each in people_in_text(text)] == [
        ("", "a@example.org"),
        ("B O'Hara", "b@example.org"),
        ("C Name", "c@example.org"),
    ]


def test_an_invitation_that_was_declined_and_then_approved_still_asks_the_eligibility_questions():
    event = make_event()
    Protocol.objects.create(study=event.study, eligibility=parse_checks("Fluent?\n+ Yes\n- No"))
    [link] = invite_by_page(event, "one@example.org")
    for decision in ("decline", "approve"):
        decide(event, decision, event.applications.all())
    assert "Fluent?" in Client().post(link, follow=True).text
