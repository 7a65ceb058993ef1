import csv
import io
from decimal import Decimal

import pytest
from django.db import IntegrityError, transaction
from django.urls import reverse
from hypothesis import given, settings
from hypothesis import strategies as st

from markets.admission.cost import cost_range
from markets.lifecycle import close_event, open_event
from markets.resolving import ranking
from participants.batch_files import service_file
from participants.batches import dues, make_batch, mark_paid
from participants.models import Batch, BatchedLine, Identity, PayLine, Payment
from participants.pay import adjust, balance_of, owe
from studies.errors import Refused
from studies.jobs import run_waiting_jobs
from studies.money import UNIT
from tests.building import (
    at_once,
    client_for,
    make_event,
    make_open_event,
    make_participant,
    make_questions,
    make_seat,
    make_study,
    order,
    owner_of,
    tick,
)
from tests.joining import finish, pay, staff_page, use_mail

pytestmark = pytest.mark.django_db


def owed(study, *amounts, kind="fee", name="Test Signature"):
    person = make_participant(study, name=name)
    owe(
        PayLine(participant=person, source=f"s{n}", kind=kind, amount_micros=m) for n, m in enumerate(amounts)
    )
    return person


def rows_of(batch):
    address = reverse("batch_file", args=[batch.study_id, batch.pk, "csv"])
    return list(
        csv.reader(io.StringIO(client_for(owner_of(batch.study)).get(address).content.decode("utf-8-sig")))
    )


@pytest.mark.parametrize(("currency", "shown", "filed"), [("USD", "$17.01", "17.01"), ("JPY", "¥18", "18")])
def test_screen_receipt_and_sheet_agree_on_a_balance_of_17_004999(
    currency, shown, filed, settings, mailoutbox
):
    use_mail(settings)
    event = make_event(make_study(currency=currency), fee_micros=0, min_trades=0, endowment_micros=17_004_999)
    seat = make_seat(event)
    open_event(event, by=None)
    finish(event)
    batch = pay(event.study)
    run_waiting_jobs()
    assert f"data-total>{shown}<" in client_for(seat.participant.user).get(event.join_url, follow=True).text
    assert f"Total: {shown}\n" in mailoutbox[0].body
    assert rows_of(batch)[1][3:5] == [filed, currency]


def test_the_fee_is_paid_today_and_next_months_sheet_holds_only_the_rest():
    event, [active, idle] = make_open_event()
    for position in (0, 0, 0, 1, 1, 1):
        order(active, position=position)
    tick(event)
    close_event(event, by=None)
    first = pay(event.study)
    with pytest.raises(Refused, match="Nothing unpaid"):
        pay(event.study)
    finish(event)
    second = pay(event.study)
    assert [row[3] for row in rows_of(first)[1:]] == ["20.00", "20.00"]
    assert second.payments.get().participant == active.participant
    wallet = active.wallets.get(market__question=ranking(event)[0])
    assert 0 <= Decimal(rows_of(second)[1][3]) * UNIT - (wallet.cash_micros + 3 * UNIT) < 10_000
    assert balance_of(active.participant).owed_micros == balance_of(idle.participant).owed_micros == 0
    with pytest.raises(IntegrityError), transaction.atomic():
        BatchedLine.objects.create(line=PayLine.objects.first(), payment=second.payments.get())


@pytest.mark.django_db(transaction=True)
def test_two_batches_made_at_once_hold_each_line_once():
    study = make_study()
    owed(study, 5 * UNIT)
    owner = owner_of(study)
    results = at_once(lambda: make_batch(study, "finance", owner), lambda: make_batch(study, "paypal", owner))
    assert {type(each) for each in results} == {Batch, Refused}
    assert Payment.objects.get().amount_micros == 5 * UNIT


@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 30 * UNIT), st.booleans()), min_size=1, max_size=5))
def test_however_pay_is_split_into_batches_it_is_rounded_up_once(steps):
    study = make_study()
    person = make_participant(study)
    for number, (micros, pays_now) in enumerate([*steps, (0, True)]):
        owe([PayLine(participant=person, source=str(number), kind="cash", amount_micros=micros)])
        if pays_now and dues(study):
            pay(study)
    paid = list(person.payments.values_list("amount_micros", flat=True))
    assert all(each > 0 and each % 10_000 == 0 for each in paid)
    assert 0 <= sum(paid) - sum(micros for micros, _ in steps) < 10_000


