"""Running an event: the clock's controls, messages, and who needs attention."""

import json
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone

from markets.event_day.exports import erase_help_requests
from markets.event_day.models import HelpRequest
from markets.event_day.monitor import clock_health, people_of
from markets.event_day.notices import announce, answer_request, ask_staff
from markets.lifecycle import extend_event, open_event, pause_event, resume_event
from markets.seating import join_event
from markets.stream import publishing
from markets.stream.messages import part_for
from markets.stream.presence import report_online
from markets.ticking import run_tick
from participants.enrolment import enrol
from studies.errors import Refused
from surveys.ready_made import pilot_surveys
from tests.building import (
    client_for,
    make_event,
    make_open_event,
    make_participant,
    make_seat,
    make_study,
    make_user,
    order,
    owner_of,
    tick,
)

pytestmark = pytest.mark.django_db


def staff_post(event, name, *arguments, **data):
    url = reverse(name, args=[event.study_id, event.pk, *arguments])
    console = reverse("live_console", args=[event.study_id, event.pk])
    return client_for(owner_of(event.study)).post(url, data, follow=True, headers={"Referer": console})


def test_a_pause_costs_no_time_keeps_waiting_orders_and_is_no_outage():
    event, (seat, _) = make_open_event()
    run_tick(event.pk, second=1000)
    waiting = order(seat)
    pause_event(event, by=None)
    assert not run_tick(event.pk, second=1001)
    with pytest.raises(Refused):
        order(seat)
    resume_event(event, by=None)
    assert run_tick(event.pk, second=1600)
    for row in (event, waiting):
        row.refresh_from_db()
    assert (event.ticks_left, waiting.state, event.gaps.count()) == (98, "filled", 0)
    run_tick(event.pk, second=1605)
    assert (clock_health(event).gap_count, clock_health(event).gap_seconds) == (1, 4)


def test_an_extended_event_closes_that_much_later():
    event, _ = make_open_event(duration_ticks=3)
    tick(event, 2)
    extend_event(event, 4, by=None)
    tick(event, 4)
    assert event.state == "open"
    tick(event)
    assert (event.state, event.tick) == ("closed", 7)
    with pytest.raises(Refused, match="Closed"):
        extend_event(event, 60, by=None)


def test_extending_a_long_event_moves_its_date():
    date = timezone.now() + timedelta(days=30)
    event, _ = make_open_event(closes_at=date)
    staff_post(event, "extend_event", amount=2, unit=86400)
    event.refresh_from_db()
    assert event.closes_at == date + timedelta(days=2)
    assert event.ticks_left == pytest.approx(32 * 86400, abs=30)
    assert "up to two years" in staff_post(event, "extend_event", amount=900, unit=86400).text
    assert "whole number" in staff_post(event, "extend_event", amount=-1, unit=60).text


def test_everything_done_from_the_console_is_recorded_with_who_did_it():
    study = make_study()
    event, (seat, _) = make_open_event(study=study, pre_instrument=pilot_surveys(study)[0])
    late = join_event(event, make_participant(study))
    ask_staff(seat, "Can I sell?")
    for action in ("pause", "resume"):
        staff_post(event, "event_action", action)
    staff_post(event, "extend_event", amount=5, unit=60)
    staff_post(event, "announce", text="Five more minutes.")
    staff_post(event, "answer_help_request", seat.help_requests.get().pk, text="Yes.")
    staff_post(event, "admit_latecomer", late.pk)
    log = staff_post(event, "remove_from_event", seat.pk).context["log"]
    assert [words for entry, words in reversed(log) if entry.actor == owner_of(study)] == [
        *("Paused", "Resumed", "Extended by 5 min", "Announcement sent", "Participant 1 was answered"),
        *("Participant 3 was admitted", "Participant 1 was removed"),
    ]
    assert late.wallets.count() == 2 and not event.seats.get(pk=seat.pk).is_active
    assert "Five more" not in str(list(study.audit_trail.values_list("details")))


