import math
import secrets

from django.db import models
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from markets.engine.lmsr import Book
from markets.models.questions import Question
from participants.models import Participant
from studies.models import Study, User
from studies.money import UNIT
from surveys.models import Administration, Instrument


class EventState(models.TextChoices):
    DRAFT = "draft", _("Draft")
    SCHEDULED = "scheduled", _("Taking sign-ups")
    OPEN = "open", _("Trading")
    PAUSED = "paused", _("Paused")
    CLOSED = "closed", _("Closed")
    SETTLED = "settled", _("Settled")


ENDED = (EventState.CLOSED, EventState.SETTLED)


class Arm(models.TextChoices):
    HYBRID = "hybrid", _("Hybrid")
    HUMANS = "humans", _("Humans only")
    BOTS = "bots", _("Bots only")


class Briefing(models.TextChoices):
    """How much a participant is told about the bots. The consent form discloses them to everyone."""

    CONSENT = "consent", _("Only what the consent form says")
    PRESENCE = "presence", _("Whether bots trade in their markets")
    DETAIL = "detail", _("Whether bots trade, how they decide, and their money")


def default_briefings() -> list[str]:
    return [Briefing.PRESENCE.value]


def new_slug() -> str:
    return secrets.token_hex(8)


def new_seed() -> int:
    return secrets.randbits(48)


class Event(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="events")
    slug = models.SlugField(unique=True, default=new_slug)
    name = models.CharField(_("name"), max_length=200)
    state = models.CharField(max_length=10, choices=EventState, default=EventState.DRAFT, db_index=True)

    # Chosen while it is a draft.
    duration_ticks = models.PositiveIntegerField(default=7200)
    endowment_micros = models.BigIntegerField(default=25 * UNIT)
    fee_micros = models.BigIntegerField(default=20 * UNIT)
    share_micros = models.BigIntegerField(default=UNIT)
    min_trades = models.PositiveIntegerField(default=3)
    bots_share = models.FloatField(default=0.5)
    has_humans_arm = models.BooleanField(default=False)
    briefings = models.JSONField(default=default_briefings, help_text="Each person gets one, at random.")
    expected_people = models.PositiveIntegerField(
        null=True, blank=True, help_text="Size the markets for at least this many, over all arms."
    )
    max_order_shares = models.PositiveIntegerField(default=1)
    allows_standing_orders = models.BooleanField(default=False)
    requires_practice = models.BooleanField(default=False)
    allows_api = models.BooleanField(default=False)
    pre_instrument = models.ForeignKey(Instrument, models.RESTRICT, null=True, blank=True, related_name="+")
    post_instrument = models.ForeignKey(Instrument, models.RESTRICT, null=True, blank=True, related_name="+")
    starts_at = models.DateTimeField(null=True, blank=True)
    closes_at = models.DateTimeField(
        null=True, blank=True, help_text="For a long event: it closes on this date."
    )
    seed = models.BigIntegerField(default=new_seed)
    # Ticked by a rehearsal as fast as it can go, and left alone by beat.
    has_fast_clock = models.BooleanField(default=False)

    # Fixed when sign-ups open.
    pre_survey = models.ForeignKey(Administration, models.RESTRICT, null=True, related_name="+")
    post_survey = models.ForeignKey(Administration, models.RESTRICT, null=True, related_name="+")
    draw_secret = models.CharField(max_length=64, blank=True)
    commitment = models.CharField(max_length=64, blank=True)

    # Fixed when trading opens.
    liquidity = models.FloatField(default=100)
    bots_cash_micros = models.BigIntegerField(default=0)
    bot_rate = models.FloatField(default=0)
    engine_version = models.CharField(max_length=20, blank=True)
    numpy_version = models.CharField(max_length=20, blank=True)
    opened_at = models.DateTimeField(null=True)

    tick = models.PositiveIntegerField(default=0)
    last_second = models.BigIntegerField(null=True, help_text="The Unix time of the latest tick.")
    revision = models.PositiveIntegerField(default=0, help_text="The number of the latest message.")
    notice_count = models.PositiveIntegerField(default=0, help_text="Announcements and answers so far.")

    closed_at = models.DateTimeField(null=True)
    drawn_at = models.DateTimeField(null=True)
    paying_question = models.ForeignKey(Question, models.RESTRICT, null=True, related_name="+")

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("event", args=[self.study_id, self.pk])

    @property
    def join_url(self) -> str:
        return reverse("join", args=[self.slug])

    @property
    def has_ended(self) -> bool:
        return self.state in ENDED

    @property
    def ticks_left(self) -> int:
        if self.has_ended:
            return 0
        left = self.duration_ticks - self.tick
        return min(left, self.seconds_to_closing_date) if self.closes_at else left

    @property
    def seconds_to_closing_date(self) -> int:
        assert self.closes_at is not None
        return max(0, math.ceil((self.closes_at - timezone.now()).total_seconds()))

    @property
    def people_arms(self) -> list[Arm]:
        return [Arm.HYBRID, Arm.HUMANS] if self.has_humans_arm else [Arm.HYBRID]

    @property
    def briefing_labels(self) -> list[str]:
        return [str(Briefing(briefing).label) for briefing in self.briefings]

    @property
    def pay_source(self) -> str:
        return f"event:{self.pk}"

    @property
    def questions(self) -> list[Question]:
        markets = self.markets.filter(arm=Arm.HYBRID).select_related("question").order_by("position")
        return [market.question for market in markets]


