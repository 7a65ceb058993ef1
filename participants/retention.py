"""Cutting identities loose from pseudonyms, and keeping them no longer than the protocol says."""

from collections import defaultdict
from collections.abc import Collection
from datetime import date
from typing import Any
from zoneinfo import ZoneInfo

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from participants.accounts import release_accounts
from participants.models import Identity, Letter, Payee, Reason, RetainedRecord, Signature
from participants.pay import balances, still_to_be_paid
from participants.protocol import protocol_of, today_in
from studies.declarations import declared
from studies.errors import Refused
from studies.models import Study, User
from studies.money import format_money
from studies.staffing import lock_study
from studies.trail import record


def closing_obstacles(study: Study) -> list[str]:
    obstacles = [each for find in declared("exports", "CLOSING_OBSTACLES") for each in find(study)]
    owed = 0 if study.is_practice else sum(max(0, each.owed_micros) for each in balances(study).values())
    if owed:
        cause = _("%s is still owed. Put it in a batch, pay it, and mark the batch as paid.")
        obstacles.append(cause % format_money(owed, study.currency))
    elif not obstacles and still_to_be_paid(study):
        obstacles.append(_("Some people may still earn money, as from an interview that is booked."))
    if Letter.objects.filter(participant__study=study, sent_at=None, error="").exists():
        obstacles.append(_("Some e-mail, such as receipts, is still waiting to be sent."))
    return obstacles


@transaction.atomic
def close_study(study: Study, by: User) -> None:
    lock_study(study)
    if study.closed_at:
        return
    if obstacles := closing_obstacles(study):
        raise Refused(" ".join(obstacles))
    for close in declared("exports", "ON_CLOSING"):
        close(study)
    everyone = list(study.participants.values_list("pk", flat=True))
    release_accounts(everyone)
    # Written again among the rest, so that the order of the rows does not tell who was erased, or when.
    earlier = list(study.retained_records.all())
    study.retained_records.all().delete()
    records = earlier + _cut_loose(study, everyone)
    RetainedRecord.objects.bulk_create(sorted(records, key=lambda each: each.pk))
    study.closed_at = timezone.now()
    study.save(update_fields=["closed_at"])
    record(study, by, "study closed", records=len(records))


@transaction.atomic
def finish_erasures(study: Study) -> None:
    """Cut loose the identity of everyone who asked for erasure and has now been paid."""
    lock_study(study)
    erased = Identity.objects.filter(study=study, participant__erased_at__isnull=False)
    if waiting := set(erased.values_list("participant", flat=True)):
        RetainedRecord.objects.bulk_create(_cut_loose(study, waiting - still_to_be_paid(study)))


def _cut_loose(study: Study, participant_ids: Collection[int]) -> list[RetainedRecord]:
    """Delete all that names these people. Returns, unsaved, what must be kept of those who signed or were paid."""
    zone = ZoneInfo(study.time_zone)
    signatures = Signature.objects.filter(consent__participant__in=participant_ids)
    payees = Payee.objects.filter(payment__participant__in=participant_ids)
    identities = Identity.objects.filter(participant__in=participant_ids)
    consents: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for signature in signatures.select_related("consent__form").defer("consent__form__text").order_by("pk"):
        consent = signature.consent
        consents[consent.participant_id].append(
            {
                "name": signature.name,
                "version": consent.form.version,
                "protocol": consent.protocol_number,
                "day": consent.signed_at.astimezone(zone).date().isoformat(),
                "opt_ins": consent.opt_ins,
            }
        )
    payments: dict[int, list[dict[str, Any]]] = defaultdict(list)
    for payee in payees.select_related("payment__batch").order_by("pk"):
        batch = payee.payment.batch
        payments[payee.payment.participant_id].append(
            {
                "batch": batch.number,
                "reference": payee.reference,
                "address": payee.address,
                "day": (batch.paid_at or batch.created_at).astimezone(zone).date().isoformat(),
                "amount_micros": payee.payment.amount_micros,
            }
        )
    records = [
        RetainedRecord(
            study=study,
            name=name,
            paid_to=payments[who][-1]["address"] if payments[who] else "",
            consents=consents[who],
            payments=payments[who],
        )
        for who, name in identities.values_list("participant", "name")
        if consents[who] or payments[who]
    ]
    for rows in (
        signatures,
        payees,
        identities,
        Reason.objects.filter(line__participant__in=participant_ids),
    ):
        rows.delete()
    return records


def retained_until(study: Study) -> date | None:
    """The last day on which a closed study's records are kept."""
    if study.closed_at is None:
        return None
    closed = study.closed_at.astimezone(ZoneInfo(study.time_zone)).date()
    first_of_month = closed.replace(year=closed.year + protocol_of(study).retention_years, day=1)
    # Counting from the first of the month takes 29 February to 1 March.
    return first_of_month + (closed - closed.replace(day=1))


def destroy_expired_records() -> None:
    holding = RetainedRecord.objects.values("study")
    for study in Study.objects.filter(closed_at__isnull=False, pk__in=holding):
        if (last_day := retained_until(study)) and today_in(study) > last_day:
            with transaction.atomic():
                record(study, None, "retained records destroyed", records=study.retained_records.count())
                study.retained_records.all().delete()