def test_an_announcement_reaches_everyone_and_an_answer_only_its_asker(
    monkeypatch, django_capture_on_commit_callbacks
):
    event, seats = make_open_event(has_humans_arm=True)
    ask_staff(seats[0], "Can I sell?")
    sent = []
    monkeypatch.setattr(publishing, "_publish", sent.append)
    with django_capture_on_commit_callbacks(execute=True):
        announce(event, "<b>Ten minutes</b> left", by=owner_of(event.study))
        answer_request(seats[0].help_requests.get(), "You may sell.", by=owner_of(event.study))

    def heard(seat):
        parts = [json.loads(part_for(message, seat.arm, str(seat.pk))) for message in sent]
        assert [part["notice_count"] for part in parts] == [1, 2]
        return [part["notice"]["text"] for part in parts if "notice" in part]

    assert heard(seats[0]) == ["<b>Ten minutes</b> left", "You may sell."]
    assert heard(seats[1]) == ["<b>Ten minutes</b> left"]
    asker, other = (client_for(seat.participant.user).get(event.join_url, follow=True).text for seat in seats)
    assert "&lt;b&gt;Ten minutes" in asker and "&lt;b&gt;Ten minutes" in other
    assert "You may sell." in asker and "You may sell." not in other and "Can I sell?" not in other
    with pytest.raises(Refused, match="already been answered"):
        answer_request(seats[0].help_requests.get(), "No.", by=owner_of(event.study))


def test_asking_is_limited_keeps_the_draft_and_is_erased_with_the_person():
    event, (seat, _) = make_open_event()
    client, url = client_for(seat.participant.user), reverse("help_desk", args=[event.slug])
    for text in ("one", "one", "two", "three"):
        assert "Sent." in client.post(url, {"text": text}).text
    refused = client.post(url, {"text": "the fourth"}).text
    assert "wait for their answer" in refused and "the fourth</textarea>" in refused
    assert "at most 1000" in client.post(url, {"text": "x" * 1001}).text
    assert seat.help_requests.count() == 3
    erase_help_requests(seat.participant)
    assert not HelpRequest.objects.exists()


def test_nothing_a_person_writes_is_stored_before_consent():
    event, user = make_event(), make_user()
    join_event(event, enrol(event.study, user))
    client_for(user).post(reverse("help_desk", args=[event.slug]), {"text": "Hello"})
    assert not HelpRequest.objects.exists()


def test_the_console_says_who_is_online_stuck_or_short():
    event = make_event(min_trades=1)
    busy, idle, gone = (make_seat(event) for _ in range(3))
    unsigned = join_event(event, enrol(event.study, make_user()))
    assert not any(person.trouble or person.is_short for person in people_of(event))
    event.seats.update(joined_at=timezone.now() - timedelta(minutes=20))
    assert [person.seat for person in people_of(event) if person.trouble] == [unsigned]
    open_event(event, by=None)
    order(busy)
    tick(event)
    report_online({event.pk: {busy.pk, idle.pk}})
    assert [(p.seat, p.step, p.is_online, p.is_short, str(p.trouble)) for p in people_of(event)] == [
        (gone, "trade", False, True, "Not connected"),
        (unsigned, "consent", False, False, "Missing the trading"),
        (idle, "trade", True, True, ""),
        (busy, "trade", True, False, ""),
    ]
    report_online({})
    assert clock_health(event).is_late


def test_the_consoles_queries_do_not_grow_with_the_people():
    event, (seat, _) = make_open_event(has_humans_arm=True)
    client, url = client_for(owner_of(event.study)), reverse("live_console", args=[event.study_id, event.pk])
    ask_staff(seat, "Hello?")
    counts = []
    for _ in range(2):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(url).status_code == 200
        counts.append(len(queries))
        for _ in range(4):
            ask_staff(make_seat(event), "Hello?")
    assert counts[0] == counts[1]
