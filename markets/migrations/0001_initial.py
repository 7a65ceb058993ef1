import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import markets.models.events
import markets.models.questions


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("participants", "0001_initial"),
        ("studies", "0001_initial"),
        ("surveys", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("slug", models.SlugField(default=markets.models.events.new_slug, unique=True)),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("draft", "Draft"),
                            ("scheduled", "Taking sign-ups"),
                            ("open", "Trading"),
                            ("paused", "Paused"),
                            ("closed", "Closed"),
                            ("settled", "Settled"),
                        ],
                        db_index=True,
                        default="draft",
                        max_length=10,
                    ),
                ),
                ("duration_ticks", models.PositiveIntegerField(default=7200)),
                ("endowment_micros", models.BigIntegerField(default=25000000)),
                ("fee_micros", models.BigIntegerField(default=20000000)),
                ("share_micros", models.BigIntegerField(default=1000000)),
                ("min_trades", models.PositiveIntegerField(default=3)),
                ("bots_share", models.FloatField(default=0.5)),
                ("has_humans_arm", models.BooleanField(default=False)),
                (
                    "briefings",
                    models.JSONField(
                        default=markets.models.events.default_briefings,
                        help_text="Each person gets one, at random.",
                    ),
                ),
                (
                    "expected_people",
                    models.PositiveIntegerField(
                        blank=True,
                        help_text="Size the markets for at least this many, over all arms.",
                        null=True,
                    ),
                ),
                ("max_order_shares", models.PositiveIntegerField(default=1)),
                ("allows_standing_orders", models.BooleanField(default=False)),
                ("requires_practice", models.BooleanField(default=False)),
                ("allows_api", models.BooleanField(default=False)),
                ("starts_at", models.DateTimeField(blank=True, null=True)),
                (
                    "closes_at",
                    models.DateTimeField(
                        blank=True, help_text="For a long event: it closes on this date.", null=True
                    ),
                ),
                ("seed", models.BigIntegerField(default=markets.models.events.new_seed)),
                ("has_fast_clock", models.BooleanField(default=False)),
                ("draw_secret", models.CharField(blank=True, max_length=64)),
                ("commitment", models.CharField(blank=True, max_length=64)),
                ("liquidity", models.FloatField(default=100)),
                ("bots_cash_micros", models.BigIntegerField(default=0)),
                ("bot_rate", models.FloatField(default=0)),
                ("engine_version", models.CharField(blank=True, max_length=20)),
                ("numpy_version", models.CharField(blank=True, max_length=20)),
                ("opened_at", models.DateTimeField(null=True)),
                ("tick", models.PositiveIntegerField(default=0)),
                (
                    "last_second",
                    models.BigIntegerField(help_text="The Unix time of the latest tick.", null=True),
                ),
                (
                    "revision",
                    models.PositiveIntegerField(default=0, help_text="The number of the latest message."),
                ),
                (
                    "notice_count",
                    models.PositiveIntegerField(default=0, help_text="Announcements and answers so far."),
                ),
                ("closed_at", models.DateTimeField(null=True)),
                ("drawn_at", models.DateTimeField(null=True)),
                (
                    "post_instrument",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="surveys.instrument",
                    ),
                ),
                (
                    "post_survey",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="surveys.administration",
                    ),
                ),
                (
                    "pre_instrument",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="surveys.instrument",
                    ),
                ),
                (
                    "pre_survey",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="+",
                        to="surveys.administration",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="events", to="studies.study"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Entrance",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("places", models.PositiveIntegerField(blank=True, null=True)),
                ("open_sign_up", models.BooleanField(default=True)),
                (
                    "prolific_code",
                    models.CharField(blank=True, help_text="Empty if Prolific is not used.", max_length=40),
                ),
                (
                    "prolific_token",
                    models.CharField(blank=True, help_text="The secret in Prolific's link.", max_length=64),
                ),
                (
                    "confirmed_public",
                    models.JSONField(
                        default=list,
                        help_text="The questions that staff agreed to pay on, though their outcomes are public.",
                    ),
                ),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entrance",
                        to="markets.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Announcement",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("tick", models.PositiveIntegerField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="announcements",
                        to="markets.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Gap",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("after_tick", models.PositiveIntegerField()),
                ("seconds", models.PositiveIntegerField()),
                ("ended_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="gaps", to="markets.event"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Order",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Chosen by the client, so that a retry is harmless.", max_length=64
                    ),
                ),
                ("contract", models.CharField(max_length=200)),
                ("shares", models.IntegerField(help_text="Negative for a sale.")),
                ("limit_micros", models.BigIntegerField(null=True)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("filled", "Filled"),
                            ("refused", "Refused"),
                            ("cancelled", "Cancelled"),
                        ],
                        default="queued",
                        max_length=10,
                    ),
                ),
                ("reason", models.CharField(blank=True, max_length=10)),
                ("placed_at", models.DateTimeField()),
                ("ended_tick", models.PositiveIntegerField(null=True)),
                ("cost_micros", models.BigIntegerField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="orders",
                        to="markets.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Question",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("key", models.CharField(max_length=100)),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("claim", "Claim"),
                            ("yes_no", "Yes or no"),
                            ("category", "Categories"),
                            ("number", "Number"),
                        ],
                        default="claim",
                        max_length=10,
                    ),
                ),
                (
                    "title",
                    models.TextField(blank=True, help_text="The question; for a claim, its paper's title."),
                ),
                ("text", models.TextField(blank=True, help_text="The background; for a claim, the claim.")),
                (
                    "details",
                    models.TextField(
                        blank=True, help_text="How it will be resolved; for a claim, the replication."
                    ),
                ),
                ("outcome_count", models.PositiveIntegerField(default=2)),
                (
                    "prior",
                    models.JSONField(
                        blank=True, help_text="Opening prices, if they are not equal.", null=True
                    ),
                ),
                ("prior_text", models.TextField(blank=True, help_text="The prior as it was typed.")),
                (
                    "outcome_is_public",
                    models.BooleanField(default=False, help_text="Participants could look it up."),
                ),
                ("paper", models.FileField(blank=True, upload_to=markets.models.questions.paper_path)),
                ("facts", models.JSONField(default=dict)),
                ("url", models.CharField(blank=True, max_length=1000)),
                ("begins_at", models.DateTimeField(blank=True, null=True)),
                ("closes_at", models.DateTimeField(blank=True, null=True)),
                ("resolves_at", models.DateTimeField(blank=True, null=True)),
                ("categories", models.JSONField(blank=True, default=list)),
                ("bin_edges", models.JSONField(blank=True, default=list, help_text="See markets.bins.Bins.")),
                (
                    "scale",
                    models.CharField(
                        choices=[("linear", "Linear"), ("log", "Logarithmic")],
                        default="linear",
                        max_length=10,
                    ),
                ),
                ("unit", models.CharField(blank=True, max_length=30)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="questions",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Market",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "arm",
                    models.CharField(
                        choices=[("hybrid", "Hybrid"), ("humans", "Humans only"), ("bots", "Bots only")],
                        max_length=10,
                    ),
                ),
                ("position", models.PositiveIntegerField()),
                ("shares", models.JSONField(help_text="How many the market maker has sold of each outcome.")),
                ("prior", models.JSONField(help_text="Opening prices, if they are not equal.", null=True)),
                ("bot_trades", models.PositiveIntegerField(default=0)),
                ("human_trades", models.PositiveIntegerField(default=0)),
                (
                    "closed_tick",
                    models.PositiveIntegerField(
                        help_text="Its last tick, if it closed before its event.", null=True
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="markets",
                        to="markets.event",
                    ),
                ),
                (
                    "question",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.RESTRICT,
                        related_name="markets",
                        to="markets.question",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="event",
            name="paying_question",
            field=models.ForeignKey(
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="markets.question",
            ),
        ),
        migrations.CreateModel(
            name="Reminder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("starts_at", models.DateTimeField()),
                ("hours_before", models.PositiveSmallIntegerField()),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reminders",
                        to="markets.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Resolution",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "outcome",
                    models.PositiveIntegerField(help_text="Empty if the question was annulled.", null=True),
                ),
                (
                    "value",
                    models.FloatField(
                        help_text="A number question's true value; `outcome` is its bin.", null=True
                    ),
                ),
                ("reveal_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "question",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="resolution",
                        to="markets.question",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Seat",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "arm",
                    models.CharField(
                        choices=[("hybrid", "Hybrid"), ("humans", "Humans only"), ("bots", "Bots only")],
                        default="hybrid",
                        max_length=10,
                    ),
                ),
                (
                    "briefing",
                    models.CharField(
                        choices=[
                            ("consent", "Only what the consent form says"),
                            ("presence", "Whether bots trade in their markets"),
                            ("detail", "Whether bots trade, how they decide, and their money"),
                        ],
                        default="consent",
                        max_length=10,
                    ),
                ),
                (
                    "assignment_number",
                    models.PositiveIntegerField(help_text="Counts from 0 in each event.", null=True),
                ),
                ("joined_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "arrived_at",
                    models.DateTimeField(help_text="When they reached the lobby and got wallets.", null=True),
                ),
                (
                    "is_active",
                    models.BooleanField(default=True, help_text="False once removed or withdrawn."),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="seats", to="markets.event"
                    ),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="seats",
                        to="participants.participant",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Practice",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "orders",
                    models.JSONField(
                        default=list, help_text="[market, key, contract, shares] of each fill, in order."
                    ),
                ),
                ("quiz_attempts", models.PositiveIntegerField(default=0)),
                (
                    "first_mistakes",
                    models.JSONField(default=list, help_text="The quiz items missed at the first attempt."),
                ),
                ("passed_at", models.DateTimeField(null=True)),
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="practice",
                        to="markets.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="HelpRequest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("text", models.TextField()),
                ("asked_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("answer", models.TextField(blank=True)),
                ("answered_at", models.DateTimeField(null=True)),
                (
                    "seat",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="help_requests",
                        to="markets.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Debriefing",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("read_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="debriefing",
                        to="markets.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="ApiToken",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("token_hash", models.CharField(max_length=64, unique=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_tokens",
                        to="studies.study",
                    ),
                ),
                (
                    "user",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "seat",
                    models.OneToOneField(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="api_token",
                        to="markets.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StandingOrder",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "key",
                    models.CharField(
                        help_text="Chosen by the client, so that a retry is harmless.", max_length=64
                    ),
                ),
                (
                    "belief_contract",
                    models.CharField(help_text="What `probability` is the chance of.", max_length=200),
                ),
                ("probability", models.FloatField()),
                ("budget_micros", models.BigIntegerField(help_text="The most to spend in all.")),
                (
                    "contract",
                    models.CharField(
                        help_text="What it buys: the belief's, or all the rest.", max_length=200
                    ),
                ),
                (
                    "limit_micros",
                    models.BigIntegerField(help_text="What a share of that is worth to its owner."),
                ),
                ("shares", models.PositiveIntegerField(default=0)),
                ("spent_micros", models.BigIntegerField(default=0)),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("active", "Active"),
                            ("reached", "Stopped: the price reached your probability."),
                            ("limit", "Stopped: one more share would pass your spending limit."),
                            ("cash", "Stopped: you do not have enough cash left in this market."),
                            ("closed", "Stopped: the market closed."),
                            ("cancelled", "Stopped at your request."),
                        ],
                        default="active",
                        max_length=10,
                    ),
                ),
                ("placed_at", models.DateTimeField()),
                ("ended_tick", models.PositiveIntegerField(null=True)),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="standing_orders",
                        to="markets.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="StoredDigest",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("version", models.PositiveSmallIntegerField()),
                ("prices", models.BinaryField()),
                ("path", models.BinaryField()),
                ("activity", models.JSONField()),
                (
                    "market",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="markets.market"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Waiver",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("reason", models.CharField(max_length=300)),
                (
                    "seat",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="waiver", to="markets.seat"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Wallet",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "bot_kind",
                    models.CharField(blank=True, help_text="A key of AUTOMATED_TRADERS.", max_length=30),
                ),
                (
                    "bot_spec",
                    models.JSONField(help_text="All that the bots know, frozen at opening.", null=True),
                ),
                ("endowment_micros", models.BigIntegerField()),
                ("cash_micros", models.BigIntegerField()),
                ("holdings", models.JSONField(default=dict)),
                ("trade_count", models.PositiveIntegerField(default=0)),
                (
                    "market",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wallets",
                        to="markets.market",
                    ),
                ),
                (
                    "seat",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="wallets",
                        to="markets.seat",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trade",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("number", models.PositiveIntegerField(help_text="Counts from 1 in each market.")),
                ("tick", models.PositiveIntegerField()),
                ("at", models.DateTimeField()),
                (
                    "bot",
                    models.PositiveIntegerField(help_text="Which of the wallet's bots bought.", null=True),
                ),
                (
                    "by_bot",
                    models.BooleanField(
                        help_text="True for the event's bots and for a researcher's API bot."
                    ),
                ),
                ("contract", models.CharField(max_length=200)),
                ("shares", models.IntegerField()),
                ("cost_micros", models.BigIntegerField()),
                (
                    "level",
                    models.FloatField(
                        help_text="Book.level afterwards: in a yes/no market, the price of yes."
                    ),
                ),
                (
                    "market",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trades",
                        to="markets.market",
                    ),
                ),
                (
                    "order",
                    models.OneToOneField(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trade",
                        to="markets.order",
                    ),
                ),
                (
                    "standing_order",
                    models.ForeignKey(
                        db_constraint=False,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trades",
                        to="markets.standingorder",
                    ),
                ),
                (
                    "wallet",
                    models.ForeignKey(
                        db_constraint=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="trades",
                        to="markets.wallet",
                    ),
                ),
            ],
        ),
        migrations.AddField(
            model_name="standingorder",
            name="wallet",
            field=models.ForeignKey(
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="standing_orders",
                to="markets.wallet",
            ),
        ),
        migrations.AddField(
            model_name="order",
            name="wallet",
            field=models.ForeignKey(
                db_constraint=False,
                db_index=False,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="orders",
                to="markets.wallet",
            ),
        ),
        migrations.CreateModel(
            name="Application",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "state",
                    models.CharField(
                        choices=[
                            ("invited", "Invited"),
                            ("applied", "Signed up"),
                            ("waiting", "On the waiting list"),
                            ("admitted", "Has a place"),
                            ("declined", "Declined"),
                        ],
                        default="applied",
                        max_length=10,
                    ),
                ),
                ("is_approved", models.BooleanField(default=False)),
                (
                    "queued_at",
                    models.DateTimeField(help_text="When they joined the waiting list.", null=True),
                ),
                (
                    "participant",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="applications",
                        to="participants.participant",
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="applications",
                        to="markets.event",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("event", "participant"), name="one_application_each")
                ],
            },
        ),
        migrations.CreateModel(
            name="PricePoint",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("tick", models.PositiveIntegerField()),
                ("level", models.FloatField()),
                (
                    "market",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="history",
                        to="markets.market",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("market", "tick"), name="one_price_per_tick")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="question",
            constraint=models.UniqueConstraint(fields=("study", "key"), name="one_question_per_key"),
        ),
        migrations.AddConstraint(
            model_name="market",
            constraint=models.UniqueConstraint(fields=("event", "arm", "question"), name="one_market_each"),
        ),
        migrations.AddConstraint(
            model_name="reminder",
            constraint=models.UniqueConstraint(
                fields=("event", "starts_at", "hours_before"), name="each_reminder_once"
            ),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(fields=("event", "participant"), name="one_seat_each"),
        ),
        migrations.AddConstraint(
            model_name="seat",
            constraint=models.UniqueConstraint(
                fields=("event", "assignment_number"), name="one_assignment_each"
            ),
        ),
        migrations.AddConstraint(
            model_name="wallet",
            constraint=models.UniqueConstraint(fields=("market", "seat"), name="one_wallet_each"),
        ),
        migrations.AddConstraint(
            model_name="wallet",
            constraint=models.CheckConstraint(
                condition=models.Q(("cash_micros__gte", 0)), name="cash_is_never_negative"
            ),
        ),
        migrations.AddConstraint(
            model_name="trade",
            constraint=models.UniqueConstraint(fields=("market", "number"), name="trades_are_numbered"),
        ),
        migrations.AddIndex(
            model_name="standingorder",
            index=models.Index(
                condition=models.Q(("state", "active")), fields=["event", "id"], name="standing_of_event"
            ),
        ),
        migrations.AddConstraint(
            model_name="standingorder",
            constraint=models.UniqueConstraint(fields=("wallet", "key"), name="one_standing_order_per_key"),
        ),
        migrations.AddConstraint(
            model_name="standingorder",
            constraint=models.UniqueConstraint(
                condition=models.Q(("state", "active")), fields=("wallet",), name="one_standing_order"
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("state", "queued")), fields=["event", "id"], name="queue_of_event"
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(
                condition=models.Q(("state", "queued")), fields=["wallet"], name="queue_of_wallet"
            ),
        ),
        migrations.AddIndex(
            model_name="order",
            index=models.Index(fields=["wallet", "id"], name="orders_of_wallet"),
        ),
        migrations.AddConstraint(
            model_name="order",
            constraint=models.UniqueConstraint(fields=("wallet", "key"), name="one_order_per_key"),
        ),
    ]