class Market(models.Model):
    event = models.ForeignKey(Event, models.CASCADE, related_name="markets")
    question = models.ForeignKey(Question, models.RESTRICT, related_name="markets")
    arm = models.CharField(max_length=10, choices=Arm)
    position = models.PositiveIntegerField()
    shares = models.JSONField(help_text="How many the market maker has sold of each outcome.")
    prior = models.JSONField(null=True, help_text="Opening prices, if they are not equal.")
    bot_trades = models.PositiveIntegerField(default=0)
    human_trades = models.PositiveIntegerField(default=0)
    closed_tick = models.PositiveIntegerField(
        null=True, help_text="Its last tick, if it closed before its event."
    )

    class Meta:
        constraints = [models.UniqueConstraint(fields=["event", "arm", "question"], name="one_market_each")]

    @property
    def trade_count(self) -> int:
        return self.bot_trades + self.human_trades

    def book(self, at_opening: bool = False) -> Book:
        shares = [0] * len(self.shares) if at_opening else self.shares
        return Book(shares, self.event.liquidity, self.event.share_micros, self.prior)

    @property
    def forecast(self) -> float | None:
        """The price of yes, or None if nobody has traded: an untouched 50% is no forecast."""
        return self.book().level if self.trade_count else None


class Seat(models.Model):
    """A participant's place in an event."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="seats")
    participant = models.ForeignKey(Participant, models.CASCADE, related_name="seats")
    arm = models.CharField(max_length=10, choices=Arm, default=Arm.HYBRID)
    # The arm and the briefing are drawn on arrival; see markets.event_day.assignment.
    briefing = models.CharField(max_length=10, choices=Briefing, default=Briefing.CONSENT)
    assignment_number = models.PositiveIntegerField(null=True, help_text="Counts from 0 in each event.")
    joined_at = models.DateTimeField(default=timezone.now)
    arrived_at = models.DateTimeField(null=True, help_text="When they reached the lobby and got wallets.")
    is_active = models.BooleanField(default=True, help_text="False once removed or withdrawn.")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["event", "participant"], name="one_seat_each"),
            models.UniqueConstraint(fields=["event", "assignment_number"], name="one_assignment_each"),
        ]

    @property
    def hears_of_bots(self) -> bool:
        """Whether this person's pages may speak of the bots in their markets."""
        return self.arm == Arm.HYBRID and self.briefing != Briefing.CONSENT


class Gap(models.Model):
    """Seconds in which an open event had no tick."""

    event = models.ForeignKey(Event, models.CASCADE, related_name="gaps")
    after_tick = models.PositiveIntegerField()
    seconds = models.PositiveIntegerField()
    ended_at = models.DateTimeField(default=timezone.now)


class ApiToken(models.Model):
    """Acts for one seat, or lets a member of staff read one study."""

    token_hash = models.CharField(max_length=64, unique=True)
    study = models.ForeignKey(Study, models.CASCADE, related_name="api_tokens")
    seat = models.OneToOneField(Seat, models.CASCADE, null=True, related_name="api_token")
    user = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)
