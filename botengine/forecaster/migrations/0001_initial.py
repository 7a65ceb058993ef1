import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("markets", "0001_initial"),
        ("studies", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="CachedCall",
            fields=[
                ("key", models.CharField(max_length=90, primary_key=True, serialize=False)),
                ("value", models.JSONField()),
                ("cost_micros", models.BigIntegerField()),
                (
                    "study",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Part",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "role",
                    models.CharField(
                        choices=[
                            ("scored", "Stands beside the markets, and is scored with them"),
                            ("trader", "Trades in the markets that have bots, and is scored too"),
                            ("absent", "Takes no part"),
                        ],
                        default="absent",
                        max_length=10,
                        verbose_name="The forecaster",
                    ),
                ),
                ("cash_micros", models.BigIntegerField()),
                ("orders_per_minute", models.PositiveSmallIntegerField(default=6)),
                (
                    "event",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecaster_part",
                        to="markets.event",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Setup",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("is_on", models.BooleanField(default=False, verbose_name="The forecaster is on")),
                ("server", models.CharField(blank=True, max_length=300, verbose_name="server's address")),
                ("model", models.CharField(max_length=200, verbose_name="model")),
                ("sealed_key", models.TextField(blank=True, help_text="See botengine.forecaster.keys.")),
                ("thinks", models.BooleanField(default=False, verbose_name="It is a reasoning model")),
                ("training_cutoff", models.DateField(blank=True, null=True, verbose_name="training cut-off")),
                ("input_price_micros", models.BigIntegerField(help_text="For a million tokens.", null=True)),
                ("output_price_micros", models.BigIntegerField(null=True)),
                ("cap_micros", models.BigIntegerField(default=5000000)),
                (
                    "spent_micros",
                    models.BigIntegerField(
                        default=0, help_text="With the most that calls under way can cost."
                    ),
                ),
                ("concurrency", models.PositiveSmallIntegerField(default=4)),
                (
                    "recipe",
                    models.JSONField(default=dict, help_text="Fields of botengine.forecaster.recipe.Recipe."),
                ),
                ("prompts", models.JSONField(default=dict, help_text="Replaced and added prompts, by name.")),
                (
                    "study",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecaster",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Trial",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "kind",
                    models.CharField(choices=[("backtest", "Back-test"), ("sweep", "Sweep")], max_length=10),
                ),
                ("name", models.CharField(max_length=255)),
                ("questions", models.BinaryField()),
                ("resolutions_name", models.CharField(blank=True, max_length=255)),
                ("resolutions", models.BinaryField(default=b"")),
                ("are_claims", models.BooleanField(default=False)),
                ("split", models.CharField(max_length=10)),
                ("on", models.DateField(null=True)),
                ("limit", models.PositiveIntegerField(null=True)),
                ("report", models.JSONField(null=True)),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecaster_trials",
                        to="studies.study",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Forecast",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "wording",
                    models.CharField(
                        blank=True, help_text="A hash of the question as it then stood.", max_length=64
                    ),
                ),
                ("title", models.TextField()),
                ("model", models.CharField(max_length=200)),
                ("cutoff", models.DateField()),
                ("probability", models.FloatField(null=True)),
                ("failure", models.TextField(blank=True)),
                ("articles", models.PositiveIntegerField()),
                ("cost_micros", models.BigIntegerField()),
                ("working", models.JSONField(help_text="A botengine.forecaster.working.Working.")),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "question",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_forecasts",
                        to="markets.question",
                    ),
                ),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="model_forecasts",
                        to="studies.study",
                    ),
                ),
                (
                    "trial",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecasts",
                        to="forecaster.trial",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Document",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("title", models.TextField()),
                ("published", models.DateField()),
                ("url", models.TextField(blank=True)),
                ("text", models.TextField()),
                ("fingerprint", models.CharField(max_length=64)),
                (
                    "study",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecaster_documents",
                        to="studies.study",
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(fields=("study", "fingerprint"), name="one_of_each_document")
                ],
            },
        ),
        migrations.CreateModel(
            name="Entry",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                (
                    "event",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="forecaster_entries",
                        to="markets.event",
                    ),
                ),
                (
                    "forecast",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="entries",
                        to="forecaster.forecast",
                    ),
                ),
            ],
            options={
                "constraints": [models.UniqueConstraint(fields=("event", "forecast"), name="one_entry_each")],
            },
        ),
    ]
