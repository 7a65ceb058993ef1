import io

import pytest
from django.core.management import CommandError, call_command
from django.db import connection

from console.demo_claims import DEMO_CLAIMS
from console.rehearsal import rehearse
from markets.models import Event, Trade

A_BOTS = "id = (SELECT MIN(id) FROM markets_trade WHERE bot IS NOT NULL)"
A_PERSONS = "id = (SELECT MIN(id) FROM markets_trade WHERE bot IS NULL)"


@pytest.fixture
def event(db):
    return rehearse(DEMO_CLAIMS[:1], traders=4, ticks=40, seed=1)


def audit():
    output = io.StringIO()
    call_command("audit", stdout=output)
    return output.getvalue()


@pytest.mark.parametrize(
    "change",
    [
        f"UPDATE markets_trade SET cost_micros = cost_micros + 1 WHERE {A_PERSONS}",
        f"UPDATE markets_trade SET contract = 'x' WHERE {A_PERSONS}",
        f"UPDATE markets_trade SET shares = 2 WHERE {A_BOTS}",
        f"UPDATE markets_trade SET level = level + 0.00001 WHERE {A_BOTS}",
        f"UPDATE markets_trade SET bot = bot + 1 WHERE {A_BOTS}",
        f"UPDATE markets_trade SET tick = tick + 1 WHERE {A_PERSONS}",
        f"UPDATE markets_trade SET by_bot = TRUE WHERE {A_PERSONS}",
        "DELETE FROM markets_trade WHERE id = (SELECT MAX(id) FROM markets_trade)",
        "UPDATE markets_wallet SET cash_micros = cash_micros + 1",
        "UPDATE markets_event SET draw_secret = 'chosen later'",
        "UPDATE participants_payline SET amount_micros = amount_micros + 1 WHERE kind = 'cash'",
    ],
)
def test_the_audit_passes_and_then_fails_once_a_record_is_altered(event, change):
    assert "Every ledger replays" in audit()
    with connection.cursor() as cursor:
        cursor.execute(change)
    with pytest.raises(CommandError, match=f"Event {event.pk}"):
        audit()


def test_on_another_numpy_the_audit_says_that_it_did_not_check_the_bots(event):
    Event.objects.update(numpy_version="1.0.0")
    assert "decisions were not checked" in audit()


def test_a_trade_cannot_be_changed_through_the_models(event):
    trade = Trade.objects.first()
    for change in (
        trade.save,
        trade.delete,
        Trade.objects.all().delete,
        lambda: Trade.objects.update(shares=0),
    ):
        with pytest.raises(TypeError, match="never"):
            change()