def test_paypal_and_prolific_files_have_their_services_shapes_and_no_pseudonym():
    study = make_study(currency="GBP")
    by_mail, recruited = owed(study, 1_234_500_000, name="=cmd()"), owed(study, 6 * UNIT)
    owe([PayLine(participant=recruited, source="e", kind="cash", amount_micros=2_500_000)])
    Identity.objects.filter(participant=recruited).update(prolific_id="5f" * 12, email="")
    client, page = client_for(owner_of(study)), reverse("payments", args=[study.pk])
    assert "not paid twice" in client.post(page, {"kind": "prolific"}).text
    client.post(page, {"kind": "paypal"})
    client.post(page, {"kind": "prolific", "fee": "reward"})
    paypal, prolific = study.batches.order_by("number")
    [[address, amount, currency, reference, _, wallet]] = rows_of(paypal)
    assert (address, amount, currency, wallet) == (by_mail.user.email, "1234.50", "GBP", "PayPal")
    assert len(reference) <= 30
    assert service_file(prolific) == f"{'5f' * 12},2.50\n"
    assert "Sending it twice pays twice" in client.get(paypal.get_absolute_url()).text
    mark_paid(paypal, owner_of(study))
    assert client.get(reverse("batch_file", args=[study.pk, paypal.pk, "csv"])).status_code == 403
    adjust(by_mail, UNIT, "Late payment", "k", owner_of(study))
    assert rows_of(pay(study))[1][1] == "'=cmd()"


def test_people_who_share_a_payment_address_are_held_back_until_staff_have_looked():
    study = make_study()
    honest, *twins = (owed(study, UNIT) for _ in range(3))
    for twin, address in zip(twins, ["A.Twin+1@gmail.com", "atwin@googlemail.com"], strict=True):
        Identity.objects.filter(participant=twin).update(payment_address=address)
    assert pay(study, "paypal").payments.get().participant == honest
    with pytest.raises(Refused, match="repeated address"):
        pay(study, "paypal")
    assert pay(study, "paypal", with_repeats=True).payments.count() == 2


def test_a_practice_studys_pay_never_enters_a_batch():
    study = make_study(is_practice=True)
    owed(study, UNIT)
    assert dues(study) == []
    with pytest.raises(Refused, match="practice"):
        pay(study)


def test_an_adjustment_needs_a_reason_counts_once_and_cannot_take_back_what_is_batched():
    study = make_study()
    person = owed(study, 5 * UNIT)
    client, page = client_for(owner_of(study)), reverse("participant", args=[study.pk, person.number])
    good = {"do": "adjust", "key": "a", "amount_micros": "-2", "reason": "Left early"}
    for changes in ({"reason": " "}, {"amount_micros": "0.001"}, {"amount_micros": "-5.01"}, {}, {}):
        client.post(page, good | changes)
    assert balance_of(person).owed_micros == 3 * UNIT
    assert "Adjustment: Left early" in client_for(person.user).get(reverse("my_data", args=[person.pk])).text
    pay(study)
    with pytest.raises(Refused, match=r"At most \$0.00"):
        adjust(person, -UNIT, "More", "b", owner_of(study))


@pytest.mark.parametrize("after_settling", [False, True])
def test_waiving_the_minimum_pays_what_enough_trades_would_have(after_settling):
    event, [waived, other] = make_open_event()
    order(waived, position=0), order(waived, position=1)
    tick(event)
    close_event(event, by=None)
    if after_settling:
        finish(event)
    for _ in range(2):
        values = {"chosen": [waived.pk], "reason": "The site was down"}
        client_for(owner_of(event.study)).post(staff_page("waive_activity_rule", event), values)
    finish(event)
    cash = waived.wallets.get(market__question=ranking(event)[0]).cash_micros
    assert 0 <= balance_of(waived.participant).owed_micros - (20 * UNIT + cash + UNIT) < 10_000
    assert balance_of(other.participant).owed_micros == 20 * UNIT
    page = client_for(waived.participant.user).get(event.join_url, follow=True).text
    assert "Adjustment: The site was down" in page and "$25.00 to start" in page


def test_people_who_all_know_the_outcome_come_close_to_the_most_that_it_can_cost_and_never_pass_it():
    study = make_study()
    event = make_event(study, make_questions(study, 1))
    seats = [make_seat(event) for _ in range(2)]
    before = cost_range(event)
    open_event(event, by=None)
    for _ in range(16):
        for seat in seats:
            order(seat)
        tick(event)
    finish(event)
    total = sum(due.amount_micros for due in dues(event.study))
    assert (before.people, before.least_micros, before.even_micros) == (2, 40 * UNIT, 90 * UNIT)
    assert before.even_micros + 0.9 * before.market_maker_micros < total <= before.most_micros


def test_the_most_counts_all_of_the_bots_money():
    event = make_event(bots_share=0.5)
    for _ in range(4):
        make_seat(event)
    before = cost_range(event)
    open_event(event, by=None)
    assert 0 < cost_range(event).bots_micros <= before.bots_micros == 100 * UNIT


def test_an_adjustment_form_sent_again_with_another_amount_is_refused_and_not_ignored():
    study = make_study()
    person = owed(study, UNIT)
    for _ in range(2):
        adjust(person, 2 * UNIT, "Outage", "same", owner_of(study))
    with pytest.raises(Refused, match="already used"):
        adjust(person, 5 * UNIT, "Travel", "same", owner_of(study))
    assert balance_of(person).earned_micros == 3 * UNIT
