from django.db import models
from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from markets.engine.matching import Purse, Refusal
from markets.models.events import Event, Market, Seat
from studies.models import AppendOnly

REFUSALS = {
    Refusal.CASH.value: _("You do not have enough cash left in this market."),
    Refusal.SHARES.value: _("You do not hold the shares that you tried to sell."),
    Refusal.LIMIT.value: _("The price moved past your limit before the order could be filled."),
    Refusal.CLOSED.value: _("The market closed before the order could be filled."),
}


class Wallet(models.Model):
    """One seat's money in one market, or that of all the bots of one kind."""

    market = models.ForeignKey(Market, models.CASCADE, related_name="wallets")
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="wallets")
    bot_kind = models.CharField(max_length=30, blank=True, help_text="A key of AUTOMATED_TRADERS.")
    bot_spec = models.JSONField(null=True, help_text="All that the bots know, frozen at opening.")
    endowment_micros = models.BigIntegerField()
    cash_micros = models.BigIntegerField()
    holdings = models.JSONField(default=dict)
    trade_count = models.PositiveIntegerField(default=0)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["market", "seat"], name="one_wallet_each"),
            models.CheckConstraint(condition=Q(cash_micros__gte=0), name="cash_is_never_negative"),
        ]

    def as_purse(self) -> Purse:
        return Purse(self.pk, self.cash_micros, dict(self.holdings), self.trade_count)


class OrderState(models.TextChoices):
    QUEUED = "queued"
    FILLED = "filled"
    REFUSED = "refused"
    CANCELLED = "cancelled"


# For orders and trades the database's own check of each reference would slow the tick. The
# ids come from rows read in the same transaction, and `audit` checks them.
class Order(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="orders", db_constraint=False)
    wallet = models.ForeignKey(
        Wallet, models.CASCADE, related_name="orders", db_index=False, db_constraint=False
    )
    key = models.CharField(max_length=64, help_text="Chosen by the client, so that a retry is harmless.")
    contract = models.CharField(max_length=200)
    shares = models.IntegerField(help_text="Negative for a sale.")
    limit_micros = models.BigIntegerField(null=True)
    state = models.CharField(max_length=10, choices=OrderState, default=OrderState.QUEUED)
    reason = models.CharField(max_length=10, blank=True)
    placed_at = models.DateTimeField()
    ended_tick = models.PositiveIntegerField(null=True)
    cost_micros = models.BigIntegerField(null=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["wallet", "key"], name="one_order_per_key")]
        indexes = [
            models.Index(fields=["event", "id"], condition=Q(state="queued"), name="queue_of_event"),
            models.Index(fields=["wallet"], condition=Q(state="queued"), name="queue_of_wallet"),
            models.Index(fields=["wallet", "id"], name="orders_of_wallet"),
        ]


class StandingState(models.TextChoices):
    """The label of each ending is what the trader is told."""

    ACTIVE = "active"
    REACHED = "reached", _("Stopped: the price reached your probability.")
    LIMIT = "limit", _("Stopped: one more share would pass your spending limit.")
    CASH = "cash", _("Stopped: you do not have enough cash left in this market.")
    CLOSED = "closed", _("Stopped: the market closed.")
    CANCELLED = "cancelled", _("Stopped at your request.")


class StandingOrder(models.Model):
    """Trade to my probability: it buys one share a tick until it ends. See markets.standing."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="standing_orders")
    wallet = models.ForeignKey(Wallet, models.CASCADE, related_name="standing_orders", db_index=False)
    key = models.CharField(max_length=64, help_text="Chosen by the client, so that a retry is harmless.")
    belief_contract = models.CharField(max_length=200, help_text="What `probability` is the chance of.")
    probability = models.FloatField()
    budget_micros = models.BigIntegerField(help_text="The most to spend in all.")
    contract = models.CharField(max_length=200, help_text="What it buys: the belief's, or all the rest.")
    limit_micros = models.BigIntegerField(help_text="What a share of that is worth to its owner.")
    shares = models.PositiveIntegerField(default=0)
    spent_micros = models.BigIntegerField(default=0)
    state = models.CharField(max_length=10, choices=StandingState, default=StandingState.ACTIVE)
    placed_at = models.DateTimeField()
    ended_tick = models.PositiveIntegerField(null=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["wallet", "key"], name="one_standing_order_per_key"),
            models.UniqueConstraint(
                fields=["wallet"], condition=Q(state="active"), name="one_standing_order"
            ),
        ]
        indexes = [
            models.Index(fields=["event", "id"], condition=Q(state="active"), name="standing_of_event")
        ]


class Trade(AppendOnly):
    market = models.ForeignKey(
        Market, models.CASCADE, related_name="trades", db_index=False, db_constraint=False
    )
    number = models.PositiveIntegerField(help_text="Counts from 1 in each market.")
    tick = models.PositiveIntegerField()
    at = models.DateTimeField()
    wallet = models.ForeignKey(Wallet, models.CASCADE, related_name="trades", db_constraint=False)
    order = models.OneToOneField(Order, models.CASCADE, null=True, related_name="trade", db_constraint=False)
    standing_order = models.ForeignKey(
        StandingOrder, models.CASCADE, null=True, related_name="trades", db_constraint=False
    )
    bot = models.PositiveIntegerField(null=True, help_text="Which of the wallet's bots bought.")
    by_bot = models.BooleanField(help_text="True for the event's bots and for a researcher's API bot.")
    contract = models.CharField(max_length=200)
    shares = models.IntegerField()
    cost_micros = models.BigIntegerField()
    level = models.FloatField(help_text="Book.level afterwards: in a yes/no market, the price of yes.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["market", "number"], name="trades_are_numbered")]


class PricePoint(models.Model):
    """Where a market stood after a tick in which it traded."""

    market = models.ForeignKey(Market, models.CASCADE, related_name="history", db_index=False)
    tick = models.PositiveIntegerField()
    level = models.FloatField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["market", "tick"], name="one_price_per_tick")]
