import io
import zipfile
from datetime import timedelta

import pytest
from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value, yield_hotp_counters_from_time
from django.core.management import call_command
from django.test import Client
from django.urls import reverse
from django.utils import timezone

from markets.lifecycle import close_event, open_event
from markets.seating import arrive
from participants.batches import make_batch, mark_paid
from participants.models import Identity, Participant, RetainedRecord
from participants.pay import balance_of
from participants.personal_data import personal_archive
from participants.retention import close_study
from participants.tasks import do_chores
from participants.withdrawal import withdraw
from studies.errors import Refused
from studies.exporting import Privacy, export_tables
from studies.models import Study, User
from studies.staffing import grant_role
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import (
    client_for,
    make_event,
    make_participant,
    make_seat,
    make_staff,
    make_study,
    order,
    owner_of,
    tick,
)
from tests.joining import PASSWORD, decide, finish, pay, sign_up, staff_page, tables_holding
from tests.marked_study import ANSWER, EMAIL, NAME, PAY_TO

pytestmark = pytest.mark.django_db


def marked_event():
    """A closed event. The marked person traded and answered; so did one other."""
    study = make_study()
    event = make_event(study, post_instrument=pilot_surveys(study)[1], min_trades=1)
    client = sign_up(event, EMAIL, NAME, payment_address=PAY_TO, quoting="on", sharing="on")
    decide(event, "approve", event.applications.all())
    arrive(seat := event.seats.get())
    other = make_seat(event)
    open_event(event, by=None)
    for each in (seat, other):
        order(each, position=0), order(each, position=1)
    tick(event)
    close_event(event, by=None)
    answer_survey(event.post_survey, seat.participant, {"strategy": ANSWER})
    answer_survey(event.post_survey, other.participant, {"strategy": "other words"})
    return event, client, seat.participant, other.participant


def test_no_marker_is_in_a_column_that_is_not_declared_an_identity_and_no_ip_address_is_stored():
    event, _, person, _ = marked_event()
    Identity.objects.filter(participant=person).update(prolific_id="ab" * 12)
    finish(event)
    pay(event.study, "prolific")
    dump = repr(
        [
            list(table.rows(event.study, [c for c in table.columns if c.privacy != Privacy.IDENTITY]))
            for table in export_tables()
        ]
    )
    assert ANSWER in dump
    assert not any(marker in dump for marker in (NAME, EMAIL, PAY_TO, "ab" * 12))
    assert not tables_holding("203.0.113.77")


def test_a_participant_downloads_all_their_data_and_nobody_elses():
    event, client, person, _ = marked_event()
    pay(event.study)
    archive = zipfile.ZipFile(io.BytesIO(client.get(reverse("download_my_data", args=[person.pk])).content))
    text = b"".join(map(archive.read, archive.namelist())).decode()
    assert all(
        mine in text for mine in (NAME, EMAIL, PAY_TO, ANSWER, "Total: $20.00", "You agree to take part.")
    )
    assert not any(other in text for other in ("other words", "Test Signature", event.draw_secret))
    assert len(archive.read("trades.csv").splitlines()) == 3


def test_the_download_does_not_tell_someone_their_arm_while_they_are_in_the_event():
    seat = make_seat(make_event())
    archive = zipfile.ZipFile(io.BytesIO(personal_archive(seat.participant)))
    assert b"hybrid" not in archive.read("seats.csv")


def test_erasure_removes_the_data_and_the_account_keeps_the_ledger_and_still_pays():
    event, client, person, other = marked_event()
    second_browser = Client()
    second_browser.post(reverse("account_login"), {"login": EMAIL, "password": PASSWORD})
    assert tables_holding(EMAIL) >= {"User", "EmailAddress", "Session", "Identity"}
    ledger = list(event.markets.values_list("trades__cost_micros", "wallets__cash_micros"))
    values = {"data_choice": "erase", "payment_address": PAY_TO}
    assert "still be paid" in client.post(reverse("withdraw", args=[person.pk]), values, follow=True).text
    assert not tables_holding(ANSWER) and not person.permissions.exists()
    assert tables_holding(EMAIL) == {"Identity"}

    pay(event.study)
    assert Identity.objects.filter(participant=person).exists(), "the drawn market is still to come"
    finish(event)
    batch = make_batch(event.study, "paypal", owner_of(event.study))
    assert batch.payments.get(participant=person).payee.address == PAY_TO
    mark_paid(batch, owner_of(event.study))
    assert not tables_holding(EMAIL)
    assert tables_holding(NAME) == tables_holding(PAY_TO) == {"RetainedRecord"}
    assert balance_of(person).paid_micros > 40_000_000 and balance_of(other).paid_micros > 40_000_000
    assert ledger == list(event.markets.values_list("trades__cost_micros", "wallets__cash_micros"))
    assert tables_holding("other words")
    call_command("audit")


def test_withdrawing_and_keeping_leaves_the_answers_frees_the_place_and_allows_erasure_later():
    event, client, person, _ = marked_event()
    later = make_event(event.study)
    client.post(later.join_url)
    client.post(reverse("withdraw", args=[person.pk]), {"data_choice": "keep", "payment_address": PAY_TO})
    assert tables_holding(ANSWER) and not later.applications.exists()
    assert "You have withdrawn" in client.post(later.join_url, follow=True).text
    withdraw(person, erase=True, by=owner_of(event.study))
    assert not tables_holding(ANSWER)


def test_erasure_spares_an_account_that_has_another_use():
    person = make_participant(make_study())
    user, elsewhere = person.user, make_study()
    grant_role(elsewhere, user, "coder", by=owner_of(elsewhere))
    withdraw(person, erase=True)
    assert User.objects.filter(pk=user.pk).exists() and not user.participations.exists()
    assert not Identity.objects.exists()


def test_closing_is_refused_while_money_is_owed_then_cuts_names_loose_and_keeps_them_for_their_period():
    event, _, person, _ = marked_event()
    study, owner = event.study, owner_of(event.study)
    pay(study)
    with pytest.raises(Refused, match="not been settled"):
        close_study(study, owner)
    finish(event)
    batch = make_batch(study, "finance", owner)
    with pytest.raises(Refused, match="still owed"):
        close_study(study, owner)
    mark_paid(batch, owner)
    reference = batch.payments.get(participant=person).payee.reference
    client = client_for(owner)
    assert client.get(reverse("retained_consents", args=[study.pk])).status_code == 403
    client.post(reverse("close_study", args=[study.pk]), {"name": study.name})

    assert not tables_holding(EMAIL) and tables_holding(ANSWER)
    assert tables_holding(NAME) == tables_holding(PAY_TO) == tables_holding(reference) == {"RetainedRecord"}
    assert not Participant.objects.exclude(user=None).exists()
    assert NAME in client.get(reverse("retained_consents", args=[study.pk])).text
    assert f"{NAME},{PAY_TO},20.00" in client.get(reverse("retained_payments", args=[study.pk])).text
    for days, kept in ((3 * 365 - 2, 2), (3 * 365 + 3, 0)):
        Study.objects.update(closed_at=timezone.now() - timedelta(days=days))
        do_chores()
        assert RetainedRecord.objects.count() == kept
    assert not tables_holding(NAME)


def test_each_look_at_names_each_export_and_each_staff_change_is_in_the_owners_trail():
    event, _, person, _ = marked_event()
    study = event.study
    finance = make_staff(study, "finance")
    batch = make_batch(study, "finance", finance)
    pages = [
        reverse("participant", args=[study.pk, person.number]),
        batch.get_absolute_url(),
        reverse("batch_file", args=[study.pk, batch.pk, "csv"]),
    ]
    viewers = [(finance, page) for page in pages]
    viewers += [
        (owner_of(study), page)
        for page in (reverse("participants", args=[study.pk]), staff_page("event_people", event))
    ]
    for user, page in viewers:
        before = study.audit_trail.filter(actor=user).count()
        assert NAME in client_for(user).get(page).text
        assert study.audit_trail.filter(actor=user).count() == before + 1
    trail = client_for(owner_of(study)).get(reverse("download_trail", args=[study.pk])).text
    assert (
        f"role granted,account: {finance.email}; role: finance" in trail
        or f"role: finance; account: {finance.email}" in trail
    )
    assert f"{finance.email},identities viewed" in trail and f"{finance.email},exported" in trail
    assert NAME not in trail and EMAIL not in trail


def test_staff_with_two_factor_sign_in_need_a_code_even_with_no_mail_server():
    study = make_study()
    owner = owner_of(study)
    owner.set_password(PASSWORD)
    owner.save()

    def signing_in():
        client = Client()
        client.post(reverse("account_login"), {"login": owner.email, "password": PASSWORD})
        return client

    def code(step):
        return format_hotp_value(hotp_value(secret, list(yield_hotp_counters_from_time())[step]))

    client = signing_in()
    client.post(reverse("account_reauthenticate"), {"password": PASSWORD})
    secret = client.get(reverse("mfa_activate_totp")).context["form"].secret
    client.post(reverse("mfa_activate_totp"), {"code": code(1)})
    client = signing_in()
    assert client.get(study.get_absolute_url()).status_code == 302
    client = signing_in()
    client.post(reverse("mfa_authenticate"), {"code": code(2)})
    assert "<td>On</td>" in client.get(reverse("staff", args=[study.pk])).text
